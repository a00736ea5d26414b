package org.rollingmatch.core.operator;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.TakenRows;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.store.ReadAhead;

/** A match in memory with TAKE alone. Its memory does not grow with its output rows. */
final class TakenResult extends MemoryResult {
  /**
   * Rows that are read in order get their master positions so many at once, for the {@link
   * ReadAhead}.
   */
  private static final int AHEAD = 256;

  private final TakenRows taken;

  /**
   * The number of each left row's first output row, and last that of the first unused master row.
   */
  private final long[] starts;

  private final int[] unused;

  private final RowRuns runs;

  /** The output row that was asked for last. */
  private long current = -1;

  private final ReadAhead ahead = new ReadAhead();

  /** The master positions of the output rows from {@link #aheadFrom} on. */
  private int[] positionsAhead = {};

  private long aheadFrom;

  TakenResult(
      MatchPlan plan, Reports reports, Inputs inputs, Winners winners, MatchContext context) {
    super(plan, reports, inputs, winners);
    MatchOptions.Join join = plan.options().join();
    this.taken = winners.taken();
    this.starts = new long[winners.rows().length + 1];
    for (int i = 0; i + 1 < starts.length; i++) {
      starts[i + 1] = starts[i] + Math.max(winners.takenCount(i), join.keeps(false) ? 1 : 0);
    }
    this.runs = new RowRuns(left -> starts[left], winners.rows().length);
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

  /** Moves to an output row that has a left row, and returns whether it has a master row too. */
  private boolean moveTo(long row) {
    int leftRow = runs.leftOf(row);
    boolean matched = winners.takenCount(leftRow) > 0;
    if (matched && row != current) {
      taken.moveTo(leftRow, runs.rankOf(row));
      current = row;
    }
    return matched;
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
    return runs.leftOf(row);
  }

  @Override
  int masterPosition(long row) {
    long place = row - aheadFrom;
    return place >= 0 && place < positionsAhead.length
        ? positionsAhead[(int) place]
        : findMaster(row);
  }

  @Override
  @Nullable Object master(long row, int cell) {
    long end = aheadFrom + positionsAhead.length;
    boolean goesOn = row >= end && row < end + AHEAD;
    boolean startsAgain = row == 0 && aheadFrom > 0;
    if (goesOn || startsAgain) {
      int[] positions = new int[(int) Math.min(AHEAD, size() - row)];
      Arrays.setAll(positions, i -> findMaster(row + i));
      positionsAhead = positions;
      aheadFrom = row;
    }
    if (row >= aheadFrom && row < aheadFrom + positionsAhead.length) {
      ahead.read(master[cell].packedValues(), positionsAhead, (int) (row - aheadFrom));
    }
    return super.master(row, cell);
  }

  private int findMaster(long row) {
    if (row >= rowsOfLeft()) {
      return unused[(int) (row - rowsOfLeft())];
    }
    return moveTo(row) ? taken.position() : Winners.NONE;
  }

  @Override
  long duplicates(long row) {
    moveTo(row);
    return taken.duplicates();
  }

  @Override
  long rank(long row) {
    return runs.rankOf(row) + 1L;
  }

  @Override
  public void close() {
    try (taken) {
      super.close();
    }
  }
}
