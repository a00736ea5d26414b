package org.rollingmatch.h2.match;

import org.rollingmatch.core.row.ColumnSource;

/** A table held in columns, which a match can read without a query. */
public interface ColumnarTable {
  int rows();

  /** One column's {@link org.h2.value.Value}s in stored order. */
  ColumnSource column(int column);
}
