package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect;

/** A statement that has at least one match. */
public final class MatchText {
  private static final Set<String> RUN_AT_ONCE =
      Expressions.words("( SELECT WITH VALUES TABLE INSERT UPDATE DELETE MERGE CALL SET");
  private static final Set<String> TABLE_KINDS =
      Expressions.words("OR REPLACE CACHED MEMORY LOCAL GLOBAL TEMP TEMPORARY UNLOGGED");

  /**
   * The statement as its database can run it.
   *
   * @param sql with parameters written {@code ?1}, {@code ?2}; those of the clause alone are gone
   * @param plan for EXPLAIN, the plans of the matches; the SQL is then not to be run
   */
  public record Rewritten(String sql, Optional<String> plan) {}

  private final SqlText text;
  private final Outline outline;
  private final List<Block> blocks;
  private final Range statement;

  private MatchText(SqlText text, Outline outline, List<Block> blocks) {
    this.text = text;
    this.outline = outline;
    this.blocks = blocks;
    int end = text.size();
    while (text.is(end - 1, ";")) {
      end--;
    }
    int start = text.is(0, "EXPLAIN", "PLAN", "FOR") ? 3 : text.is(0, "EXPLAIN") ? 1 : 0;
    this.statement = new Range(start, end);
    check();
  }

  /** A quick test that most statements fail: whether {@link #find} is worth calling. */
  public static boolean mayHaveMatch(String sql) {
    for (int i = 0; i < sql.length(); i++) {
      int c = sql.charAt(i) | ' ';
      if ((c == 'r' && sql.regionMatches(true, i, "rolling", 0, 7))
          || (c == 'a' && sql.regionMatches(true, i, "asof", 0, 4))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Reads a statement. Empty means that it has no match, and is the database's own.
   *
   * @throws MatchException if it has one that is malformed, or stands where none can
   */
  public static Optional<MatchText> find(String sql, SqlDialect dialect) {
    SqlText text = new SqlText(sql, dialect);
    if (IntStream.range(0, text.size()).noneMatch(i -> FromParser.mayBeginMatch(text, i))) {
      return Optional.empty();
    }
    SizeLimits.check(text);
    Outline outline = new Outline(text);
    List<Block> blocks =
        outline.blocks().stream().filter(b -> !b.find(FromItem.Match.class).isEmpty()).toList();
    return blocks.isEmpty() ? Optional.empty() : Optional.of(new MatchText(text, outline, blocks));
  }

  private void check() {
    OptionalInt semicolon = statement.tokens().filter(i -> text.is(i, ";")).findFirst();
    if (semicolon.isPresent()) {
      throw text.at(
          semicolon.getAsInt(),
          UNSUPPORTED.error("A statement with a match must be sent by itself. Run one at a time."));
    } else if (statement.from() > 0 && text.is(1, "ANALYZE")) {
      throw text.at(1, UNSUPPORTED.error("A match has no EXPLAIN ANALYZE. Use plain EXPLAIN."));
    } else if (!text.get(statement.from()).in(RUN_AT_ONCE) && !createsTableFromMatch()) {
      throw text.at(
          statement.from(),
          UNSUPPORTED.error(
              "The database cannot store a match in a view or other definition, because only the"
                  + " driver can run it. Use CREATE TABLE ... AS SELECT; or, on H2, a view over the"
                  + " function ROLLING_MATCH."));
    }
  }

  private boolean createsTableFromMatch() {
    int i = statement.from() + 1;
    while (text.get(i).in(TABLE_KINDS)) {
      i++;
    }
    boolean table = text.is(statement.from(), "CREATE") && text.is(i, "TABLE");
    while (i < text.size() && !text.is(i, "AS")) {
      i = text.after(i);
    }
    int as = i;
    return table && blocks.stream().allMatch(block -> block.range().from() > as);
  }

  public String sql() {
    return text.sql();
  }

  public int parameterCount() {
    return text.parameterCount();
  }

  /** Has the host serve each match, and puts what it gives in the match's place. */
  public Rewritten rewrite(Host host) throws SQLException {
    Edits edits = new Edits(text);
    List<String> plans = new ArrayList<>();
    refuseHiddenCtes(host);
    for (Block block : outline.blocks()) {
      if (!block.find(FromItem.Match.class).isEmpty()) {
        plans.addAll(new BlockRewriter(text, edits, host, outline, block).rewrite());
      }
      new SelectList(text, edits, block.items()).label();
    }
    return new Rewritten(
        edits.render(statement),
        Optional.of(String.join("\n", plans)).filter(plan -> statement.from() > 0));
  }

  /** H2 silently reads a table in place of a CTE of the same name. */
  private void refuseHiddenCtes(Host host) throws SQLException {
    for (Block.Cte cte : text.dialect().isH2() ? outline.ctes() : List.<Block.Cte>of()) {
      String name = text.get(cte.range().from()).text();
      String marker = InternalNames.from("");
      String query =
          "WITH "
              + name
              + " AS (SELECT NULL AS "
              + SqlDialect.quote(marker)
              + ") SELECT * FROM "
              + name;
      if (!host.columnNames(query).equals(List.of(marker))) {
        throw text.at(
            cte.range().from(),
            AMBIGUOUS_NAME.error(
                "WITH %s has the name of a table, and H2 would read the table instead. Rename the"
                    + " CTE.",
                name));
      }
    }
  }

  /** The message of a database's error about the rewritten SQL, in terms of the user's own. */
  public String messageOf(SQLException e) {
    return DatabaseErrors.located(e, text);
  }
}
