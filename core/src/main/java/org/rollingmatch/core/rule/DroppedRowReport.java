package org.rollingmatch.core.rule;

import java.util.Optional;
import java.util.function.LongSupplier;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.MatchPlan;

/** Counts the left rows that an UNSTATED join drops, and words the warning. */
public final class DroppedRowReport {
  private final boolean wanted;
  private long rows;

  DroppedRowReport(MatchPlan plan) {
    this.wanted = plan.options().join() == MatchOptions.Join.UNSTATED;
  }

  /** Notes some left rows that have no match. They are counted only if the warning is wanted. */
  public void add(LongSupplier unmatched) {
    rows += wanted ? unmatched.getAsLong() : 0;
  }

  Optional<String> warning() {
    return rows == 0
        ? Optional.empty()
        : Optional.of(
            "ASOF JOIN dropped "
                + rows
                + (rows == 1 ? " left row" : " left rows")
                + " without a match, as Calcite and Spark do. To keep such rows, as Snowflake does,"
                + " write LEFT ASOF JOIN; to drop them without this warning, INNER ASOF JOIN.");
  }
}
