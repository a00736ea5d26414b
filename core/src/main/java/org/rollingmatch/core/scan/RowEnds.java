package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/** Tells whether a master row still lasts at a left value, for THROUGH. */
final class RowEnds {
  private final RollDomain domain;
  private final MatchPlan.Left left;
  private final CellType endType;
  private final int end;

  /** Whether ends are dates and left values timestamps, so that an end lasts its whole day. */
  private final boolean wholeDays;

  RowEnds(MatchPlan plan) {
    domain = plan.endDomain();
    left = plan.left();
    end = plan.master().end().orElseThrow().index();
    endType = plan.master().types().get(end);
    wholeDays = domain == RollDomain.TIMESTAMP && endType.kind() == ValueKind.DATE;
  }

  /** A master row's end. NULL and NaN count as infinitely late. */
  Number of(Row master) {
    Number value = domain.value(endType, master.cell(end));
    return value == null ? Double.valueOf(Double.POSITIVE_INFINITY) : value;
  }

  /** A left row's roll value, on the scale of the ends. */
  Number now(Row leftRow) {
    Number now = requireNonNull(domain.value(left.rollType(), leftRow.cell(left.roll().index())));
    return wholeDays ? RollDomain.midnightOf(now) : now;
  }

  static boolean lasts(Number end, Number now) {
    return RollArithmetic.compare(end, now) >= 0;
  }
}
