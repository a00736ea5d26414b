package org.rollingmatch.jdbc.syntax;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.Token;

/**
 * Recognises the statements with which tools ask for columns alone: {@code WHERE 1 = 0}, {@code
 * LIMIT 0} and their kin, on the outermost query. It errs towards running the matches.
 */
public final class EmptyQuery {
  private static final Set<String> SET_OPERATORS = Set.of("UNION", "EXCEPT", "INTERSECT", "MINUS");
  private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
  private static final Set<String> QUERIES = Set.of("SELECT", "TABLE");
  private static final Set<String> AFTER_WHERE =
      Set.of(
          "GROUP", "HAVING", "WINDOW", "QUALIFY", "ORDER", "LIMIT", "OFFSET", "FETCH", "FOR", ";");
  private static final Set<String> HIDE_AND = Set.of("OR", "BETWEEN", "CASE");
  private static final Pattern NO_ROWS =
      Pattern.compile("(?i)^SELECT TOP 0 | LIMIT 0( OFFSET \\d+)?( ;)*$| FETCH (FIRST|NEXT) 0 ROW");
  private static final Pattern FALSE =
      Pattern.compile(
          "(?i)(?:\\( )*+(?:FALSE|1 = [02]|0 = 1|1 (?:<>|!=) 1|0 (?:<>|!=) 0)(?: \\))*+");

  private final List<Token> tokens;

  /** The indexes of the tokens outside parentheses, from the outermost SELECT on. */
  private final List<Integer> outer = new ArrayList<>();

  public EmptyQuery(List<Token> tokens) {
    this.tokens = tokens;
    int depth = 0;
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      if (depth == 0 && (!outer.isEmpty() || token.is("SELECT"))) {
        outer.add(i);
      }
      depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
    }
  }

  /** Whether the statement does the same whatever rows its matches give. */
  public boolean needsNoRow() {
    if (outer.isEmpty()
        || tokens.stream().skip(1).anyMatch(token -> token.in(CHANGES))
        || !Stream.of("SELECT", "WITH").anyMatch(tokens.get(0)::is)
        || next(0, SET_OPERATORS) < tokens.size()) {
      return false;
    }
    return NO_ROWS.matcher(text(outer.stream())).find() || hasFalseWhere();
  }

  private boolean hasFalseWhere() {
    int where = next(0, Set.of("WHERE"));
    int end = next(where, AFTER_WHERE);
    // An aggregate gives a row even so, and a subquery beside it may hold a match.
    if (next(where, HIDE_AND) < end
        || hasQuery(outer.get(0) + 1, next(0, Set.of("FROM")))
        || hasQuery(end, tokens.size())) {
      return false;
    }
    for (int start = where; start < end; ) {
      int and = Math.min(end, next(start + 1, Set.of("AND")));
      if (FALSE.matcher(text(IntStream.range(start + 1, and).boxed())).matches()) {
        return true;
      }
      start = and;
    }
    return false;
  }

  /** The first of some words outside parentheses, from an index on; or the end. */
  private int next(int from, Set<String> words) {
    int found = Collections.binarySearch(outer, from);
    return outer.subList(found < 0 ? -found - 1 : found, outer.size()).stream()
        .filter(i -> tokens.get(i).in(words) && !follows(i, ".") && !follows(i, "DISTINCT"))
        .findFirst()
        .orElse(tokens.size());
  }

  private boolean follows(int index, String word) {
    return index > 0 && tokens.get(index - 1).is(word);
  }

  private boolean hasQuery(int from, int to) {
    return tokens.subList(from, to).stream().anyMatch(token -> token.in(QUERIES));
  }

  private String text(Stream<Integer> indexes) {
    return indexes
        .map(tokens::get)
        .map(
            t ->
                t.kind() == Token.Kind.STRING || t.kind() == Token.Kind.QUOTED_NAME
                    ? "'"
                    : t.text())
        .collect(joining(" "));
  }
}
