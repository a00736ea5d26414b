/**
 * What one match is to do, checked before any row is read.
 *
 * <pre>
 * options + cell types + which cells are keys, roll values and limits --> MatchPlan
 * MatchPlan --> RollDomain (the scale of distances), SideLimit (how far each side reaches)
 *           --> OutputRows, Contributors (the properties that fast paths and pushdowns ask)
 * </pre>
 */
@NullMarked
package org.rollingmatch.core.plan;

import org.jspecify.annotations.NullMarked;
