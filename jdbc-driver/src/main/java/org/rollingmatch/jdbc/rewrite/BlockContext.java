package org.rollingmatch.jdbc.rewrite;

/** What the steps of rewriting one query block share. */
record BlockContext(
    SqlText text, Edits edits, Host host, Ctes ctes, Block block, Probes probes, Names names) {
  static BlockContext of(
      SqlText text, Edits edits, Host host, Outline outline, Ctes ctes, Block block) {
    Probes probes = new Probes(text, edits, host, ctes, block);
    return new BlockContext(
        text, edits, host, ctes, block, probes, new Names(text, outline, probes));
  }
}
