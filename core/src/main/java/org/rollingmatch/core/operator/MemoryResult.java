package org.rollingmatch.core.operator;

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
  private final int[] rows;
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
    this.rows = winners.rows();
  }

  @Override
  public long leftRows() {
    return rows.length;
  }

  @Override
  public boolean spilled() {
    return false;
  }

  @Override
  @Nullable Object left(long position, int cell) {
    return left[cell].get((int) position);
  }

  @Override
  @Nullable Object master(long position, int cell) {
    int winner = rows[(int) position];
    ahead.read(master[cell].images(), rows, (int) position);
    return winner == Winners.NONE ? null : master[cell].get(winner);
  }

  @Override
  boolean matched(long position) {
    return rows[(int) position] != Winners.NONE;
  }

  @Override
  MatchStatus status(long position) {
    return winners.status((int) position);
  }

  @Override
  long duplicates(long position) {
    return winners.duplicates((int) position);
  }

  @Override
  public void close() {
    leftRows.close();
    masterRows.close();
  }
}
