/**
 * Tests that a match is a join: whatever stands around it, a statement gives what it would give
 * with a plain join on the winner in the match's place.
 *
 * <pre>
 * seed --> Tables
 * seed --> Statements --> Queries --> FromItems --> Matches    written twice: as a match, as a join
 *                            '------> Conditions
 * JoinCheck runs both on one Target, and compares
 * </pre>
 *
 * <p>Keys and roll values come from small ranges. So the join needs no as-of logic: {@link Rule}
 * lists the winner for each possible left row.
 */
@NullMarked
package org.rollingmatch.testkit.around;

import org.jspecify.annotations.NullMarked;
