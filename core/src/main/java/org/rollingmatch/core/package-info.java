/**
 * The rolling match operator, free of any SQL engine.
 *
 * <p>A front end describes a match as a {@link org.rollingmatch.core.MatchPlan} and hands its rows
 * to a {@link org.rollingmatch.core.MatchOperator}.
 */
@NullMarked
package org.rollingmatch.core;

import org.jspecify.annotations.NullMarked;
