package org.rollingmatch.files.sas;

import java.util.Arrays;

/** The two ways in which SAS compresses a row. Each row is compressed by itself. */
enum RowCompression {
  /**
   * COMPRESS=CHAR. A command is the high half of a byte. The low half, and for long stretches the
   * next byte too, count the bytes to copy or repeat.
   */
  RUN_LENGTH {
    @Override
    void run(Expansion row) {
      while (row.hasInput()) {
        int control = row.next();
        int command = control >> 4;
        int low = control & 0xF;
        switch (command) {
          case 0, 1 -> row.copy(64 + (control << 8) + row.next());
          case 2 -> row.copy(96 + low);
          case 4 -> row.repeat(18 + (low << 8) + row.next(), row.next());
          case 5, 6, 7 -> row.repeat(17 + (low << 8) + row.next(), FILLERS.charAt(command - 5));
          case 8, 9, 10, 11 -> row.copy(1 + control - 0x80);
          case 12 -> row.repeat(3 + low, row.next());
          case 13, 14, 15 -> row.repeat(2 + low, FILLERS.charAt(command - 13));
          default -> row.failed = true;
        }
      }
    }
  },

  /**
   * COMPRESS=BINARY, or Ross data compression. Two bytes of flags precede each 16 items. An item is
   * a byte as it stands, or if flagged, a run or a repeat of earlier bytes of the row.
   */
  ROSS {
    @Override
    void run(Expansion row) {
      while (row.hasInput()) {
        int flags = row.next() << 8 | row.next();
        for (int flag = 0x8000; flag != 0 && row.hasInput(); flag >>= 1) {
          if ((flags & flag) == 0) {
            row.copy(1);
            continue;
          }
          int control = row.next();
          int command = control >> 4;
          int low = control & 0xF;
          switch (command) {
            case 0 -> row.repeat(3 + low, row.next());
            case 1 -> row.repeat(19 + low + (row.next() << 4), row.next());
            case 2 -> row.copyEarlier(3 + low + (row.next() << 4), 16 + row.next());
            default -> row.copyEarlier(3 + low + (row.next() << 4), command);
          }
        }
      }
    }
  };

  /** The bytes whose runs have commands of their own. */
  private static final String FILLERS = "@ \0";

  abstract void run(Expansion row);

  /** Expands a row, and returns whether its commands were valid and gave exactly its length. */
  boolean expand(byte[] in, int from, int length, byte[] out, int at, int rowLength) {
    Expansion row = new Expansion(in, from, from + length, out, at, at + rowLength);
    run(row);
    return !row.failed && row.written == row.outEnd;
  }

  /** One row being expanded. A step that would leave the input or the row fails it instead. */
  private static final class Expansion {
    private final byte[] in;
    private final int inEnd;
    private final byte[] out;
    private final int outStart;
    private final int outEnd;
    private int read;
    private int written;
    private boolean failed;

    Expansion(byte[] in, int from, int inEnd, byte[] out, int outStart, int outEnd) {
      this.in = in;
      this.inEnd = inEnd;
      this.out = out;
      this.outStart = outStart;
      this.outEnd = outEnd;
      read = from;
      written = outStart;
    }

    boolean hasInput() {
      return !failed && read < inEnd;
    }

    int next() {
      failed |= read == inEnd;
      return failed ? 0 : Byte.toUnsignedInt(in[read++]);
    }

    void copy(int count) {
      failed |= count > inEnd - read || count > outEnd - written;
      if (!failed) {
        System.arraycopy(in, read, out, written, count);
        read += count;
        written += count;
      }
    }

    void repeat(int count, int value) {
      failed |= count > outEnd - written;
      if (!failed) {
        Arrays.fill(out, written, written + count, (byte) value);
        written += count;
      }
    }

    /** The copy may overlap its source, so it goes byte by byte. */
    void copyEarlier(int distance, int count) {
      failed |= distance > written - outStart || count > outEnd - written;
      for (int i = 0; i < count && !failed; i++) {
        out[written] = out[written - distance];
        written++;
      }
    }
  }
}
