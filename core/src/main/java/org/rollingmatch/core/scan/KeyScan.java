package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;

/** Matches the left rows of one key after another. */
interface KeyScan {
  /** Begins a key. Its master rows, at least one, ascend by roll value and then stored order. */
  void start(RowStream master);

  /** Matches the key's next left row. Left values never descend within a key. */
  Outcome match(LeftBounds bounds);

  /** Under TAKE alone, the next row of the left row that has just matched; null after its last. */
  default @Nullable Outcome nextTaken() {
    return null;
  }

  /** A measure of the left row that has just matched. */
  default @Nullable Object measure(int measure) {
    throw new IllegalStateException("the match has no measures");
  }

  /**
   * The choice among duplicates that the left row which has just matched depends on, if there is
   * one.
   */
  default @Nullable Outcome contest(Outcome outcome) {
    return outcome.duplicates() > 0 ? outcome : null;
  }

  /** How many duplicates lost to a winner of this key, where {@link #match} may stop counting. */
  default long allDuplicates(Row left, Outcome outcome) {
    return outcome.duplicates();
  }

  default void close() {}
}
