package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/** Tells whether a master row still lasts at a left value, for THROUGH. */
public final class RowEnds {
  private final RollDomain domain;
  private final MatchPlan.Left left;
  private final CellType endType;
  private final int end;

  /** Whether ends are dates and left values timestamps, so that an end lasts its whole day. */
  private final boolean wholeDays;

  public RowEnds(MatchPlan plan) {
    domain = plan.endDomain();
    left = plan.left();
    end = plan.master().end().orElseThrow().index();
    endType = plan.master().types().get(end);
    wholeDays = domain == RollDomain.TIMESTAMP && endType.kind() == ValueKind.DATE;
  }

  /** A master row's end. NULL and NaN count as infinitely late. */
  Number of(Row master) {
    return ofCell(master.cell(end));
  }

  public Number ofCell(@Nullable Object cell) {
    Number value = domain.value(endType, cell);
    return value == null ? Double.valueOf(Double.POSITIVE_INFINITY) : value;
  }

  /** A left row's roll value, on the scale of the ends. */
  Number now(Row leftRow) {
    return now(left.rollType(), leftRow.cell(left.roll().index()));
  }

  public Number now(CellType type, @Nullable Object roll) {
    Number now = requireNonNull(domain.value(type, roll));
    return wholeDays ? RollDomain.midnightOf(now) : now;
  }

  public static boolean lasts(Number end, Number now) {
    return RollArithmetic.compare(end, now) >= 0;
  }
}
