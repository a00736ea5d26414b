package org.rollingmatch.jdbc.folder;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.Arithmetic;
import org.rollingmatch.files.Arithmetic.Operation;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/**
 * Makes {@code /} divide whole numbers as it does NUMERIC. A short decimal divisor is widened, so
 * that the digits of a quotient do not depend on those that a file happens to hold. Other types are
 * left alone.
 *
 * <pre>
 * a / b   becomes   a / CASE WHEN (a and b are whole) THEN CAST(b AS NUMERIC) ELSE b END
 * </pre>
 *
 * <p>Only H2 knows the types. It settles the CASE whenever it prepares the statement (see {@link
 * OperandTypes}), so each operand is evaluated once, and the choice follows a changed file.
 */
final class Divisions {
  static final int MOST_DEPTH = 200;

  /** Operands are repeated, so the text grows exponentially with the nesting of divisions. */
  private static final int MOST_GROWTH = 4_000_000;

  private static final Set<String> SUM = Set.of("+", "-");
  private static final Set<String> PRODUCT = Set.of("*", "/", "%");
  private static final Set<String> AROUND_PARAMETER = Set.of("(", ")", "+", "-");

  /** Functions and clauses that take counts or positions, and would round a fraction. */
  private static final Set<String> COUNTING_FUNCTIONS =
      ExpressionScanner.words(
          "DATEADD TIMESTAMPADD SUBSTRING SUBSTR LEFT RIGHT REPEAT LPAD RPAD NTILE SYSTEM_RANGE");

  private static final Set<String> COUNTING_CLAUSES =
      Set.of("LIMIT", "OFFSET", "FIRST", "NEXT", "TOP");

  /**
   * What becomes of a value.
   *
   * @param added what it is added to
   * @param counts whether it is a count or a position
   */
  private record Use(List<String> added, boolean counts) {
    static final Use ANY = new Use(List.of(), false);
    static final Use COUNT = new Use(List.of(), true);
  }

  private final TokenList text;
  private final Operands operands;

  /** The labels of the select items that divide and have no alias, by their ends. */
  private final Map<Integer, String> labels = new HashMap<>();

  private Divisions(TokenList text) {
    this.text = text;
    this.operands = new Operands(text);
    for (QueryBlock block : new QueryBlocks(text).all()) {
      for (TokenRange item : block.items()) {
        if (has(item, "/") && operands.withoutAlias(item).equals(item)) {
          labels.put(item.to(), InternalNames.hide(text.quote(item)));
        }
      }
    }
  }

  /** Takes SQL whose matches have been replaced. Without such arithmetic it stays as it is. */
  static String rewrite(String sql, SqlDialect dialect) {
    if (sql.indexOf('/') < 0 && (sql.indexOf('*') < 0 || sql.indexOf('-') < 0)) {
      return sql;
    }
    TokenList text = new TokenList(sql, dialect);
    if (IntStream.range(0, text.size())
        .noneMatch(i -> text.is(i, "/") || scalesDifference(text, i))) {
      return sql;
    } else if (text.depth() > MOST_DEPTH) {
      throw tooDeep();
    }
    return sql.substring(0, text.get(0).start())
        + new Divisions(text).render(new TokenRange(0, text.size()), Use.ANY);
  }

  /** Whether a token multiplies a difference in parentheses. */
  private static boolean scalesDifference(TokenList text, int i) {
    return text.is(i, "*")
        && ((text.is(i - 1, ")") && isDifference(text, text.before(i - 1) + 1))
            || isDifference(text, i + 1));
  }

  private static boolean isDifference(TokenList text, int opening) {
    return text.is(opening, "(")
        && text.first(text.inside(opening), i -> i > opening + 1 && text.is(i, "-"))
            < text.inside(opening).to();
  }

  private static MatchException tooDeep() {
    return Fault.TOO_LARGE.error(
        "The arithmetic is nested too deeply. Compute a part of it in a subquery.");
  }

  private boolean has(TokenRange range, String word) {
    return range.tokens().anyMatch(i -> text.is(i, word));
  }

  /** The spaces and comments before a token. */
  private String gap(int i) {
    return i == 0 ? "" : text.sql().substring(text.get(i - 1).end(), text.get(i).start());
  }

  private String token(int i) {
    Token token = text.get(i);
    return token.kind() == Token.Kind.PARAMETER
        ? "?" + text.parameterNumber(i) + " "
        : token.text();
  }

  /** Any run of tokens. */
  private String render(TokenRange range, Use use) {
    StringBuilder sql = new StringBuilder();
    for (int i = range.from(); i < range.to(); ) {
      List<List<TokenRange>> sum = readSum(i, range.to());
      sql.append(i > range.from() ? gap(i) : "");
      if (sum.isEmpty()) {
        sql.append(token(i++));
      } else {
        int end = span(sum.get(sum.size() - 1)).to();
        boolean counts = use.counts || text.get(i - 1).in(COUNTING_CLAUSES);
        boolean alone = i == range.from() && end == range.to();
        sql.append(sum(sum, new Use(alone ? use.added : List.of(), counts)));
        i = end;
      }
      if (labels.containsKey(i)) {
        sql.append(" AS ").append(SqlDialect.quote(labels.get(i))).append(' ');
      }
    }
    return sql.toString();
  }

  /** The products of the sum that starts at a token, each as its operands. */
  private List<List<TokenRange>> readSum(int start, int limit) {
    List<List<TokenRange>> sum = new ArrayList<>();
    for (int i = start; i < limit && operands.after(i) > i; ) {
      int end = Math.min(operands.after(i), limit);
      if (i == start || text.get(i - 1).in(SUM)) {
        sum.add(new ArrayList<>());
      }
      sum.get(sum.size() - 1).add(new TokenRange(i, end));
      i = text.get(end).in(SUM) || text.get(end).in(PRODUCT) ? end + 1 : limit;
    }
    return sum;
  }

  private static TokenRange span(List<TokenRange> product) {
    return new TokenRange(product.get(0).from(), product.get(product.size() - 1).to());
  }

  private String sum(List<List<TokenRange>> sum, Use outer) {
    List<String> added = new ArrayList<>(outer.added);
    Map<Integer, String> plain = new HashMap<>();
    for (int p = 0; sum.size() > 1 && p < sum.size(); p++) {
      if (!has(span(sum.get(p)), "/")) {
        plain.put(p, product(sum.get(p), Use.ANY));
        added.add(typed(span(sum.get(p)), requireNonNull(plain.get(p))));
      }
    }
    StringBuilder sql = new StringBuilder();
    for (int p = 0; p < sum.size(); p++) {
      sql.append(p == 0 ? "" : operator(span(sum.get(p))));
      sql.append(
          plain.containsKey(p) ? plain.get(p) : product(sum.get(p), new Use(added, outer.counts)));
    }
    return sql.toString();
  }

  /** The operator before an operand, with the spaces around it. */
  private String operator(TokenRange operand) {
    return gap(operand.from() - 1) + token(operand.from() - 1) + gap(operand.from());
  }

  private String product(List<TokenRange> factors, Use use) {
    String sql = operand(factors.get(0), use);
    boolean divided = false;
    for (int f = 1; f < factors.size(); f++) {
      TokenRange left = span(factors.subList(0, f));
      TokenRange right = factors.get(f);
      String next = operand(right, use);
      int operator = left.to();
      if (text.is(operator, "/") && !divided) {
        sql = division(left, sql, right, next, use);
        divided = true;
        continue;
      } else if (text.is(operator, "%")) {
        next = has(left, "/") ? checked(Operation.REMAINDER, sql, right, next) : next;
        divided = false;
      } else if (scalesDifference(text, operator) && !has(left, "INTERVAL")) {
        next = checked(Operation.MULTIPLICATION, typed(left, sql), right, next);
      }
      sql += operator(right) + next;
    }
    return sql;
  }

  private String division(
      TokenRange left, String dividend, TokenRange right, String divisor, Use use) {
    List<String> all = new ArrayList<>(List.of(typed(left, dividend), typed(right, divisor)));
    all.addAll(use.added);
    Operation plain = has(left, "INTERVAL") ? Operation.INTERVAL_DIVISION : Operation.DIVISION;
    Operation operation = use.counts ? Operation.DIVISION_FOR_COUNT : plain;
    String whole = Arithmetic.test(operation, all);
    // As a NUMERIC, a parameter would have a scale of 50,000.
    if (isParameter(left) && isParameter(right)) {
      return decimalIf(whole, dividend) + operator(right) + decimalIf(whole, divisor);
    } else if (isParameter(left)) {
      return decimalIf(whole, dividend) + operator(right) + divisor;
    } else if (isParameter(right)) {
      return dividend + operator(right) + decimalIf(whole, divisor);
    }
    // The divisor's precision sets the quotient's scale, at which no rounding reaches a whole
    // number.
    String numeric =
        String.format(
            Locale.ROOT,
            "WHEN %3$d THEN CAST(CAST(%2$s AS BIGINT) AS NUMERIC(%3$d))"
                + " WHEN %1$d THEN CAST(%2$s AS NUMERIC(%1$d)) ELSE CAST(%2$s AS NUMERIC(18, 9))",
            Arithmetic.INTEGER_DIGITS,
            divisor,
            Arithmetic.BIGINT_DIGITS);
    return dividend + operator(right) + choice(whole, divisor, numeric);
  }

  private String decimalIf(String whole, String parameter) {
    return choice(whole, parameter, "ELSE CAST(" + parameter + " AS DECFLOAT(40))");
  }

  /** A right operand that is the same, unless {@link Arithmetic} refuses the types. */
  private String checked(Operation operation, String leftSql, TokenRange right, String rightSql) {
    return choice(
        Arithmetic.test(operation, List.of(leftSql, typed(right, rightSql))), rightSql, "");
  }

  /** An operand as it is, or else the branches for whole numbers, which H2 sees only then. */
  private String choice(String test, String unchanged, String branches) {
    if (test.length() + branches.length() > MOST_GROWTH + text.sql().length()) {
      throw tooDeep();
    }
    return " CASE " + test + " WHEN 0 THEN " + unchanged + " " + branches + " END ";
  }

  private boolean isParameter(TokenRange range) {
    int[] rest = range.tokens().filter(i -> !text.get(i).in(AROUND_PARAMETER)).toArray();
    return rest.length == 1 && text.get(rest[0]).kind() == Token.Kind.PARAMETER;
  }

  /** An operand with a type. A parameter that has none yet counts as whole. */
  private String typed(TokenRange range, String sql) {
    return isParameter(range) ? "COALESCE(" + sql + ", 0)" : sql;
  }

  private String operand(TokenRange range, Use use) {
    StringBuilder sql = new StringBuilder();
    for (int i = range.from(); i < range.to(); ) {
      int end = Math.min(ExpressionScanner.afterGroup(text, i), range.to());
      sql.append(i > range.from() ? gap(i) : "").append(token(i));
      if (end > i + 2) {
        boolean bare =
            text.is(i, "(") && range.to() == end && !(i > range.from() && text.get(i - 1).isName());
        TokenRange inside = new TokenRange(i + 1, end - 1);
        sql.append(gap(i + 1));
        sql.append(
            text.is(i - 1, "MOD", "(")
                ? modArguments(inside)
                : render(inside, bare ? use : useOfArguments(i)));
      }
      sql.append(end > i + 1 ? gap(end - 1) + token(end - 1) : "");
      i = end;
    }
    return sql.toString();
  }

  private Use useOfArguments(int opening) {
    boolean subscript = text.is(opening, "[") && !text.is(opening - 1, "ARRAY");
    return subscript || (text.is(opening, "(") && text.get(opening - 1).in(COUNTING_FUNCTIONS))
        ? Use.COUNT
        : Use.ANY;
  }

  private String modArguments(TokenRange inside) {
    List<TokenRange> both = text.items(inside);
    if (both.size() != 2 || !has(both.get(0), "/")) {
      return render(inside, Use.ANY);
    }
    String left = render(both.get(0), Use.ANY);
    String right = render(both.get(1), Use.ANY);
    return left + ", " + checked(Operation.REMAINDER, left, both.get(1), right);
  }
}
