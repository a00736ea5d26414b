package org.rollingmatch.h2.lookup;

import java.util.function.IntFunction;
import org.h2.value.TypeInfo;
import org.h2.value.Value;

/** Rows that can be read in any order, by their numbers from 0. */
public interface NumberedRows {
  long count();

  TypeInfo type(int column);

  /** Gives a column's value for a row's number. The rows are asked for in order, or nearly. */
  IntFunction<Value> column(int column);
}
