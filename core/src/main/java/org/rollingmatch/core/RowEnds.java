package org.rollingmatch.core;

import static java.util.Objects.requireNonNull;

/** Tells whether a master row still lasts at a left value, for THROUGH. */
final class RowEnds {
  private final RollDomain domain;
  private final MatchPlan.Left left;
  private final CellType endType;
  private final int end;

  RowEnds(MatchPlan plan) {
    domain = plan.endDomain();
    left = plan.left();
    end = plan.master().end().orElseThrow().index();
    endType = plan.master().types().get(end);
  }

  /** A master row's end. One that is NULL or NaN never comes. */
  Number of(Row master) {
    Number value = domain.value(endType, master.cell(end));
    return value == null ? Double.valueOf(Double.POSITIVE_INFINITY) : value;
  }

  /** A left row's roll value, on the scale of the ends. */
  Number now(Row leftRow) {
    return requireNonNull(domain.value(left.rollType(), leftRow.cell(left.roll().index())));
  }

  static boolean lasts(Number end, Number now) {
    return Numbers.compare(end, now) >= 0;
  }
}
