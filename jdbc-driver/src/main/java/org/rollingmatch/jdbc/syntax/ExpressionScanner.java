package org.rollingmatch.jdbc.syntax;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Finds where an expression ends, in any dialect.
 *
 * <p>A <i>value</i>, such as a roll value or a limit, ends at the first operand that no operator
 * follows. A <i>condition</i> may hold words that we do not know, so it ends only at a word that we
 * know to follow one.
 */
public final class ExpressionScanner {
  private static final Set<String> AFTER_FROM =
      words("WHERE GROUP HAVING WINDOW ORDER LIMIT OFFSET FETCH FOR UNION EXCEPT INTERSECT");

  private static final Set<String> AFTER_CONDITION =
      words(
          "ON USING WHEN WITH ASC DESC NULLS MATCH_CONDITION ROLL STRICTLY BACK FORWARD NEAREST TO"
              + " THROUGH WITHIN TOLERANCE PREFER ENDS KEEP TAKE CHOOSE MEASURES");

  /** The fields of an interval. */
  public static final Set<String> UNITS = words("YEAR MONTH DAY HOUR MINUTE SECOND");

  private static final Set<String> NEVER_OPERANDS =
      words("WHERE GROUP HAVING ORDER UNION JOIN INNER ON USING AND OR WITH SELECT FROM");
  private static final Set<Token.Kind> AMOUNTS =
      Set.of(Token.Kind.STRING, Token.Kind.NUMBER, Token.Kind.PARAMETER);
  private static final Set<String> SEPARATORS = words(", ; ) ] }");
  private static final Set<String> INFIX =
      words("OR LIKE ILIKE REGEXP ESCAPE IN OVERLAPS COLLATE OVER FILTER UESCAPE");
  private static final List<String[]> INFIX_PHRASES =
      phrases(
          "IS DISTINCT FROM, IS NOT DISTINCT FROM, IS NOT, IS, AT TIME ZONE, SIMILAR TO,"
              + " WITHIN GROUP");
  private static final List<String[]> POSTFIX_PHRASES =
      phrases(
          "WITH TIME ZONE, WITHOUT TIME ZONE, AT LOCAL, FORMAT JSON, PRECISION, VARYING, ARRAY,"
              + " ISNULL, NOTNULL, NOT, WITH UNIQUE");
  private static final List<String[]> PREFIX_PHRASES =
      phrases("NOT, SYMMETRIC, NEXT VALUE FOR, CURRENT VALUE FOR");

  private final TokenList text;
  private final boolean isCondition;
  private int at;

  /** How many BETWEENs still wait for their AND. */
  private int betweens;

  private ExpressionScanner(TokenList text, int from, boolean isCondition) {
    this.text = text;
    this.at = from;
    this.isCondition = isCondition;
  }

  /** The words of a list that is separated by spaces. */
  public static Set<String> words(String spaced) {
    return Set.of(spaced.split(" "));
  }

  private static List<String[]> phrases(String list) {
    return Stream.of(list.split(", ")).map(phrase -> phrase.split(" ")).toList();
  }

  /** Whether the word at an index ends a FROM clause, or a later clause of its query. */
  public static boolean endsClause(TokenList text, int index) {
    return text.isKeyword(index, AFTER_FROM)
        || (text.dialect().has(Ability.QUALIFY_AND_MINUS)
            && text.isKeyword(index, Set.of("QUALIFY", "MINUS")))
        || (text.dialect().has(Ability.RETURNING) && text.isKeyword(index, Set.of("RETURNING")));
  }

  /** The condition that starts at an index; empty if none does. */
  static TokenRange condition(TokenList text, int from) {
    return new ExpressionScanner(text, from, true).read();
  }

  /** The value that starts at an index, which ends at AND; empty if none does. */
  static TokenRange value(TokenList text, int from) {
    return new ExpressionScanner(text, from, false).read();
  }

  /** The index after a token, or after the brackets or the CASE ... END that it opens. */
  public static int afterGroup(TokenList text, int index) {
    int cases = 0;
    int i = index;
    do {
      if (!text.is(i - 1, ".")) {
        if (text.is(i, "CASE")) {
          cases++;
        } else if (cases > 0 && text.is(i, "END")) {
          cases--;
        }
      }
      i = text.after(i);
    } while (cases > 0 && i < text.size());
    return i;
  }

  private TokenRange read() {
    int from = at;
    boolean more = true;
    while (more && readOperand()) {
      do {
        while (readPostfix()) {
          // The operand goes on.
        }
        more = readInfix();
      } while (!more && readUnknownWord());
    }
    return new TokenRange(from, at);
  }

  private boolean isOperator() {
    Token token = text.get(at);
    return token.kind() == Token.Kind.SYMBOL && !token.in(SEPARATORS) && !text.opens(at);
  }

  private boolean readOperand() {
    while (isOperator() || take(PREFIX_PHRASES)) {
      at += isOperator() ? 1 : 0;
    }
    Token token = text.get(at);
    if (token.kind() == Token.Kind.END || token.in(SEPARATORS) || token.in(NEVER_OPERANDS)) {
      return false;
    }
    Token next = text.get(at + 1);
    boolean amount = next.is("-") || next.is("+") || AMOUNTS.contains(next.kind());
    if (token.is("INTERVAL") && amount && !text.is(at - 1, "::")) {
      at += next.is("-") || next.is("+") ? 2 : 1;
    }
    at = afterGroup(text, at);
    return true;
  }

  private boolean readPostfix() {
    Token token = text.get(at);
    if (token.is(".")) {
      at += 2;
    } else if (text.opens(at) || token.kind() == Token.Kind.STRING || token.in(UNITS)) {
      at = text.after(at);
    } else if (token.is("TO") && endsIntervalField(at - 1) && isUnit(at + 1)) {
      at += 2;
    } else {
      return take(POSTFIX_PHRASES);
    }
    return true;
  }

  private boolean isUnit(int index) {
    return text.get(index).in(UNITS) && !text.is(index + 1, ".");
  }

  /** Tells {@code '1' DAY TO HOUR} from {@code ROLL day TO hour}. */
  private boolean endsIntervalField(int last) {
    int unit = text.is(last, ")") && text.is(last - 2, "(") ? last - 3 : last;
    Token before = text.get(unit - 1);
    return isUnit(unit) && (before.kind() == Token.Kind.STRING || before.is(")"));
  }

  private boolean readInfix() {
    Token token = text.get(at);
    if (text.is(at, "OPERATOR", "(")) {
      at = text.after(at + 1);
      return true;
    } else if (token.is("BETWEEN")) {
      betweens++;
    } else if (token.is("AND") && betweens > 0) {
      betweens--;
    } else if (!isOperator() && !token.in(INFIX) && !(token.is("AND") && isCondition)) {
      return take(INFIX_PHRASES);
    }
    at++;
    return true;
  }

  private boolean readUnknownWord() {
    Token token = text.get(at);
    if (!isCondition
        || token.kind() == Token.Kind.END
        || token.in(SEPARATORS)
        || token.in(AFTER_CONDITION)
        || endsClause(text, at)
        || FromParser.beginsJoin(text, at)) {
      return false;
    }
    at = afterGroup(text, at);
    return true;
  }

  /** Moves past one of some phrases, and tells whether one came next. */
  private boolean take(List<String[]> phrases) {
    for (String[] phrase : phrases) {
      if (text.is(at, phrase)) {
        at += phrase.length;
        return true;
      }
    }
    return false;
  }
}
