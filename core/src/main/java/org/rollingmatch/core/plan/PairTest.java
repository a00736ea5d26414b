package org.rollingmatch.core.plan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;

/** The terms of ON that need both rows, as the engine judges them. */
public interface PairTest {
  /** Whether all the terms are true. */
  boolean test(@Nullable Object[] left, @Nullable Object[] master);

  /**
   * Whether a master row is known to fail a {@link DistanceBound}, and with it every farther row
   * that has a finite roll value. False is always a safe answer.
   *
   * @param master a row with a finite roll value, at the left value or on that side of it
   * @param farthest the key's last row on that side
   */
  default boolean endsAt(
      Side side, @Nullable Object[] left, @Nullable Object[] master, @Nullable Object[] farthest) {
    return false;
  }
}
