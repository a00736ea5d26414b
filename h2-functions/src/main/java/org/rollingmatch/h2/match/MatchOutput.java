package org.rollingmatch.h2.match;

import java.util.function.DoubleSupplier;

/** A table that holds the output of an earlier match. */
public interface MatchOutput extends ColumnarTable {
  /** Whether a FROM clause is the stand-in of its match, and nothing else. */
  boolean isAllOf(String from);

  /** Whether its rows can be read by column at a fair cost. Asking runs the match. */
  boolean hasColumns();

  /** Tells about how many rows it has, in one step however long the chain before it is. */
  DoubleSupplier rowEstimate();
}
