package org.rollingmatch.core;

import java.util.List;

/** The values of the audit column {@code match_status}. */
public enum MatchStatus {
  MATCHED,
  NULL_ROLL,
  NO_MASTER,
  NO_CANDIDATE,
  OUT_OF_LIMIT;

  /** The names of the audit columns, in order. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  public static final List<String> AUDIT_COLUMNS =
      List.of("match_status", "match_distance", "match_duplicates");
}
