package org.rollingmatch.core.operator;

import java.util.function.IntToLongFunction;

/**
 * Finds the left row of an output row, where each left row gives a run of them. Rows in order cost
 * no search.
 */
final class RowRuns {
  private final IntToLongFunction starts;
  private final int leftRows;

  /** The left row that was found last, and its run. */
  private int left = -1;

  private long from;
  private long to;

  /**
   * {@code starts} gives the first output row of each left row, and for the one after the last,
   * their count.
   */
  RowRuns(IntToLongFunction starts, int leftRows) {
    this.starts = starts;
    this.leftRows = leftRows;
  }

  long size() {
    return starts.applyAsLong(leftRows);
  }

  int leftOf(long row) {
    if (row < from || row > to) {
      moveTo(search(row));
    }
    while (row == to) {
      moveTo(left + 1);
    }
    return left;
  }

  /** An output row's place in its run, from 0. */
  int rankOf(long row) {
    leftOf(row);
    return (int) (row - from);
  }

  private void moveTo(int next) {
    left = next;
    from = starts.applyAsLong(next);
    to = starts.applyAsLong(next + 1);
  }

  /** The last left row that starts at or before an output row. */
  private int search(long row) {
    int low = 0;
    int high = leftRows;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (starts.applyAsLong(middle) <= row) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
