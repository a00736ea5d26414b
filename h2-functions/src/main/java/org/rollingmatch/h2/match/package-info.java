/**
 * Runs one match in an H2 session, for the function and the clause alike.
 *
 * <pre>
 * SqlMatch --> an InputQuery for each side --H2Terms--> the operator's plan
 *              left rows + master rows, scanned or found by IndexProbes --> MatchResult
 * </pre>
 */
@NullMarked
package org.rollingmatch.h2.match;

import org.jspecify.annotations.NullMarked;
