package org.rollingmatch.core.columnar;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.rule.NeighbourRules;

/**
 * Applies the {@link NeighbourRules} and the limits to neighbours that are given as packed roll
 * values.
 */
final class WinnerChooser {
  private final NeighbourRules rules;
  private final PackedRolls rolls;
  private final Distances back;
  private final Distances forward;
  private final Winners winners;

  /** The greatest distance on one side: one for all left rows, or one for each. */
  private record Distances(long constant, long @Nullable [] perRow) {
    boolean allow(int left, long distance) {
      return Long.compareUnsigned(distance, perRow == null ? constant : perRow[left]) <= 0;
    }
  }

  WinnerChooser(MatchPlan plan, List<StoredColumn> left, PackedRolls rolls, Winners winners) {
    this.rules = new NeighbourRules(plan.options());
    this.rolls = rolls;
    this.back = distances(plan, left, rolls, Side.BACK);
    this.forward = distances(plan, left, rolls, Side.FORWARD);
    this.winners = winners;
  }

  private static Distances distances(
      MatchPlan plan, List<StoredColumn> left, PackedRolls rolls, Side side) {
    RollDomain domain = plan.domain();
    SideLimit reach = new SideLimit(plan.left(), domain, side);
    if (!reach.varies()) {
      return new Distances(rolls.distanceWithin(reach.from(0L, null)), null);
    }
    StoredColumn roll = left.get(plan.left().roll().index());
    long[] perRow = new long[roll.size()];
    for (int i = 0; i < perRow.length; i++) {
      Number from = reach.countsMonths() ? domain.value(roll.type(), roll.get(i)) : null;
      Object cell = reach.cell() < 0 ? null : left.get(reach.cell()).get(i);
      perRow[i] = rolls.distanceWithin(reach.from(from == null ? 0L : from, cell));
    }
    return new Distances(0, perRow);
  }

  /** Whether some left row has a limit looking back. */
  boolean limitsBack() {
    return back.perRow != null || back.constant != PackedRolls.UNLIMITED;
  }

  /**
   * Which neighbour of a left row wins, as one bit of {@code present}, or 0.
   *
   * @param below the packed value of the neighbour below, if that is present; likewise {@code
   *     above}
   */
  int choose(int left, long value, int present, long below, long above) {
    int candidates = rules.candidates(present);
    int chosen = candidates;
    long backDistance = rolls.distance(below, value);
    long forwardDistance = rolls.distance(value, above);
    if (!back.allow(left, backDistance)) {
      chosen &= ~NeighbourRules.BELOW;
    }
    if (!forward.allow(left, forwardDistance)) {
      chosen &= ~NeighbourRules.ABOVE;
    }
    if (chosen == (NeighbourRules.BELOW | NeighbourRules.ABOVE)) {
      return rules.closer(Long.compareUnsigned(backDistance, forwardDistance));
    } else if (chosen == 0) {
      winners.miss(left, NeighbourRules.unmatched(present != 0, candidates != 0));
    }
    return chosen;
  }
}
