package org.rollingmatch.core.rule;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.plan.MatchPlan;

/** What one run of a match has to tell the user beside its rows. */
public record Reports(
    DuplicateReport duplicates,
    NullKeyReport nullKeys,
    DroppedRowReport dropped,
    StatusCounts statuses) {
  public Reports(MatchPlan plan) {
    this(
        new DuplicateReport(plan),
        new NullKeyReport(plan),
        new DroppedRowReport(plan),
        new StatusCounts());
  }

  public List<String> warnings() {
    return Stream.of(duplicates.warning(), nullKeys.warning(), dropped.warning())
        .flatMap(Optional::stream)
        .toList();
  }
}
