package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.BlockContext;
import org.rollingmatch.jdbc.bind.Ctes;
import org.rollingmatch.jdbc.bind.DatabaseErrors;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.MatchTarget;
import org.rollingmatch.jdbc.syntax.EmptyQuery;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.MatchWords;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;
import org.rollingmatch.jdbc.syntax.SizeLimits;

/**
 * A statement that has at least one match. It is parsed once by {@link #find}, and can then be
 * rewritten for a database any number of times.
 */
public final class ParsedStatement {

  /** The first words of statements that run their queries now, rather than store them. */
  private static final Set<String> RUN_AT_ONCE =
      ExpressionScanner.words(
          "( SELECT WITH VALUES TABLE INSERT UPDATE DELETE MERGE CALL SET DECLARE");

  private static final List<List<String>> PREFIXES =
      Stream.of(
              "EXPLAIN PLAN FOR",
              "EXPLAIN ANALYZE",
              "EXPLAIN ANALYSE",
              "EXPLAIN ( ANALYZE )",
              "EXPLAIN")
          .map(words -> List.of(words.split(" ")))
          .toList();

  private static final Set<String> TABLE_KINDS =
      ExpressionScanner.words("OR REPLACE CACHED MEMORY LOCAL GLOBAL TEMP TEMPORARY UNLOGGED");

  /**
   * The statement as its database can run it.
   *
   * @param sql with parameters written {@code ?1}, {@code ?2}; those of the clause alone are gone
   * @param plans one for each match
   */
  public record Rewritten(String sql, List<Plan> plans) {}

  /** The planner's choice for a match, as EXPLAIN shows it. */
  public record Plan(SqlMatch match, String text) {}

  /** What is asked of the statement. */
  public enum Mode {
    RUN,
    /** To give its plans, without running. */
    EXPLAIN,
    /** To run, and give its plans with the work that each match did. */
    ANALYZE
  }

  private final TokenList text;
  private final QueryBlocks blocks;
  private final List<QueryBlock> blocksWithMatch;

  /** Without a leading EXPLAIN and trailing semicolons. */
  private final TokenRange statement;

  private final Mode mode;

  private ParsedStatement(TokenList text, QueryBlocks blocks, List<QueryBlock> blocksWithMatch) {
    this.text = text;
    this.blocks = blocks;
    this.blocksWithMatch = blocksWithMatch;
    int end = text.size();
    while (text.is(end - 1, ";")) {
      end--;
    }
    List<String> prefix =
        PREFIXES.stream()
            .filter(words -> text.is(0, words.toArray(String[]::new)))
            .findFirst()
            .orElse(List.of());
    int start = prefix.size();
    this.mode =
        prefix.isEmpty()
            ? Mode.RUN
            : prefix.stream().anyMatch(word -> word.startsWith("ANALY"))
                ? Mode.ANALYZE
                : Mode.EXPLAIN;
    this.statement = new TokenRange(start, end);
    check();
  }

  /** A quick test that most statements fail: whether {@link #find} is worth calling. */
  public static boolean mayHaveMatch(String sql) {
    for (int i = 0; i < sql.length(); i++) {
      int c = sql.charAt(i) | ' '; // Lower case, for an ASCII letter.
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
  public static Optional<ParsedStatement> find(String sql, SqlDialect dialect) {
    TokenList text = new TokenList(sql, dialect);
    MatchWords.checkStrings(text);
    if (IntStream.range(0, text.size()).noneMatch(i -> MatchWords.mayBeginMatch(text, i))) {
      return Optional.empty();
    }
    SizeLimits.check(text);
    QueryBlocks blocks = new QueryBlocks(text);
    List<QueryBlock> blocksWithMatch =
        blocks.all().stream().filter(block -> !block.matches().isEmpty()).toList();
    List<TokenRange> found =
        blocksWithMatch.stream()
            .flatMap(block -> block.matches().stream())
            .map(match -> new TokenRange(match.clause().start(), match.master().range().from()))
            .toList();
    OptionalInt stray =
        MatchWords.matches(text)
            .filter(i -> found.stream().noneMatch(words -> words.contains(i)))
            .findFirst();
    if (stray.isPresent()) {
      throw text.at(
          stray.getAsInt(),
          UNSUPPORTED.error(
              "The driver cannot tell what the left side of this match is. Put the match in a query"
                  + " of its own, (SELECT ... FROM left %s master ...), with each side a table or a"
                  + " subquery.",
              text.is(stray.getAsInt(), "ASOF") ? "ASOF JOIN" : "ROLLING MATCH"));
    }
    return blocksWithMatch.isEmpty()
        ? Optional.empty()
        : Optional.of(new ParsedStatement(text, blocks, blocksWithMatch));
  }

  /** Refuses the kinds of statement that cannot hold a match. */
  private void check() {
    OptionalInt semicolon = statement.tokens().filter(i -> text.is(i, ";")).findFirst();
    if (semicolon.isPresent()) {
      throw text.at(
          semicolon.getAsInt(),
          UNSUPPORTED.error("A statement with a match must be sent by itself. Run one at a time."));
    } else if (statement.from() > 0 && hasExplainOptions()) {
      throw text.at(
          1,
          UNSUPPORTED.error(
              "With a match, EXPLAIN takes no option but ANALYZE. Use plain EXPLAIN, or EXPLAIN"
                  + " ANALYZE."));
    } else if (text.is(0, "COPY")) {
      throw text.at(
          0,
          UNSUPPORTED.error(
              "COPY takes no parameters, so it cannot be given a match's rows. Run the SELECT by"
                  + " itself; or put its rows in a table with CREATE TEMPORARY TABLE ... AS SELECT,"
                  + " and COPY that."));
    } else if (!text.get(statement.from()).in(RUN_AT_ONCE) && !createsTableFromMatch()) {
      throw text.at(
          statement.from(),
          UNSUPPORTED.error(
              "The database cannot store a match in a view or other definition, because only the"
                  + " driver can run it. Use CREATE TABLE ... AS SELECT; or, on H2, a view over the"
                  + " function ROLLING_MATCH."));
    }
  }

  private boolean hasExplainOptions() {
    int first = statement.from();
    return text.is(first, "VERBOSE") || (text.is(first, "(") && !text.opensQuery(first));
  }

  private boolean createsTableFromMatch() {
    int i = statement.from() + 1;
    while (text.get(i).in(TABLE_KINDS)) {
      i++;
    }
    boolean table = text.is(statement.from(), "CREATE") && text.is(i, "TABLE");
    int as = text.first(new TokenRange(i, text.size()), token -> text.is(token, "AS"));
    return table && blocksWithMatch.stream().allMatch(block -> block.range().from() > as);
  }

  public String sql() {
    return text.sql();
  }

  /** The tokens of what is run, which a leading EXPLAIN is no part of. */
  public List<Token> tokens() {
    return statement.tokens().mapToObj(text::get).toList();
  }

  public int parameterCount() {
    return text.parameterCount();
  }

  public Mode mode() {
    return mode;
  }

  /**
   * Whether the statement does the same whatever rows its matches give, as with {@code LIMIT 0}.
   */
  public boolean needsNoRow() {
    return new EmptyQuery(text).needsNoRow();
  }

  /** Tells whether a variable of an H2 session was never set. */
  public interface Variables {
    boolean isUnset(String name) throws SQLException;
  }

  /** Refuses a variable in a clause that was never set. H2 reads it as NULL, which is no limit. */
  public void checkVariables(Variables variables) throws SQLException {
    for (QueryBlock block :
        text.dialect().has(Ability.VARIABLES) ? blocksWithMatch : List.<QueryBlock>of()) {
      for (FromItem.Match match : block.matches()) {
        for (int i = match.master().range().to(); i < match.range().to(); i++) {
          if (text.is(i, "@") && text.get(i + 1).isName() && variables.isUnset(text.name(i + 1))) {
            throw text.at(
                i,
                UNKNOWN_COLUMN.error(
                    "The variable @%1$s was never set. Check its name, or run SET @%1$s = ..."
                        + " first.",
                    text.get(i + 1).text()));
          }
        }
      }
    }
  }

  /** Has the target prepare each match, and puts its stand-in in its place. */
  public Rewritten rewrite(MatchTarget target) throws SQLException {
    Edits edits = new Edits(text);
    if (text.dialect().has(Ability.NEEDS_DETOURS) && !target.addsDetours()) {
      new ViewFences(text, edits, blocks, target).add();
      H2Detours.add(text, edits);
    }
    Ctes ctes = new Ctes(text, edits, blocks, target);
    List<Plan> plans = new ArrayList<>();
    ctes.checkNotHidden();
    for (QueryBlock block : blocks.all()) {
      Function<TokenRange, Optional<String>> labels = item -> Optional.empty();
      if (!block.matches().isEmpty()) {
        BlockContext context = BlockContext.of(text, edits, target, blocks, ctes, block);
        plans.addAll(new BlockRewriter(context).rewrite());
        labels = context.lookup()::label;
      }
      new SelectList(text, edits, block).label(labels);
    }
    ctes.checkComputedOnce(statement);
    return new Rewritten(edits.render(statement), plans);
  }

  /**
   * A database's error about the rewritten SQL, in terms of the user's own. Its cause is the
   * original, and it has a place if that can be told.
   */
  public MatchException errorOf(SQLException e) {
    return DatabaseErrors.located(e, text);
  }
}
