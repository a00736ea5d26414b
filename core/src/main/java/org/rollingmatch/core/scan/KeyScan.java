package org.rollingmatch.core.scan;

import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;

/** Matches the left rows of one key after another. */
interface KeyScan {
  /** Begins a key. Its master rows, at least one, ascend by roll value and then stored order. */
  void start(RowStream master);

  /** Matches the key's next left row. Left values never descend within a key. */
  Outcome match(LeftBounds bounds);

  /** How many duplicates lost to a winner of this key, where {@link #match} may stop counting. */
  default long allDuplicates(Row left, Outcome outcome) {
    return outcome.duplicates();
  }

  default void close() {}
}
