package org.rollingmatch.h2.match;

import java.util.List;
import java.util.function.DoubleSupplier;
import org.h2.table.Table;

/** A table that holds the output of an earlier match. */
public interface MatchOutput extends ColumnarTable {

  /** Whether these are the tables of its match's stand-in, and no others. */
  boolean isAllOf(List<Table> tables);

  /** Whether its rows can be read by column at a fair cost. Asking runs the match. */
  boolean hasColumns();

  /** Tells about how many rows it has, in one step however long the chain before it is. */
  DoubleSupplier rowEstimate();
}
