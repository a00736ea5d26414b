package org.rollingmatch.core.operator;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.ColumnView;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.store.ReadAhead;

/** A match in memory that gives each left row at most once. */
final class WinnerResult extends MemoryResult {
  /** The left position of each output row that has one; null where that is its own number. */
  private final int @Nullable [] leftPositions;

  /** The master position of each output row, or {@link Winners#NONE}. */
  private final int[] masterPositions;

  private final int rowsOfLeft;
  private final boolean givesMaster;
  private final ReadAhead ahead = new ReadAhead();

  WinnerResult(MatchPlan plan, Reports reports, Inputs inputs, Winners winners) {
    super(plan, reports, inputs, winners);
    MatchOptions.Join join = plan.options().join();
    int[] all = winners.rows();
    this.leftPositions =
        join.keeps(true) && join.keeps(false)
            ? null
            : IntStream.range(0, all.length)
                .filter(left -> join.keeps(all[left] != Winners.NONE))
                .toArray();
    int[] ofLeft =
        leftPositions == null ? all : Arrays.stream(leftPositions).map(left -> all[left]).toArray();
    this.rowsOfLeft = ofLeft.length;
    this.givesMaster = plan.options().givesMasterColumns();
    if (join.addsUnusedRows()) {
      BitSet used = new BitSet();
      Arrays.stream(ofLeft).filter(position -> position != Winners.NONE).forEach(used::set);
      this.masterPositions = IntStream.concat(Arrays.stream(ofLeft), unused(used)).toArray();
    } else {
      this.masterPositions = ofLeft;
    }
  }

  @Override
  public long size() {
    return masterPositions.length;
  }

  @Override
  long leftPosition(long row) {
    if (row >= rowsOfLeft) {
      return MatchCursor.NO_LEFT_ROW;
    }
    return leftPositions == null ? row : leftPositions[(int) row];
  }

  @Override
  int masterPosition(long row) {
    return masterPositions[(int) row];
  }

  @Override
  @Nullable Object master(long row, int cell) {
    if (!givesMaster) {
      return null;
    }
    ahead.read(master[cell].packedValues(), masterPositions, (int) row);
    return super.master(row, cell);
  }

  @Override
  public Optional<ColumnSource> leftColumn(int cell) {
    if (size() > rowsOfLeft) {
      return Optional.empty();
    }
    return Optional.of(
        leftPositions == null ? left[cell] : new ColumnView(left[cell], leftPositions));
  }

  @Override
  public Optional<ColumnSource> masterColumn(int cell) {
    return givesMaster
        ? Optional.of(new ColumnView(master[cell], masterPositions))
        : Optional.empty();
  }

  @Override
  public Optional<ColumnSource> measureColumn(int measure) {
    ColumnSource ofLeft = winners.measureColumn(measure);
    return Optional.of(leftPositions == null ? ofLeft : new ColumnView(ofLeft, leftPositions));
  }

  @Override
  long duplicates(long row) {
    return winners.duplicates((int) leftPosition(row));
  }

  @Override
  long rank(long row) {
    return 1;
  }
}
