/**
 * Finds the matches in a statement and rewrites it for the database that will run the rest.
 *
 * <pre>
 * text --> SqlText --> Outline: query blocks, FROM items, clauses       (MatchText.find)
 *      --> for each block, innermost first: BlockRewriter
 *            each match: MatchBinder --> SqlMatch --> Host.serve --> text in its place
 * </pre>
 *
 * <p>Expressions are never parsed, only delimited: they keep the user's text, and the database says
 * which side each belongs to by preparing it.
 */
@NullMarked
package org.rollingmatch.jdbc.rewrite;

import org.jspecify.annotations.NullMarked;
