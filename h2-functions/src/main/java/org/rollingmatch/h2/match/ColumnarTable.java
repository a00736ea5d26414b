package org.rollingmatch.h2.match;

import org.rollingmatch.core.row.ColumnSource;

/** A table held in columns, which a match can read without a query. */
public interface ColumnarTable {
  int rows();

  /**
   * Whether a query that reads only its first rows would load much less than {@link #column} does.
   */
  default boolean loadsInParts() {
    return false;
  }

  /** One column's {@link org.h2.value.Value}s in stored order. */
  ColumnSource column(int column);
}
