package org.rollingmatch.core.packed;

import java.util.Optional;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.MatchPlan;

/**
 * The ticks that bound a window, where each is the left value moved by a constant. A side that is
 * not reached has the distance 0.
 *
 * @param fromLeft whether the window starts just after the left value, as STRICTLY FORWARD does
 * @param toLeft whether it ends just before it
 */
public record WindowBounds(long back, long forward, boolean fromLeft, boolean toLeft) {
  /** Empty for a limit that differs by row, for TAKE's cut, and for a window with a gap. */
  public static Optional<WindowBounds> of(
      MatchPlan plan, PackedRolls rolls, PackedReach back, PackedReach forward) {
    boolean looksBack = plan.options().reaches(Side.BACK);
    boolean looksForward = plan.options().reaches(Side.FORWARD);
    boolean strictly = plan.options().strictly();
    if (rolls.form() != PackedRolls.Form.TICKS
        || back.perRow() != null
        || forward.perRow() != null
        || plan.mostRowsInWindow() < Integer.MAX_VALUE
        || (strictly && looksBack && looksForward)) {
      return Optional.empty();
    }
    return Optional.of(
        new WindowBounds(
            looksBack ? back.constant() : 0,
            looksForward ? forward.constant() : 0,
            strictly && looksForward,
            strictly && looksBack));
  }

  /** The greatest value before the window of a left value. */
  public long before(long left) {
    return fromLeft ? left : PackedRolls.beforeReach(left, back);
  }

  /** The greatest value in it. */
  public long last(long left) {
    return toLeft ? left - 1 : PackedRolls.lastInReach(left, forward);
  }
}
