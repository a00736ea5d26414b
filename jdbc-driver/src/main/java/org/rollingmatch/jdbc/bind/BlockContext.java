package org.rollingmatch.jdbc.bind;

import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/** What the steps of rewriting one query block share. */
public record BlockContext(
    TokenList text,
    Edits edits,
    MatchTarget host,
    Ctes ctes,
    QueryBlock block,
    NameLookup probes,
    NameScanner names) {
  public static BlockContext of(
      TokenList text,
      Edits edits,
      MatchTarget host,
      QueryBlocks outline,
      Ctes ctes,
      QueryBlock block) {
    NameLookup probes = new NameLookup(text, edits, host, ctes, block);
    return new BlockContext(
        text, edits, host, ctes, block, probes, new NameScanner(text, outline, probes));
  }
}
