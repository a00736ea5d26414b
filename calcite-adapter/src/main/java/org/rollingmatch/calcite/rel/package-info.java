/**
 * The match as a node of relational algebra, and the planner rules that move and implement it.
 *
 * <pre>
 * LogicalRollingMatch --FilterIntoMatchRule--> LogicalRollingMatch
 *                     --MergeScanMatchRule---> EnumerableMergeScanMatch --> MatchRunner
 *                                          `-> MergeScanMatch, for calcite.host
 * </pre>
 *
 * <p>A node holds the clause's options and its {@link MatchTerms}: keys, roll values, limits and so
 * on. Where Calcite runs the match, these are a {@link MatchCondition}, which names columns of the
 * two inputs.
 */
@NullMarked
package org.rollingmatch.calcite.rel;

import org.jspecify.annotations.NullMarked;
