package org.rollingmatch.core.operator;

import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.store.ColumnStore;
import org.rollingmatch.core.store.StoredColumn;

/**
 * A match whose inputs are held in columns. A subclass says which left and master row each output
 * row has.
 */
abstract class MemoryResult extends MatchResult {
  record Inputs(ColumnStore left, ColumnStore master) {}

  final Winners winners;
  private final Inputs inputs;
  final StoredColumn[] left;
  final StoredColumn[] master;

  MemoryResult(MatchPlan plan, Reports reports, Inputs inputs, Winners winners) {
    super(plan, reports);
    this.inputs = inputs;
    this.left = inputs.left.columns().toArray(StoredColumn[]::new);
    this.master = inputs.master.columns().toArray(StoredColumn[]::new);
    this.winners = winners;
  }

  /** The master position of an output row, or {@link Winners#NONE}. */
  abstract int masterPosition(long row);

  /** The master positions that are not among some, in stored order. */
  final IntStream unused(BitSet used) {
    return IntStream.range(0, master[0].size()).filter(position -> !used.get(position));
  }

  @Override
  public final Storage storage() {
    return Storage.IN_MEMORY;
  }

  @Override
  final @Nullable Object left(long row, int cell) {
    int position = (int) leftPosition(row);
    return position == MatchCursor.NO_LEFT_ROW ? null : left[cell].get(position);
  }

  @Override
  @Nullable Object master(long row, int cell) {
    int position = masterPosition(row);
    return position == Winners.NONE ? null : master[cell].get(position);
  }

  @Override
  final boolean matched(long row) {
    return masterPosition(row) != Winners.NONE && leftPosition(row) != MatchCursor.NO_LEFT_ROW;
  }

  @Override
  final MatchStatus status(long row) {
    int position = (int) leftPosition(row);
    return position == MatchCursor.NO_LEFT_ROW ? MatchStatus.UNUSED : winners.status(position);
  }

  @Override
  final @Nullable Object measure(long row, int measure) {
    return winners.measure((int) leftPosition(row), measure);
  }

  @Override
  public void close() {
    inputs.left.close();
    inputs.master.close();
  }
}
