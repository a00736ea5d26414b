package org.rollingmatch.core.row;

import org.jspecify.annotations.Nullable;

/** Rows, read once. */
public interface RowStream {
  /** The next row, or null from the end on. */
  @Nullable Row next();
}
