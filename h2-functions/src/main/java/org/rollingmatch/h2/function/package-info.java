/**
 * The table function ROLLING_MATCH.
 *
 * <pre>
 * H2's call --> MatchFunction --> CallSite finds its schema --> FunctionCall checks its arguments
 *                                                          --> H2Match --> FunctionRows
 * </pre>
 */
@NullMarked
package org.rollingmatch.h2.function;

import org.jspecify.annotations.NullMarked;
