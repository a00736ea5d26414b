package org.rollingmatch.jdbc.syntax;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;

/**
 * How large a statement with a match may be. Databases parse and evaluate by recursion, so whatever
 * deepens their syntax tree is limited here, before they see the statement.
 */
public final class SizeLimits {
  private static final int MOST_CHARS = 2_000_000;
  private static final int MOST_DEPTH = 100;
  private static final int MOST_CHAINED = 1_000;
  private static final int MOST_MATCHES = 100;
  private static final int MOST_PARAMETERS = 65_535;
  private static final Set<String> OPERATORS = ExpressionScanner.words("+ - * / % || :: ~ NOT IS");
  private static final Set<String> CHAIN_ENDS =
      ExpressionScanner.words(", AND OR WHEN THEN ELSE SELECT");
  private static final Set<String> COMBINERS =
      ExpressionScanner.words("JOIN UNION EXCEPT INTERSECT MINUS");

  private SizeLimits() {}

  public static void check(TokenList text) {
    check(text.sql().length(), MOST_CHARS, "characters");
    check(text.parameterCount(), MOST_PARAMETERS, "parameters");
    check(count(text, i -> MatchWords.mayBeginMatch(text, i)), MOST_MATCHES, "matches");
    check(count(text, i -> text.get(i).in(COMBINERS)), MOST_CHAINED, "joins and unions");
    // For each depth, the operators so far in the current expression and in those around it.
    int[] operators = new int[MOST_DEPTH + 1];
    int depth = 0;
    for (int i = 0; i < text.size(); i++) {
      Token token = text.get(i);
      if (text.opens(i) || (token.is("CASE") && !text.is(i - 1, "."))) {
        check(++depth, MOST_DEPTH, "levels of parentheses and CASE");
        operators[depth] = operators[depth - 1];
      } else if (text.closes(i) || token.is("END")) {
        depth = Math.max(0, depth - 1);
      } else if (token.in(OPERATORS)) {
        check(++operators[depth], MOST_CHAINED, "operators in one expression");
      } else if (token.in(CHAIN_ENDS)) {
        operators[depth] = depth == 0 ? 0 : operators[depth - 1];
      }
    }
    // A column named END would hide brackets from the count above.
    check(text.depth(), MOST_DEPTH, "levels of parentheses and CASE");
  }

  private static long count(TokenList text, IntPredicate test) {
    return IntStream.range(0, text.size()).filter(test).count();
  }

  private static void check(long found, int most, String what) {
    if (found > most) {
      throw TOO_LARGE.error(
          "A statement with a match may have %,d %s. Move long lists into tables, and split the"
              + " rest into steps.",
          most, what);
    }
  }
}
