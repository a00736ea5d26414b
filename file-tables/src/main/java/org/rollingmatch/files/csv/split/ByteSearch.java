package org.rollingmatch.files.csv.split;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Searches eight bytes at a time. An array must have eight spare bytes after the last searched. */
final class ByteSearch {
  static final int SPARE_BYTES = 2 * Long.BYTES;

  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private ByteSearch() {}

  static long word(byte[] bytes, int at) {
    return (long) WORDS.get(bytes, at);
  }

  /** The high bit of each byte of the word that equals {@code value}. */
  static long matches(long word, int value) {
    long difference = word ^ (value * ONES);
    return ~(((difference & LOW_BITS) + LOW_BITS) | difference | LOW_BITS);
  }

  /** The first position of a byte, or {@code to}. */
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

  /** Whether the bytes before {@code to} are surely ASCII. Spare bytes may make it say no. */
  static boolean isAscii(byte[] bytes, int to) {
    long bits = 0;
    for (int at = 0; at < to; at += Long.BYTES) {
      bits |= word(bytes, at);
    }
    return (bits & ~LOW_BITS) == 0;
  }
}
