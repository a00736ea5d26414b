package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.plan.OutputRows;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;

/**
 * The terms of a block's WHERE that can be applied as a match's left input is read.
 *
 * <p>Each left row is matched by itself, so leaving out one that WHERE will drop changes no other.
 * Only plain tests of columns qualify: a function could fail on a row that it would never have met,
 * or differ between calls. WHERE stays as it is.
 */
public final class EarlyFilters {
  private static final Set<String> TESTS =
      ExpressionScanner.words(
          "= <> != < <= > >= ( ) , AND OR NOT IS NULL IN BETWEEN LIKE TRUE FALSE");
  private static final Set<String> LITERAL_TYPES = Set.of("DATE", "TIME", "TIMESTAMP");

  /** A term may be sent several times in one query, and a server takes only so many. */
  private static final int MOST_PARAMETERS = 5_000;

  private final TokenList text;
  private final Edits edits;
  private final Relation left;
  private final List<TokenRange> terms = new ArrayList<>();

  public EarlyFilters(TokenList text, Edits edits, Relation left, Optional<TokenRange> where)
      throws SQLException {
    this.text = text;
    this.edits = edits;
    this.left = left;
    long parameters = 0;
    for (TokenRange term : where.map(range -> Conditions.terms(text, range)).orElse(List.of())) {
      parameters += term.tokens().filter(i -> text.get(i).kind() == Token.Kind.PARAMETER).count();
      if (parameters <= MOST_PARAMETERS && Shortcut.LEFT_FILTERS.isOn() && isPlain(term)) {
        terms.add(term);
      }
    }
  }

  /**
   * Whether a match gives the same rows if the left rows that WHERE will drop, and the master rows
   * that only they could match, are never read.
   */
  public static boolean suit(MatchOptions options) {
    return switch (OutputRows.of(options)) {
      case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> true;
      case ALSO_UNUSED_ROWS -> false;
    };
  }

  /** Whether a term has only left columns, constants and the words of {@link #TESTS}. */
  private boolean isPlain(TokenRange term) throws SQLException {
    for (int i = term.from(); i < term.to(); i++) {
      if (!isConstant(i) && !text.get(i).in(TESTS)) {
        TokenRange name = new TokenRange(i, text.is(i + 1, ".") ? i + 3 : i + 1);
        if (text.get(name.to()).in(Set.of("(", ".")) || left.column(text, name).isEmpty()) {
          return false;
        }
        i = name.to() - 1;
      }
    }
    return true;
  }

  private boolean isConstant(int token) {
    Token.Kind next = text.get(token + 1).kind();
    return switch (text.get(token).kind()) {
      case STRING, NUMBER, PARAMETER -> true;
      case WORD -> text.get(token).in(LITERAL_TYPES) && next == Token.Kind.STRING;
      default ->
          text.is(token, "-")
              && next == Token.Kind.NUMBER
              && text.get(token - 1).in(TESTS)
              && !text.is(token - 1, ")");
    };
  }

  /** The terms as SQL. */
  List<String> conditions() {
    return terms.stream().map(edits::render).toList();
  }

  /** The terms in the user's words, for the plan. */
  public List<String> described() {
    return terms.stream().map(term -> "left filter " + text.quote(term)).toList();
  }

  /** The tests of the form {@code = constant} or {@code IN (constants)} on one column. */
  List<SqlMatch.KeyTest> testsOf(FromTable.Column column) throws SQLException {
    List<SqlMatch.KeyTest> tests = new ArrayList<>();
    for (TokenRange term : Shortcut.KEY_FILTERS.isOn() ? terms : List.<TokenRange>of()) {
      int test = term.from() + (text.is(term.from() + 1, ".") ? 3 : 1);
      boolean constants =
          (text.is(test, "=") || text.is(test, "IN"))
              && new TokenRange(test + 1, term.to())
                  .tokens()
                  .allMatch(i -> isConstant(i) || text.get(i).in(Set.of("(", ",", ")")));
      if (constants
          && left.column(text, new TokenRange(term.from(), test)).equals(Optional.of(column))) {
        TokenRange values =
            text.is(test, "IN", "(") ? text.inside(test + 1) : new TokenRange(test + 1, term.to());
        tests.add(
            new SqlMatch.KeyTest(
                edits.render(new TokenRange(test, term.to())),
                text.items(values).stream().map(edits::render).toList()));
      }
    }
    return tests;
  }
}
