package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.type.RollArithmetic;

/** A left row and how far it reaches on each side; null is any distance. */
record LeftBounds(Row left, @Nullable Number back, @Nullable Number forward) {
  /** The bounds of a left row. Its limits are checked even if it has no roll value. */
  static LeftBounds of(Row left, SideLimit back, SideLimit forward) {
    return new LeftBounds(left, reach(left, back), reach(left, forward));
  }

  private static @Nullable Number reach(Row left, SideLimit limit) {
    Number value = left.roll();
    return limit.from(
        value == null ? 0L : value, limit.cell() < 0 ? null : left.cell(limit.cell()));
  }

  /** Negative if a master row lies below the left value, positive if above. */
  int place(Row master) {
    return RollArithmetic.compare(master.value(), left.value());
  }

  Number distance(Row master) {
    return place(master) < 0
        ? RollArithmetic.subtract(left.value(), master.value())
        : RollArithmetic.subtract(master.value(), left.value());
  }

  boolean holds(Row master) {
    int place = place(master);
    Number reach = place < 0 ? back : forward;
    return place == 0 || reach == null || RollArithmetic.compare(distance(master), reach) <= 0;
  }

  /**
   * The closer of a row below and a row above, as {@link NeighbourRules#BELOW} or {@link
   * NeighbourRules#ABOVE}.
   */
  int closer(NeighbourRules rules, Row below, Row above) {
    return rules.closer(RollArithmetic.compare(distance(below), distance(above)));
  }
}
