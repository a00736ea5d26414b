package org.rollingmatch.core.columnar;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The left rows in ascending order of roll value, across all keys.
 *
 * @param values the packed roll value at each place
 * @param rows the position at each place; null where that is the place itself
 */
record OrderedLeft(long[] values, int @Nullable [] rows) {
  /** A left input out of order is sorted only if it is this many times smaller than the master. */
  private static final int SMALL_LEFT = 8;

  /** Empty if the rows are out of order, and too many to be worth sorting. */
  static Optional<OrderedLeft> of(long[] values, int size, int masterRows) {
    if (BucketSorter.ascends(values, 0, size)) {
      return Optional.of(new OrderedLeft(values, null));
    } else if (size > masterRows / SMALL_LEFT) {
      return Optional.empty();
    }
    long[] sorted = Arrays.copyOf(values, size);
    int[] rows = IntStream.range(0, size).toArray();
    new BucketSorter().sort(sorted, rows, 0, size);
    return Optional.of(new OrderedLeft(sorted, rows));
  }

  int row(int place) {
    return rows == null ? place : rows[place];
  }
}
