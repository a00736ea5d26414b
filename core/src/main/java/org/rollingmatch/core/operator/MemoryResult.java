package org.rollingmatch.core.operator;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.columnar.ColumnStore;
import org.rollingmatch.core.columnar.ReadAhead;
import org.rollingmatch.core.columnar.StoredColumn;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Reports;

/** A match whose inputs are held in columns. */
final class MemoryResult extends MatchResult {
  private final ColumnStore leftRows;
  private final ColumnStore masterRows;
  private final StoredColumn[] left;
  private final StoredColumn[] master;
  private final Winners winners;

  /** The left position of each output row; null where that is its own number. */
  private final int @Nullable [] leftPositions;

  /** The master position of each output row, or {@link Winners#NONE}. */
  private final int[] masterPositions;

  private final ReadAhead ahead = new ReadAhead();

  MemoryResult(
      MatchPlan plan,
      Reports reports,
      ColumnStore leftRows,
      ColumnStore masterRows,
      Winners winners) {
    super(plan, reports);
    this.leftRows = leftRows;
    this.masterRows = masterRows;
    this.left = leftRows.columns().toArray(StoredColumn[]::new);
    this.master = masterRows.columns().toArray(StoredColumn[]::new);
    this.winners = winners;
    int[] all = winners.rows();
    this.leftPositions =
        switch (plan.outputRows()) {
          case EACH_LEFT_ROW -> null;
          case MATCHED_LEFT_ROWS -> withWinner(all);
        };
    this.masterPositions =
        leftPositions == null ? all : Arrays.stream(leftPositions).map(left -> all[left]).toArray();
  }

  private static int[] withWinner(int[] winners) {
    return IntStream.range(0, winners.length)
        .filter(left -> winners[left] != Winners.NONE)
        .toArray();
  }

  @Override
  public long size() {
    return masterPositions.length;
  }

  @Override
  public boolean spilled() {
    return false;
  }

  @Override
  long leftPosition(long row) {
    return leftPositions == null ? row : leftPositions[(int) row];
  }

  @Override
  @Nullable Object left(long row, int cell) {
    return left[cell].get((int) leftPosition(row));
  }

  @Override
  @Nullable Object master(long row, int cell) {
    int winner = masterPositions[(int) row];
    ahead.read(master[cell].packedValues(), masterPositions, (int) row);
    return winner == Winners.NONE ? null : master[cell].get(winner);
  }

  @Override
  boolean matched(long row) {
    return masterPositions[(int) row] != Winners.NONE;
  }

  @Override
  MatchStatus status(long row) {
    return winners.status((int) leftPosition(row));
  }

  @Override
  long duplicates(long row) {
    return winners.duplicates((int) leftPosition(row));
  }

  @Override
  public void close() {
    leftRows.close();
    masterRows.close();
  }
}
