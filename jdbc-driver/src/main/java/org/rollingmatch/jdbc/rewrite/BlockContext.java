package org.rollingmatch.jdbc.rewrite;

import org.rollingmatch.core.sql.TokenList;

/** What the steps of rewriting one query block share. */
record BlockContext(
    TokenList text, Edits edits, Host host, Ctes ctes, Block block, Probes probes, Names names) {
  static BlockContext of(
      TokenList text, Edits edits, Host host, Outline outline, Ctes ctes, Block block) {
    Probes probes = new Probes(text, edits, host, ctes, block);
    return new BlockContext(
        text, edits, host, ctes, block, probes, new Names(text, outline, probes));
  }
}
