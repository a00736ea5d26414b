package org.rollingmatch.testkit;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * One output row. Answers are equal when their distances are the same number, whatever its scale.
 *
 * @param masterId null if unmatched
 * @param status null without audit, as are the distance and the duplicates
 * @param distance a {@code Double} if a roll column is REAL or DOUBLE, else a {@code BigDecimal}
 */
public record Answer(
    int leftId,
    @Nullable Integer masterId,
    @Nullable String status,
    @Nullable Number distance,
    @Nullable Integer duplicates) {

  public Answer {
    if (distance instanceof Double number) {
      distance = number + 0.0;
    } else if (distance != null) {
      distance = new BigDecimal(distance.toString()).stripTrailingZeros();
    }
  }

  /** A row of a match without audit. */
  public static Answer of(int leftId, @Nullable Integer masterId) {
    return new Answer(leftId, masterId, null, null, null);
  }
}
