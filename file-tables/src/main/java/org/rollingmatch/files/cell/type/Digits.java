package org.rollingmatch.files.cell.type;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Reads a run of digits eight at a time, as the bytes of one long. */
final class Digits {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  private Digits() {}

  /**
   * The number that one to sixteen digits spell. Negative for any other text, and too near the end
   * of the array.
   */
  static long value(byte[] bytes, int from, int to) {
    int count = to - from;
    if (count < 1 || count > 2 * Long.BYTES || from + Long.BYTES > bytes.length) {
      return -1;
    } else if (count <= Long.BYTES) {
      return upToEight(bytes, from, count);
    }
    long high = upToEight(bytes, from, count - Long.BYTES);
    long low = upToEight(bytes, to - Long.BYTES, Long.BYTES);
    return (high | low) < 0 ? -1 : high * 100_000_000 + low;
  }

  private static long upToEight(byte[] bytes, int from, int count) {
    // The first digit is in the lowest byte, so the shift drops what follows and puts zeros before.
    long digits =
        ((long) WORDS.get(bytes, from) ^ ('0' * ONES)) << (Byte.SIZE * (Long.BYTES - count));
    // A byte above 9 has its high bit set, or gets it from this sum.
    if ((((digits + (0x80 - 10) * ONES) | digits) & HIGH_BITS) != 0) {
      return -1;
    }
    long pairs = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    long fours = (pairs * 100 + (pairs >>> 16)) & 0x0000FFFF0000FFFFL;
    return (fours * 10_000 + (fours >>> 32)) & 0xFFFFFFFFL;
  }
}
