package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.store.StoredColumn;

/**
 * For each left position, the winning master position and what an audit says of it. Under TAKE
 * alone and MEASURES, that position tells only that the row has matched: its {@link #taken} rows or
 * its measures are the result.
 */
public final class Winners {
  public static final int NONE = -1;

  private final int[] rows;
  private final @Nullable MatchStatus @Nullable [] reasons;
  private final int[] duplicates;
  private final int[] takenCounts;
  private final MeasureValues measures;
  private @Nullable TakenRows taken;

  Winners(MatchPlan plan, List<StoredColumn> master, int leftRows, boolean withStatuses) {
    boolean audit = plan.options().audit();
    rows = new int[leftRows];
    Arrays.fill(rows, NONE);
    reasons = withStatuses ? new MatchStatus[leftRows] : null;
    duplicates = new int[audit ? leftRows : 0];
    takenCounts = new int[plan.options().form() == MatchOptions.Form.TAKEN_ROWS ? leftRows : 0];
    measures = new MeasureValues(plan, master, leftRows);
  }

  public int[] rows() {
    return rows;
  }

  /** Records why a left row has no winner. Without this call, the reason is NO_MASTER. */
  void miss(int left, MatchStatus reason) {
    if (reasons != null) {
      reasons[left] = reason;
    }
  }

  void setDuplicates(int left, int count) {
    duplicates[left] = count;
  }

  public MatchStatus status(int left) {
    if (rows[left] != NONE) {
      return MatchStatus.MATCHED;
    }
    MatchStatus reason = requireNonNull(reasons, "the match is not audited")[left];
    return reason == null ? MatchStatus.NO_MASTER : reason;
  }

  public int duplicates(int left) {
    return duplicates[left];
  }

  MeasureValues measures() {
    return measures;
  }

  /** A measure of a left row that has matched. */
  public @Nullable Object measure(int left, int measure) {
    return measures.get(left, measure);
  }

  /** A measure of all left rows. */
  public ColumnSource measureColumn(int measure) {
    return measures.column(measure, rows);
  }

  void setTakenCount(int left, int count) {
    takenCounts[left] = count;
  }

  public int takenCount(int left) {
    return takenCounts[left];
  }

  void setTaken(TakenRows found) {
    taken = found;
  }

  /** The caller closes them. */
  public TakenRows taken() {
    return requireNonNull(taken, "the match has no TAKE alone");
  }
}
