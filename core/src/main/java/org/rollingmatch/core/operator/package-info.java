/**
 * Runs a match. Every front end enters through {@link
 * org.rollingmatch.core.operator.MatchOperator}.
 *
 * <pre>
 * plan + rows --fit the budget--> columnar ---------------------> MemoryResult --+--> MatchResult
 *             '--too large------> SpilledMatch: sort on disk, general scan ------'
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.operator;

import org.jspecify.annotations.NullMarked;
