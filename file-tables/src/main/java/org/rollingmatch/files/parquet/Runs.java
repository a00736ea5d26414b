package org.rollingmatch.files.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Decodes small numbers that are stored in runs, each of one number repeated or of several packed
 * into bits. The library's decoder allocates for each run, whatever length that claims.
 */
final class Runs {
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final byte[] bytes;
  private final int end;
  private final int width;

  /** Where the next run starts. */
  private long next;

  private long left;
  private boolean packed;
  private int repeated;
  private long bit;

  Runs(ByteBuffer stored, int width) throws IOException {
    if (width < 0 || width > Integer.SIZE) {
      throw new IOException("numbers of " + width + " bits");
    }
    this.bytes = stored.array();
    this.next = stored.arrayOffset() + (long) stored.position();
    this.end = stored.arrayOffset() + stored.limit();
    this.width = width;
  }

  /** Fills the start of an array. */
  void read(int[] into, int count) throws IOException {
    for (int filled = 0; filled < count; ) {
      if (left == 0) {
        startRun();
      }
      int some = (int) Math.min(left, count - filled);
      if (packed) {
        unpack(into, filled, filled + some);
      } else {
        Arrays.fill(into, filled, filled + some, repeated);
      }
      left -= some;
      filled += some;
    }
  }

  private void startRun() throws IOException {
    long header = 0;
    for (int shift = 0, more = 1; more != 0 && shift < Integer.SIZE; shift += 7) {
      int part = nextByte();
      header |= (part & 0x7FL) << shift;
      more = part & 0x80;
    }
    packed = (header & 1) != 0;
    left = packed ? (header >>> 1) * Byte.SIZE : header >>> 1;
    if (packed) {
      bit = next * Byte.SIZE;
      next += (header >>> 1) * width;
    } else {
      repeated = 0;
      for (int shift = 0; shift < width; shift += Byte.SIZE) {
        repeated |= nextByte() << shift;
      }
    }
  }

  private int nextByte() throws IOException {
    if (next >= end) {
      throw new IOException("the runs end early");
    }
    return Byte.toUnsignedInt(bytes[(int) next++]);
  }

  /** Some writers leave out the bytes of a last run's unused numbers. */
  private void unpack(int[] into, int from, int to) throws IOException {
    if (bit + (long) (to - from) * width > (long) end * Byte.SIZE) {
      throw new IOException("a run ends early");
    }
    long mask = (1L << width) - 1;
    long at = bit;
    for (int i = from; i < to; i++, at += width) {
      int first = (int) (at >>> 3);
      long word =
          first <= bytes.length - Long.BYTES
              ? (long) LONGS.get(bytes, first)
              : (long) LONGS.get(Arrays.copyOfRange(bytes, first, first + Long.BYTES), 0);
      into[i] = (int) ((word >>> (at & 7)) & mask);
    }
    bit = at;
  }
}
