/**
 * Finds the structure of a statement in its tokens, without asking the database anything.
 *
 * <pre>
 * TokenList --> MatchWords: is there a match? --> SizeLimits
 *           --> QueryBlocks: each QueryBlock and Cte
 *                 FromParser: its FromItems
 *                   ClauseReader: the ClauseTokens of each match
 * </pre>
 *
 * <p>A <i>query block</i> is one SELECT, UPDATE, DELETE or MERGE with its FROM clause. Expressions
 * are never parsed, since they are in the database's dialect. {@link ExpressionScanner} only finds
 * where they end, and {@link Conditions} cuts them at AND and at a comparison. A part of the
 * statement is a range of tokens, so every error can point at the user's own text.
 */
@NullMarked
package org.rollingmatch.jdbc.syntax;

import org.jspecify.annotations.NullMarked;
