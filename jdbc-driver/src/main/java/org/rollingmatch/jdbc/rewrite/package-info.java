/**
 * Finds the matches in a statement and rewrites it for the database that will run the rest.
 *
 * <pre>
 * text --> SqlText --> Outline: query blocks, FROM items, clauses       (MatchText.find)
 *      --> for each block, innermost first: BlockRewriter
 *            each match: MatchBinder --> SqlMatch --> Host.serve --> text in its place
 * </pre>
 *
 * <p>Expressions are never parsed, only delimited: they keep the user's text. The names in each are
 * resolved against the columns of both inputs, which tells its side. Words that begin a match and
 * are not found in a FROM clause are refused.
 */
@NullMarked
package org.rollingmatch.jdbc.rewrite;

import org.jspecify.annotations.NullMarked;
