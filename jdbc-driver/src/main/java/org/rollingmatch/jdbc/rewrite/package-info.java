/**
 * Rewrites a statement with matches into one that its database can run.
 *
 * <pre>
 * ParsedStatement.find:     SQL --> TokenList --> QueryBlocks                   (jdbc.syntax)
 * ParsedStatement.rewrite:  for each query block, innermost first, BlockRewriter:
 *     each match --> SqlMatch --> MatchTarget --> its stand-in                  (jdbc.bind)
 *     then CommonColumns, GroupBy and SelectList mend what the stand-ins would change
 * </pre>
 *
 * <p>All other text stays as the user wrote it, but for the {@code H2Detours}. Words that begin a
 * match and are not found in a FROM clause are refused, since the database might take them for an
 * alias and run a plain join.
 */
@NullMarked
package org.rollingmatch.jdbc.rewrite;

import org.jspecify.annotations.NullMarked;
