/**
 * Lets a statement on an embedded H2 read a match as tables, which are never stored.
 *
 * <pre>
 * StatementMatches --> a VirtualMatch for each match --> a MatchTable for each alias
 * H2 asks a MatchIndex for rows --> the match runs, once --> LazyRows over its result
 * </pre>
 */
@NullMarked
package org.rollingmatch.h2.table;

import org.jspecify.annotations.NullMarked;
