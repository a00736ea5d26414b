package org.rollingmatch.h2.match;

/** A table that holds the output of an earlier match. */
public interface MatchOutput {
  /** About how many rows it has. */
  double estimatedRows();
}
