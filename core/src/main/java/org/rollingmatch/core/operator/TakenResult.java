package org.rollingmatch.core.operator;

import java.util.BitSet;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.TakenRows;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;

/** A match in memory with TAKE alone. Its memory does not grow with its output rows. */
final class TakenResult extends MemoryResult {
  private final TakenRows taken;

  /**
   * The number of each left row's first output row, and last that of the first unused master row.
   */
  private final long[] starts;

  private final int[] unused;

  /** The output row that was asked for last, and its left row. */
  private long current = -1;

  private int leftRow;

  TakenResult(
      MatchPlan plan, Reports reports, Inputs inputs, Winners winners, MatchContext context) {
    super(plan, reports, inputs, winners);
    MatchOptions.Join join = plan.options().join();
    this.taken = winners.taken();
    this.starts = new long[winners.rows().length + 1];
    for (int i = 0; i + 1 < starts.length; i++) {
      starts[i + 1] = starts[i] + Math.max(winners.takenCount(i), join.keeps(false) ? 1 : 0);
    }
    try {
      this.unused = join.addsUnusedRows() ? unused(used(context)).toArray() : new int[0];
    } catch (RuntimeException | Error e) {
      taken.close();
      throw e;
    }
  }

  private BitSet used(MatchContext context) {
    BitSet used = new BitSet();
    for (int i = 0; i + 1 < starts.length; i++) {
      for (int rank = 0; rank < winners.takenCount(i); rank++) {
        context.poll(starts[i] + rank);
        taken.moveTo(i, rank);
        used.set(taken.position());
      }
    }
    return used;
  }

  private long rowsOfLeft() {
    return starts[starts.length - 1];
  }

  /** Moves to an output row that has a left row. */
  private void moveTo(long row) {
    if (row == current) {
      return;
    }
    if (row == current + 1 && row >= starts[leftRow]) {
      while (starts[leftRow + 1] <= row) {
        leftRow++;
      }
    } else if (row < starts[leftRow] || row >= starts[leftRow + 1]) {
      leftRow = leftOf(row);
    }
    current = row;
    if (winners.takenCount(leftRow) > 0) {
      taken.moveTo(leftRow, (int) (row - starts[leftRow]));
    }
  }

  /** The last left row that starts at or before an output row. */
  private int leftOf(long row) {
    int low = 0;
    int high = starts.length - 1;
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (starts[middle] <= row) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return low;
  }

  @Override
  public long size() {
    return rowsOfLeft() + unused.length;
  }

  @Override
  long leftPosition(long row) {
    if (row >= rowsOfLeft()) {
      return MatchCursor.NO_LEFT_ROW;
    }
    moveTo(row);
    return leftRow;
  }

  @Override
  int masterPosition(long row) {
    if (row >= rowsOfLeft()) {
      return unused[(int) (row - rowsOfLeft())];
    }
    moveTo(row);
    return winners.takenCount(leftRow) == 0 ? Winners.NONE : taken.position();
  }

  @Override
  long duplicates(long row) {
    moveTo(row);
    return taken.duplicates();
  }

  @Override
  long rank(long row) {
    moveTo(row);
    return row - starts[leftRow] + 1;
  }

  @Override
  public void close() {
    try (taken) {
      super.close();
    }
  }
}
