package org.rollingmatch.h2.match;

import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A table held in columns, which a match can read without a query. */
public interface ColumnarTable {
  int rows();

  /**
   * One column's {@link org.h2.value.Value}s by position in stored order, with null for NULL. The
   * function may be used on another thread.
   */
  IntFunction<@Nullable Object> column(int column);
}
