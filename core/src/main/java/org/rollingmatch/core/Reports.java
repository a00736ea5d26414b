package org.rollingmatch.core;

import java.util.List;
import java.util.stream.Stream;

/** What one run of a match has to tell the user beside its rows. */
record Reports(DuplicateReport duplicates, NullKeyReport nullKeys) {
  Reports(MatchPlan plan) {
    this(new DuplicateReport(plan), new NullKeyReport(plan));
  }

  List<String> warnings() {
    return Stream.concat(duplicates.warning().stream(), nullKeys.warning().stream()).toList();
  }
}
