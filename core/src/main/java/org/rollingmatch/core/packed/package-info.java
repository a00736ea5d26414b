/**
 * Turns what a match compares into longs, for the fast paths.
 *
 * <pre>
 * keys ---------&gt; KeyCodes (LongDictionary, ManyKeys)
 * roll values --&gt; PackedRolls (Ranks)
 * limits -------&gt; PackedReach --&gt; WindowBounds
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.packed;

import org.jspecify.annotations.NullMarked;
