/**
 * Runs a match. Every front end enters through {@link
 * org.rollingmatch.core.operator.MatchOperator}.
 *
 * <pre>
 * plan + inputs --+--fit the budget--> columnar --> MemoryResult ---------------+--> MatchResult
 *                 +--fit in parts----> columnar for each --> PartedResult ------+
 *                 '--do not----------> SpilledMatch: sort on disk, general scan '
 * </pre>
 *
 * <p>A result in memory holds a winner for each left row, or for TAKE alone the means to find its
 * rows again, so that it need not hold them.
 */
@NullMarked
package org.rollingmatch.core.operator;

import org.jspecify.annotations.NullMarked;
