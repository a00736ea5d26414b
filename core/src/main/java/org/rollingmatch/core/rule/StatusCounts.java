package org.rollingmatch.core.rule;

import java.util.EnumMap;
import java.util.Map;
import org.rollingmatch.core.MatchStatus;

/** Counts the left rows by their status. */
@SuppressWarnings("EnumOrdinal") // An array is counted in for each row.
public final class StatusCounts {
  private final long[] rows = new long[MatchStatus.values().length];

  public void add(MatchStatus status) {
    rows[status.ordinal()]++;
  }

  /** The counts that are not zero. */
  public Map<MatchStatus, Long> toMap() {
    Map<MatchStatus, Long> counts = new EnumMap<>(MatchStatus.class);
    for (MatchStatus status : MatchStatus.values()) {
      if (rows[status.ordinal()] > 0) {
        counts.put(status, rows[status.ordinal()]);
      }
    }
    return counts;
  }
}
