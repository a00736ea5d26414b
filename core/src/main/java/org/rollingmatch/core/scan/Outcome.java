package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.rule.KeepOrder;

/**
 * What a left row gets; or, while duplicates are being read, the best of them so far.
 *
 * @param tied whether KEEP BY leaves the winner level with another duplicate
 */
record Outcome(MatchStatus status, @Nullable Row winner, long duplicates, boolean tied) {
  static Outcome miss(MatchStatus status) {
    return new Outcome(status, null, 0, false);
  }

  static Outcome of(Row winner) {
    return new Outcome(MatchStatus.MATCHED, winner, 0, false);
  }

  /** The winner of a match. */
  Row row() {
    return requireNonNull(winner);
  }

  /** The outcome once a duplicate that is stored later has joined. */
  Outcome with(Row later, KeepOrder order) {
    int comparison = order.compare(later, row());
    boolean displaces = order.displaces(comparison);
    return new Outcome(
        status,
        displaces ? later : winner,
        duplicates + 1,
        comparison == 0 || (tied && !displaces));
  }
}
