package org.rollingmatch.calcite.rel;

import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.type.RelDataType;
import org.rollingmatch.core.MatchOptions;

/**
 * Everything that a match says besides its options: keys, roll values, limits and conditions, in
 * the form that its executor needs.
 */
public interface MatchTerms {
  /** Writes every term. The planner takes two matches that print alike for the same match. */
  void explain(RelWriter writer);

  /** The columns that the match gives. */
  RelDataType rowType(MatchOptions options, RelNode left, RelNode master);
}
