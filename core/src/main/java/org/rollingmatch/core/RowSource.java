package org.rollingmatch.core;

import org.jspecify.annotations.Nullable;

/** The rows of one input, in stored order. Whoever makes a source closes what is behind it. */
@FunctionalInterface
public interface RowSource {
  /** Sets every cell of {@code row} to the next row's, or returns false at the end. */
  boolean next(@Nullable Object[] row);

  /** About how many rows there are, or 0 if unknown. It only saves copying. */
  default long expectedRows() {
    return 0;
  }
}
