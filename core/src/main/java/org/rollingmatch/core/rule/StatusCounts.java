package org.rollingmatch.core.rule;

import java.util.EnumMap;
import java.util.Map;
import org.rollingmatch.core.MatchStatus;

/** Counts the left rows by their status. */
public final class StatusCounts {
  private final long[] rows = new long[MatchStatus.values().length];

  @SuppressWarnings("EnumOrdinal") // It is called for each row.
  public void add(MatchStatus status) {
    rows[status.ordinal()]++;
  }

  /** The counts that are not zero. */
  public Map<MatchStatus, Long> toMap() {
    Map<MatchStatus, Long> counts = new EnumMap<>(MatchStatus.class);
    for (int i = 0; i < rows.length; i++) {
      if (rows[i] > 0) {
        counts.put(MatchStatus.values()[i], rows[i]);
      }
    }
    return counts;
  }
}
