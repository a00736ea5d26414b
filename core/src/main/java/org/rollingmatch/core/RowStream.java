package org.rollingmatch.core;

import org.jspecify.annotations.Nullable;

/** Rows, read once. */
interface RowStream {
  /** The next row, or null from the end on. */
  @Nullable Row next();
}
