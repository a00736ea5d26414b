package org.rollingmatch.h2.match;

import java.util.function.DoubleSupplier;

/** A table that holds the output of an earlier match. */
public interface MatchOutput {
  /** Tells about how many rows it has, in one step however long the chain before it is. */
  DoubleSupplier rowEstimate();
}
