package org.rollingmatch.core.columnar;

import org.rollingmatch.core.rule.NeighbourRules;

/**
 * Sorts each key's rows and finds the neighbours of each left row in one pass.
 *
 * <pre>
 * master   1    4    |    6    10        duplicates already settled
 *               ^    |    ^above
 * left               5
 * </pre>
 *
 * <p>{@code above} is the first master place with a greater value. It never moves back, so n left
 * and m master rows cost O(n + m). Threads take ranges of keys.
 */
final class MergeScan {
  /** More parts than threads, so that one crowded range does not keep the others waiting. */
  private static final int PARTS_PER_THREAD = 8;

  private final KeyGroups left;
  private final KeyGroups master;
  private final WinnerChooser chooser;
  private final ColumnDuplicates duplicates;
  private final int[] winners;

  MergeScan(
      KeyGroups left,
      KeyGroups master,
      WinnerChooser chooser,
      ColumnDuplicates duplicates,
      int[] winners) {
    this.left = left;
    this.master = master;
    this.chooser = chooser;
    this.duplicates = duplicates;
    this.winners = winners;
  }

  void run() {
    int keys = left.starts().length - 1;
    long rows = rowsBefore(keys);
    int threads = duplicates.parts(rows);
    int parts = threads == 1 ? 1 : threads * PARTS_PER_THREAD;
    Parallel.each(
        parts,
        part -> {
          BucketSorter sorter = new BucketSorter();
          int end = firstKeyFrom(rows * (part + 1) / parts);
          for (int key = firstKeyFrom(rows * part / parts); key < end; key++) {
            if (left.starts()[key] < left.starts()[key + 1]
                && master.starts()[key] < master.starts()[key + 1]) {
              long keyRows = rowsBefore(key + 1) - rowsBefore(key);
              sort(key, sorter, threads > 1 && keyRows > rows / 4);
              scan(key, settleDuplicates(key));
            }
          }
        });
  }

  private long rowsBefore(int key) {
    return (long) left.starts()[key] + master.starts()[key];
  }

  private int firstKeyFrom(long rows) {
    int low = 0;
    int high = left.starts().length - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (rowsBefore(middle) < rows) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  /** A crowded key, which has a large share of all rows, has its two sides sorted at once. */
  private void sort(int key, BucketSorter sorter, boolean crowded) {
    if (crowded) {
      Parallel.each(2, side -> (side == 0 ? left : master).sort(key, new BucketSorter()));
    } else {
      left.sort(key, sorter);
      master.sort(key, sorter);
    }
  }

  /** Leaves one master row for each value of a key, and returns where they end. */
  private int settleDuplicates(int key) {
    long[] values = master.values();
    int[] rows = master.rows();
    int last = master.starts()[key];
    for (int place = last + 1, end = master.starts()[key + 1]; place < end; place++) {
      if (values[place] == values[last]) {
        rows[last] = duplicates.settle(rows[last], rows[place]);
      } else if (++last != place) {
        values[last] = values[place];
        rows[last] = rows[place];
      }
    }
    return last + 1;
  }

  private void scan(int key, int end) {
    long[] leftValues = left.values();
    int[] leftRows = left.rows();
    long[] values = master.values();
    int[] rows = master.rows();
    int start = master.starts()[key];
    int above = start;
    for (int i = left.starts()[key], leftEnd = left.starts()[key + 1]; i < leftEnd; i++) {
      long value = leftValues[i];
      while (above < end && values[above] <= value) {
        above++;
      }
      boolean equal = above > start && values[above - 1] == value;
      int below = above - (equal ? 2 : 1);
      int present =
          (below >= start ? NeighbourRules.BELOW : 0)
              | (equal ? NeighbourRules.EQUAL : 0)
              | (above < end ? NeighbourRules.ABOVE : 0);
      int row = leftRows[i];
      int chosen =
          chooser.choose(
              row,
              value,
              present,
              values[Math.max(below, start)],
              values[Math.min(above, end - 1)]);
      switch (chosen) {
        case NeighbourRules.BELOW -> winners[row] = rows[below];
        case NeighbourRules.EQUAL -> winners[row] = rows[above - 1];
        case NeighbourRules.ABOVE -> winners[row] = rows[above];
        default -> {} // The row stays unmatched.
      }
    }
  }
}
