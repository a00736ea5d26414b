package org.rollingmatch.core.columnar;

import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.store.Parallel;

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

  private final KeyRanges keys;
  private final KeyGroups left;
  private final KeyGroups master;
  private final WinnerChooser chooser;
  private final ColumnDuplicates duplicates;
  private final int[] winners;

  MergeScan(KeyRanges keys, WinnerChooser chooser, ColumnDuplicates duplicates, int[] winners) {
    this.keys = keys;
    this.left = keys.left();
    this.master = keys.master();
    this.chooser = chooser;
    this.duplicates = duplicates;
    this.winners = winners;
  }

  void run() {
    keys.scan(duplicates.parts(keys.rows()), KeyPart::new);
  }

  /**
   * The master's groups are only sorted, so another match can use them. A key with duplicates is
   * settled in a copy.
   */
  private final class KeyPart implements KeyRanges.Part {
    private long[] values = new long[0];
    private int[] rows = new int[0];

    @Override
    public void scan(int key, boolean crowded) {
      int start = master.starts()[key];
      int end = master.starts()[key + 1];
      boolean settled = hasDuplicates(start, end);
      int from = settled ? 0 : start;
      int to = settled ? settle(start, end) : end;
      int first = left.starts()[key];
      int count = left.starts()[key + 1] - first;
      long[] distinct = settled ? values : master.values();
      int[] winning = settled ? rows : master.rows();
      if (crowded) {
        Parallel.slices(
            count,
            (part, low, high) ->
                MergeScan.this.scan(first + low, first + high, distinct, winning, from, to));
      } else {
        MergeScan.this.scan(first, first + count, distinct, winning, from, to);
      }
    }

    private boolean hasDuplicates(int start, int end) {
      long[] sorted = master.values();
      for (int place = start + 1; place < end; place++) {
        if (sorted[place] == sorted[place - 1]) {
          return true;
        }
      }
      return false;
    }

    /** Copies one master row for each value, and returns how many. */
    private int settle(int start, int end) {
      if (rows.length < end - start) {
        values = new long[end - start];
        rows = new int[end - start];
      }
      long[] sorted = master.values();
      int[] positions = master.rows();
      int count = 0;
      for (int place = start; place < end; count++) {
        long value = sorted[place];
        int winner = positions[place++];
        while (place < end && sorted[place] == value) {
          winner = duplicates.settle(winner, positions[place++]);
        }
        values[count] = value;
        rows[count] = winner;
      }
      return count;
    }
  }

  /** Matches the left places from one up to another against some distinct master values. */
  private void scan(int from, int to, long[] values, int[] rows, int start, int end) {
    long[] leftValues = left.values();
    int[] leftRows = left.rows();
    int above = start;
    for (int i = from; i < to; i++) {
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
