package org.rollingmatch.core.columnar;

import java.util.List;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.packed.PackedReach;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.store.StoredColumn;

/**
 * Applies the {@link NeighbourRules} and the limits to neighbours that are given as packed roll
 * values.
 */
final class WinnerChooser {
  private final NeighbourRules rules;
  private final PackedRolls rolls;
  private final PackedReach back;
  private final PackedReach forward;
  private final Winners winners;

  WinnerChooser(MatchPlan plan, List<StoredColumn> left, PackedRolls rolls, Winners winners) {
    this.rules = new NeighbourRules(plan.options());
    this.rolls = rolls;
    this.back = PackedReach.of(plan, left, rolls, Side.BACK);
    this.forward = PackedReach.of(plan, left, rolls, Side.FORWARD);
    this.winners = winners;
  }

  /** Whether some left row has a limit looking back. */
  boolean limitsBack() {
    return back.limits();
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
    if (!back.allows(left, backDistance)) {
      chosen &= ~NeighbourRules.BELOW;
    }
    if (!forward.allows(left, forwardDistance)) {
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
