package org.rollingmatch.h2.lookup;

import java.util.function.IntFunction;
import org.h2.result.SearchRow;

/** A table's rows, which can be read in any order by their numbers from 0. */
public interface NumberedTable {
  long count();

  /** Gives a row, which is valid until the next is asked for. */
  IntFunction<SearchRow> reader();
}
