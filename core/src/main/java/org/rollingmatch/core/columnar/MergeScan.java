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
    KeyRanges keys = new KeyRanges(left, master);
    keys.scan(
        duplicates.parts(keys.rows()), () -> (key, crowded) -> scan(key, settleDuplicates(key)));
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
