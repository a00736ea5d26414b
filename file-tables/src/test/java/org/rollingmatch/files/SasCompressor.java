package org.rollingmatch.files;

import java.io.ByteArrayOutputStream;

/** Compresses a row of at most 4,000 bytes in either of SAS's ways. */
final class SasCompressor {
  private SasCompressor() {}

  static byte[] runLength(byte[] row) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = 0, count; at < row.length; at += count) {
      count = run(row, at);
      int filler = "@ \0".indexOf(row[at]);
      if (count < 3) {
        while (at + count < row.length && run(row, at + count) < 3) {
          count++;
        }
        if (count <= 64) {
          write(out, 0x80 + count - 1);
        } else if (count >= 96 && count < 112) {
          write(out, 0x20 + count - 96);
        } else {
          write(out, (count - 64) >> 8, count - 64);
        }
        out.write(row, at, count);
      } else if (filler >= 0 && count < 18) {
        write(out, 0xD0 + 16 * filler + count - 2);
      } else if (filler >= 0) {
        write(out, 0x50 + 16 * filler + ((count - 17) >> 8), count - 17);
      } else if (count < 19) {
        write(out, 0xC0 + count - 3, row[at]);
      } else {
        write(out, 0x40 + ((count - 18) >> 8), count - 18, row[at]);
      }
    }
    return out.toByteArray();
  }

  static byte[] ross(byte[] row) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = 0; at < row.length; ) {
      ByteArrayOutputStream items = new ByteArrayOutputStream();
      int flags = 0;
      for (int flag = 0x8000; flag != 0 && at < row.length; flag >>= 1) {
        int count = rossItem(row, at, items);
        flags |= count > 1 ? flag : 0;
        at += count;
      }
      write(out, flags >> 8, flags);
      out.writeBytes(items.toByteArray());
    }
    return out.toByteArray();
  }

  /** Writes one item, and returns how many bytes of the row it stands for. */
  private static int rossItem(byte[] row, int at, ByteArrayOutputStream out) {
    int run = run(row, at);
    if (run >= 19) {
      write(out, 0x10 | ((run - 19) & 15), (run - 19) >> 4, row[at]);
      return run;
    }
    if (run >= 3) {
      write(out, run - 3, row[at]);
      return run;
    }
    for (int from = 0; from <= at - 3; from++) {
      int count = 0;
      while (at + count < row.length
          && count < Math.min(271, at - from)
          && row[from + count] == row[at + count]) {
        count++;
      }
      int back = at - from - 3;
      if (count >= 16) {
        write(out, 0x20 | (back & 15), back >> 4, count - 16);
        return count;
      }
      if (count >= 3) {
        write(out, count << 4 | (back & 15), back >> 4);
        return count;
      }
    }
    write(out, row[at]);
    return 1;
  }

  private static int run(byte[] row, int at) {
    int end = at;
    while (end < row.length && row[end] == row[at]) {
      end++;
    }
    return end - at;
  }

  private static void write(ByteArrayOutputStream out, int... bytes) {
    for (int value : bytes) {
      out.write(value);
    }
  }
}
