package org.rollingmatch.core.row;

import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The rows of one input, in stored order. Whoever makes a source closes what is behind it. */
@FunctionalInterface
public interface RowSource {
  /** Sets every cell of {@code row} to the next row's, or returns false at the end. */
  boolean next(@Nullable Object[] row);

  /**
   * An input that is held in columns.
   *
   * @param cells for each cell of a row, its value at a position. Each is read by one thread
   */
  record Columns(int rows, List<IntFunction<@Nullable Object>> cells) {}

  /** The same rows by column, if they are at hand. Reading those does not move this source. */
  default Optional<Columns> columns() {
    return Optional.empty();
  }

  /** About how many rows there are, or 0 if unknown. It only saves copying. */
  default long expectedRows() {
    return 0;
  }
}
