package org.rollingmatch.core.row;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of one input, in stored order. Whoever makes a source closes what is behind it. */
@FunctionalInterface
public interface RowSource {
  /** Sets every cell of {@code row} to the next row's, or returns false at the end. */
  boolean next(@Nullable Object[] row);

  /**
   * An input that is held in columns, one for each cell of a row. They stay readable while its
   * match's result is open.
   */
  record Columns(int rows, List<ColumnSource> cells) {
    /** The same rows, one at a time. */
    public RowSource byRow() {
      int[] next = {0};
      return row -> {
        if (next[0] == rows) {
          return false;
        }
        Arrays.setAll(row, cell -> cells.get(cell).get(next[0]));
        next[0]++;
        return true;
      };
    }
  }

  /** The same rows by column, if they are at hand. Reading those does not move this source. */
  default Optional<Columns> columns() {
    return Optional.empty();
  }

  /** About how many rows there are, or 0 if unknown. It only saves copying. */
  default long expectedRows() {
    return 0;
  }
}
