package org.rollingmatch.core.columnar;

import java.util.Arrays;

/**
 * A stable sort of packed roll values and the rows that go with them, for one thread.
 *
 * <p>It splits the range from the lowest value to the highest into about as many equal buckets as
 * there are values, and moves each value to its bucket. A crowded bucket is split in the same way,
 * and an insertion sort finishes. Each split narrows the range at least 32-fold, so any input takes
 * linear time. Input that is already in order is only read.
 */
final class BucketSorter {
  private static final int FEW = 20;
  private static final int MOST_BITS = 11;

  private final int[][] endsAtDepth = new int[Long.SIZE / 5 + 1][];
  private long[] spareValues = new long[0];
  private int[] spareRows = new int[0];

  void sort(long[] values, int[] rows, int from, int to) {
    if (to - from <= FEW) {
      insert(values, rows, from, to);
    } else {
      deal(values, rows, from, to, 0);
    }
  }

  static boolean ascends(long[] values, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      if (values[i] < values[i - 1]) {
        return false;
      }
    }
    return true;
  }

  /**
   * Among the first values, which ascend, the first position at or above a bound; or above it, if
   * {@code past}.
   */
  static int firstFrom(long[] values, int size, long bound, boolean past) {
    int low = 0;
    int high = size;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (values[middle] < bound || (past && values[middle] == bound)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  private void deal(long[] values, int[] rows, int from, int to, int depth) {
    if (ascends(values, from, to)) {
      return;
    }
    long min = values[from];
    long max = min;
    for (int i = from + 1; i < to; i++) {
      min = Math.min(min, values[i]);
      max = Math.max(max, values[i]);
    }
    int size = to - from;
    int bits = Math.min(MOST_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(size) + 1);
    int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - bits);
    int buckets = (int) ((max - min) >>> shift) + 1;
    int[] ends = clearedEnds(depth, buckets);
    for (int i = from; i < to; i++) {
      ends[(int) ((values[i] - min) >>> shift)]++;
    }
    int largest = 0;
    for (int bucket = 0, start = from; bucket < buckets; bucket++) {
      int count = ends[bucket];
      largest = Math.max(largest, count);
      ends[bucket] = start;
      start += count;
    }
    scatter(values, rows, from, size, ends, min, shift);
    if (shift == 0) {
      return;
    }
    for (int bucket = 0, start = from; largest > FEW && bucket < buckets; start = ends[bucket++]) {
      if (ends[bucket] - start > FEW) {
        deal(values, rows, start, ends[bucket], depth + 1);
      }
    }
    insert(values, rows, from, to);
  }

  private int[] clearedEnds(int depth, int buckets) {
    if (endsAtDepth[depth] == null) {
      endsAtDepth[depth] = new int[1 << MOST_BITS];
    }
    Arrays.fill(endsAtDepth[depth], 0, buckets, 0);
    return endsAtDepth[depth];
  }

  private void scatter(
      long[] values, int[] rows, int from, int size, int[] next, long min, int shift) {
    if (spareRows.length < size) {
      spareValues = new long[size + size / 8];
      spareRows = new int[spareValues.length];
    }
    System.arraycopy(values, from, spareValues, 0, size);
    System.arraycopy(rows, from, spareRows, 0, size);
    for (int i = 0; i < size; i++) {
      long value = spareValues[i];
      int place = next[(int) ((value - min) >>> shift)]++;
      values[place] = value;
      rows[place] = spareRows[i];
    }
  }

  private static void insert(long[] values, int[] rows, int from, int to) {
    for (int i = from + 1; i < to; i++) {
      long value = values[i];
      if (value < values[i - 1]) {
        int row = rows[i];
        int place = i;
        do {
          values[place] = values[place - 1];
          rows[place] = rows[place - 1];
          place--;
        } while (place > from && values[place - 1] > value);
        values[place] = value;
        rows[place] = row;
      }
    }
  }
}
