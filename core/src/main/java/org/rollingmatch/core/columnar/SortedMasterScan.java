package org.rollingmatch.core.columnar;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.store.Parallel;

/**
 * Matches BACK without sorting the master, when that ascends by roll value across all keys, as
 * ticks and logs do.
 *
 * <p>One pass in order of roll value holds the latest master row of each key. Each thread takes one
 * <em>stretch</em> of roll values; a left row whose key has not yet appeared in its stretch then
 * looks at what the earlier stretches ended with. The master's order is checked on the way.
 */
final class SortedMasterScan {

  private final KeyCodes codes;
  private final PackedRolls rolls;
  private final int masterRows;
  private final boolean strictly;
  private final ColumnDuplicates duplicates;
  private final int[] winners;

  private final OrderedLeft left;
  private final long[] leftValues;

  SortedMasterScan(
      KeyCodes codes,
      PackedRolls rolls,
      OrderedLeft left,
      int masterRows,
      boolean strictly,
      ColumnDuplicates duplicates,
      int[] winners) {
    this.codes = codes;
    this.rolls = rolls;
    this.masterRows = masterRows;
    this.strictly = strictly;
    this.duplicates = duplicates;
    this.winners = winners;
    this.left = left;
    this.leftValues = left.values();
  }

  /**
   * Whether the row at or below each left value is all that a match needs, apart from its statuses.
   */
  static boolean suits(MatchPlan plan) {
    MatchOptions options = plan.options();
    return switch (plan.contributors()) {
      case NEIGHBOURS -> options.direction() == Direction.BACK && options.ends().isEmpty();
      case CLOSEST_UNENDED, CLOSEST_PASSING, WINDOW, PASSING_WINDOW -> false;
    };
  }

  /**
   * Fills in the winners and returns true. If the master proves to be out of order, it returns
   * false, and the winners and duplicates that it has written must be discarded.
   */
  boolean run(WinnerChooser chooser) {
    int parts = Math.min(duplicates.parts(masterRows), 1 + masterRows / (codes.count() + 1));
    int[] masterCuts = new int[parts + 1];
    int[] leftCuts = new int[parts + 1];
    masterCuts[parts] = masterRows;
    leftCuts[parts] = winners.length;
    for (int part = 1; part < parts; part++) {
      long value = rolls.master()[Parallel.cut(masterRows, part, parts)];
      masterCuts[part] = BucketSorter.firstFrom(rolls.master(), masterRows, value, false);
      leftCuts[part] = BucketSorter.firstFrom(leftValues, winners.length, value, strictly);
      if (masterCuts[part] < masterCuts[part - 1] || leftCuts[part] < leftCuts[part - 1]) {
        return false;
      }
    }
    int[][] latest = new int[parts][codes.count()];
    AtomicBoolean ordered = new AtomicBoolean(true);
    Parallel.each(
        parts,
        part -> {
          Stretch stretch = new Stretch(latest[part], masterCuts[part], masterCuts[part + 1]);
          if (!stretch.scan(leftCuts[part], leftCuts[part + 1])) {
            ordered.set(false);
          }
        });
    if (ordered.get()) {
      carryOver(latest);
      Parallel.each(
          parts, part -> finish(chooser, part == 0 ? null : latest[part - 1], leftCuts, part));
    }
    return ordered.get();
  }

  /** Makes each stretch's table hold the latest rows of all stretches up to it. */
  private static void carryOver(int[][] latest) {
    for (int part = 1; part < latest.length - 1; part++) {
      for (int key = 0; key < latest[part].length; key++) {
        if (latest[part][key] == Winners.NONE) {
          latest[part][key] = latest[part - 1][key];
        }
      }
    }
  }

  private void finish(WinnerChooser chooser, int @Nullable [] earlier, int[] cuts, int part) {
    boolean limited = chooser.limitsBack();
    for (int i = cuts[part]; i < cuts[part + 1]; i++) {
      int row = left.row(i);
      int winner = winners[row];
      if (winner == Winners.NONE && earlier != null) {
        int key = codes.code(codes.left()[row]);
        winner = key < 0 ? Winners.NONE : earlier[key];
      }
      if (limited && winner != Winners.NONE) {
        long value = leftValues[i];
        if (chooser.choose(row, value, NeighbourRules.BELOW, rolls.master()[winner], value) == 0) {
          winner = Winners.NONE;
        }
      }
      winners[row] = winner;
    }
  }

  /** One thread's part of the master. No value stands in two stretches. */
  private final class Stretch {
    private final int[] latest;
    private final int end;
    private int next;

    /** The first position that has the value of the last row taken. */
    private int runStart;

    private long previous;

    Stretch(int[] latest, int start, int end) {
      Arrays.fill(latest, Winners.NONE);
      this.latest = latest;
      this.end = end;
      this.next = start;
      this.runStart = start;
      this.previous = start == 0 ? PackedRolls.MISSING : rolls.master()[start - 1];
    }

    boolean scan(int from, int to) {
      long[] entries = codes.left();
      for (int i = from; i < to; i++) {
        long value = leftValues[i];
        if (value != PackedRolls.MISSING) {
          if (!takeUpTo(strictly ? value - 1 : value)) {
            return false;
          }
          int row = left.row(i);
          int key = codes.code(entries[row]);
          winners[row] = key < 0 ? Winners.NONE : latest[key];
        }
      }
      return takeUpTo(Long.MAX_VALUE);
    }

    private boolean takeUpTo(long bound) {
      long[] values = rolls.master();
      long[] entries = codes.master();
      long last = previous;
      int j = next;
      for (; j < end && values[j] <= bound; j++) {
        long value = values[j];
        int key = codes.code(entries[j]);
        if (value > last) {
          runStart = j;
          last = value;
          if (key >= 0) {
            latest[key] = j;
          }
        } else if (value < last) {
          return false;
        } else if (key >= 0 && value != PackedRolls.MISSING) {
          latest[key] = latest[key] >= runStart ? duplicates.settle(latest[key], j) : j;
        }
      }
      previous = last;
      next = j;
      return true;
    }
  }
}
