package org.rollingmatch.files.column;

import java.nio.ByteOrder;

/**
 * Remembers a function's results for recent texts: by where each is stored, and a short one also by
 * its bytes. One thread uses it.
 */
final class TextResults {
  /** The function, of the text in a row. */
  interface Function {
    long of(Segment segment, int row);
  }

  private static final int MOST_BITS = 15;
  private static final int MOST_PLACE_BITS = 13;

  /** A short text and its length fit two longs. */
  private static final int SHORT_BYTES = 15;

  private static final int LENGTH_SHIFT =
      ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN ? 56 : 0;

  private final Function function;
  private final int bits;

  /**
   * For each slot, two longs that tell its text, of which the second is never 0, and then the
   * result.
   */
  private final long[] slots;

  /** For each slot, where a text ends in which segment, and then the result. */
  private final long[] byPlace;

  TextResults(int rows, Function function) {
    this.function = function;
    this.bits =
        Math.max(1, Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(rows / 2)));
    this.slots = new long[3 << bits];
    this.byPlace = new long[2 << Math.min(bits, MOST_PLACE_BITS)];
  }

  long of(Segment segment, int row) {
    long packed = segment.packedValue(row);
    int start = (int) (packed >>> 32);
    int length = (int) packed;
    if (length == 0) {
      return ofShort(segment, row, start, length);
    }
    long place = (long) segment.firstRow << 32 | (start + length);
    int slot = (start + length) & (byPlace.length - 2);
    if (byPlace[slot] != place) {
      byPlace[slot + 1] =
          length <= SHORT_BYTES ? ofShort(segment, row, start, length) : function.of(segment, row);
      byPlace[slot] = place;
    }
    return byPlace[slot + 1];
  }

  private long ofShort(Segment segment, int row, int start, int length) {
    long first = segment.textWord(start, length);
    long second =
        segment.textWord(start + Long.BYTES, length - Long.BYTES) | (length + 1L) << LENGTH_SHIFT;
    long hash = (first * 0x9E3779B97F4A7C15L + second) * 0xBF58476D1CE4E5B9L;
    int slot = 3 * (int) (((hash ^ hash >>> 32) * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - bits));
    if (slots[slot] != first || slots[slot + 1] != second) {
      slots[slot + 2] = function.of(segment, row);
      slots[slot] = first;
      slots[slot + 1] = second;
    }
    return slots[slot + 2];
  }
}
