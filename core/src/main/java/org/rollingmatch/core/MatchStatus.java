package org.rollingmatch.core;

/** The values of the audit column {@code match_status}. */
public enum MatchStatus {
  MATCHED,
  NULL_ROLL,
  NO_MASTER,
  NO_CANDIDATE,
  OUT_OF_LIMIT,
  /** A master row that RIGHT or FULL adds. */
  UNUSED
}
