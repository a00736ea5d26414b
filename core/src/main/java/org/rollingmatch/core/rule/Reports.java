package org.rollingmatch.core.rule;

import java.util.List;
import java.util.stream.Stream;
import org.rollingmatch.core.plan.MatchPlan;

/** What one run of a match has to tell the user beside its rows. */
public record Reports(DuplicateReport duplicates, NullKeyReport nullKeys) {
  public Reports(MatchPlan plan) {
    this(new DuplicateReport(plan), new NullKeyReport(plan));
  }

  public List<String> warnings() {
    return Stream.concat(duplicates.warning().stream(), nullKeys.warning().stream()).toList();
  }
}
