package org.rollingmatch.files.csv;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Searches bytes eight at a time, as one long that is called a word. A search reads past the end of
 * its range, so the array must have {@link #SPARE_BYTES} after it.
 */
final class ByteSearch {
  static final int SPARE_BYTES = 2 * Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private ByteSearch() {}

  /** The eight bytes from a position on, the first in the lowest bits. */
  static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /**
   * A word with the high bit set in each byte where {@code word} has {@code value}, and no other
   * bit.
   */
  static long matches(long word, int value) {
    long difference = word ^ (value * ONES);
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }

  /** The first position of a byte in the range, or {@code to} if it is not there. */
  static int indexOf(byte[] bytes, int from, int to, int value) {
    for (int at = from; at < to; at += Long.BYTES) {
      long found = matches(word(bytes, at), value);
      if (found != 0) {
        return Math.min(to, at + (Long.numberOfTrailingZeros(found) >>> 3));
      }
    }
    return to;
  }

  /** The number of line ends before {@code to}: LF, CRLF or CR. */
  static int countLines(byte[] bytes, int to) {
    int lines = 0;
    int at = 0;
    for (; at + Long.BYTES < to; at += Long.BYTES) {
      long word = word(bytes, at);
      long loneReturns = matches(word, '\r') & ~matches(word(bytes, at + 1), '\n');
      lines += Long.bitCount(matches(word, '\n') | loneReturns);
    }
    for (; at < to; at++) {
      if (bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == to || bytes[at + 1] != '\n'))) {
        lines++;
      }
    }
    return lines;
  }

  /**
   * True only if the bytes before {@code to} are all ASCII. The few bytes after them can also make
   * it false.
   */
  static boolean isAscii(byte[] bytes, int to) {
    long bits = 0;
    for (int at = 0; at < to; at += Long.BYTES) {
      bits |= word(bytes, at);
    }
    return (bits & ~LOW_BITS) == 0;
  }
}
