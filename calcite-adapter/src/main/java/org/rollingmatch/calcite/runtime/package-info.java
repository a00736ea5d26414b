/**
 * Runs the core's operator for the code that Calcite generates.
 *
 * <pre>
 * two Enumerables --> MatchRunner --> MatchOperator --> one Enumerable
 *                                          `--> MatchWarnings --> Statement.getWarnings()
 * </pre>
 *
 * <p>{@link CalciteCells} tells the operator how to compare, pack and spill Calcite's values.
 * {@link ExplainAnalyze} reports on the runs. Nothing here knows the planner's nodes.
 */
@NullMarked
package org.rollingmatch.calcite.runtime;

import org.jspecify.annotations.NullMarked;
