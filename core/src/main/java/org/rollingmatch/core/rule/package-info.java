/**
 * The rules of the clause that every scan asks, so that each has one meaning.
 *
 * <pre>
 * the neighbours of a left value --NeighbourRules--> the candidates, and the closer of two
 * duplicates at one roll value   --KeepOrder-------> the winner
 * what the user should be told   --Reports---------> warnings and errors
 * </pre>
 *
 * <p>The <em>neighbours</em> of a left value are the master rows at that value, and at the closest
 * value below and above it.
 */
@NullMarked
package org.rollingmatch.core.rule;

import org.jspecify.annotations.NullMarked;
