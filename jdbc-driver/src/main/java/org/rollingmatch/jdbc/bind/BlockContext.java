package org.rollingmatch.jdbc.bind;

import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * What the steps of rewriting one query block share.
 *
 * @param text the whole statement, not just the block
 * @param edits the changes to the whole statement so far
 */
public record BlockContext(
    TokenList text,
    Edits edits,
    MatchTarget target,
    Ctes ctes,
    QueryBlock block,
    NameLookup lookup,
    NameScanner scanner) {
  public static BlockContext of(
      TokenList text,
      Edits edits,
      MatchTarget target,
      QueryBlocks blocks,
      Ctes ctes,
      QueryBlock block) {
    NameLookup lookup = new NameLookup(text, edits, target, ctes, block);
    return new BlockContext(
        text, edits, target, ctes, block, lookup, new NameScanner(text, blocks, lookup));
  }
}
