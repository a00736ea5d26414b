package org.rollingmatch.jdbc.syntax;

import static java.util.stream.Collectors.joining;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Recognises the statements with which tools ask only for the columns of a result: {@code WHERE 1 =
 * 0}, {@code LIMIT 0} and the like, on the outermost query. Their matches need not run. In doubt,
 * it says that they must.
 */
public final class EmptyQuery {
  private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
  private static final Set<String> QUERIES = Set.of("SELECT", "TABLE");
  private static final Set<String> AFTER_WHERE =
      Set.of(
          "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", ";");

  /** With one of these in a WHERE, an AND need not separate two terms. */
  private static final Set<String> HIDE_AND = Set.of("OR", "BETWEEN", "CASE");

  private static final Pattern NO_ROWS =
      Pattern.compile("(?i)^SELECT TOP 0 | LIMIT 0( OFFSET \\d+)?( ;)*$| FETCH (FIRST|NEXT) 0 ROW");
  private static final Pattern FALSE =
      Pattern.compile(
          "(?i)(?:\\( )*+(?:FALSE|1 = [02]|0 = 1|1 (?:<>|!=) 1|0 (?:<>|!=) 0)(?: \\))*+");

  private final TokenList text;

  /** The first SELECT outside brackets; or the end, if there is none. */
  private final int select;

  public EmptyQuery(TokenList text) {
    this.text = text;
    this.select = text.first(new TokenRange(0, text.size()), i -> text.is(i, "SELECT"));
  }

  /** Whether the statement does the same whatever rows its matches give. */
  public boolean needsNoRow() {
    boolean oneSelect =
        select < text.size()
            && (text.is(0, "SELECT") || text.is(0, "WITH"))
            && !hasAny(CHANGES, 1, text.size())
            && next(select, QueryBlocks.SET_OPERATORS) == text.size();
    return oneSelect && (NO_ROWS.matcher(spelt(outsideBrackets())).find() || hasFalseWhere());
  }

  private IntStream outsideBrackets() {
    return IntStream.iterate(select, i -> i < text.size(), text::after);
  }

  /** Whether a term of WHERE is plainly false. */
  private boolean hasFalseWhere() {
    int where = next(select, Set.of("WHERE"));
    int end = next(where, AFTER_WHERE);
    // An aggregate gives a row even so, and a subquery beside it may hold a match.
    if (next(where, HIDE_AND) < end
        || hasAny(QUERIES, select + 1, next(select, Set.of("FROM")))
        || hasAny(QUERIES, end, text.size())) {
      return false;
    }
    for (int start = where; start < end; ) {
      int and = Math.min(end, next(start + 1, Set.of("AND")));
      if (FALSE.matcher(spelt(IntStream.range(start + 1, and))).matches()) {
        return true;
      }
      start = and;
    }
    return false;
  }

  /** The first of some key words outside brackets, from an index on; or the end. */
  private int next(int from, Set<String> words) {
    return text.first(
        new TokenRange(from, text.size()),
        i -> text.get(i).in(words) && !text.is(i - 1, ".") && !text.is(i - 1, "DISTINCT"));
  }

  private boolean hasAny(Set<String> words, int from, int to) {
    return IntStream.range(from, to).anyMatch(i -> text.get(i).in(words));
  }

  /**
   * Tokens with single spaces between them, for the patterns. Whatever is quoted becomes one mark.
   */
  private String spelt(IntStream tokens) {
    return tokens
        .mapToObj(text::get)
        .map(
            token ->
                token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.QUOTED_NAME
                    ? "'"
                    : token.text())
        .collect(joining(" "));
  }
}
