package org.rollingmatch.jdbc.bind;

import static org.rollingmatch.jdbc.syntax.ExpressionScanner.words;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.DistanceRules;
import org.rollingmatch.core.bind.Reads;
import org.rollingmatch.core.bind.Shape;
import org.rollingmatch.core.bind.Shape.Unit;
import org.rollingmatch.core.bind.ValuePair;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.Conditions;

/** Shows the pair tests of a match to the {@link DistanceRules}, as far as tokens are certain. */
final class DistanceTerms implements DistanceRules.Expressions<TokenRange, SQLException> {
  /** The symbols that bind at least as tightly as a sum. */
  private static final Set<String> ARITHMETIC = words("+ - * / % . :: (");

  /** Words that may bind more loosely than a sum. */
  private static final Set<String> LOOSE =
      words(
          "AND OR NOT IS ISNULL NOTNULL LIKE ILIKE REGEXP SIMILAR IN BETWEEN SYMMETRIC ASYMMETRIC"
              + " OVERLAPS ANY ALL SOME OPERATOR AT COLLATE");

  /** The words before a parenthesis that call nothing whose value could vary. */
  private static final Set<String> STEADY_CALLS =
      words(
          "ABS CAST COALESCE NULLIF LEAST GREATEST ROUND FLOOR CEIL CEILING EXTRACT MAKE_INTERVAL"
              + " NUMERIC DECIMAL TIMESTAMP DAY HOUR MINUTE SECOND FROM CASE WHEN THEN ELSE AND OR"
              + " NOT IN");

  private static final Set<String> UNSTEADY =
      words("SELECT TABLE VALUES NEXT NEXTVAL CURRVAL CURRENT ROWNUM : {");
  private static final Set<String> DATE_ADD = words("DATEADD TIMESTAMPADD");
  private static final Set<String> DATE_DIFF = words("DATEDIFF TIMESTAMPDIFF");

  /** H2 counts finer units in a long, which can wrap around. */
  private static final Set<String> COUNTED_UNITS = words("SECOND MINUTE HOUR DAY MONTH YEAR");

  private static final Pattern TIME = amount("(MILLISECOND|SECOND|MINUTE|HOUR)");
  private static final Pattern DAYS = amount("DAY");

  private final TokenList text;
  private final SideResolver resolver;
  private final ValuePair<String> roll;

  /**
   * Prepares for one match.
   *
   * @param roll the roll values, as {@link SideResolver#meaning} gives them
   */
  DistanceTerms(TokenList text, SideResolver resolver, ValuePair<String> roll) {
    this.text = text;
    this.resolver = resolver;
    this.roll = roll;
  }

  /** An interval of one unit, which stands after the quotes or within them. */
  private static Pattern amount(String unit) {
    return Pattern.compile("(?i)INTERVAL '[0-9.]+(' " + unit + "| *" + unit + "S?')");
  }

  /** The bounds that some terms of ON set. */
  List<DistanceBound<TokenRange>> boundsOf(List<TokenRange> terms) throws SQLException {
    DistanceRules<TokenRange, SQLException> rules = new DistanceRules<>(this);
    List<DistanceBound<TokenRange>> bounds = new ArrayList<>();
    for (TokenRange term : terms) {
      for (Comparison<TokenRange> comparison : comparisons(term)) {
        bounds.addAll(rules.boundsOf(comparison));
      }
    }
    return bounds;
  }

  /** The comparisons that a term consists of: itself, or the two of a BETWEEN. */
  private List<Comparison<TokenRange>> comparisons(TokenRange term) {
    List<Integer> outer = outerTokens(term);
    int between = outer.stream().filter(i -> text.is(i, "BETWEEN")).findFirst().orElse(-1);
    int and = outer.stream().filter(i -> text.is(i, "AND")).findFirst().orElse(-1);
    if (between < 0 || and < between) {
      return Conditions.comparison(text, term).stream().toList();
    }
    TokenRange value = new TokenRange(term.from(), between);
    TokenRange low = new TokenRange(between + 1, and);
    TokenRange high = new TokenRange(and + 1, term.to());
    return isArithmetic(value) && isArithmetic(low) && isArithmetic(high)
        ? List.of(
            new Comparison<>(value, Comparison.Operator.GREATER_OR_EQUAL, low),
            new Comparison<>(value, Comparison.Operator.LESS_OR_EQUAL, high))
        : List.of();
  }

  /** The tokens outside brackets and CASE, with the one that opens each of those. */
  private List<Integer> outerTokens(TokenRange range) {
    List<Integer> outer = new ArrayList<>();
    int cases = 0;
    for (int i = range.from(); i < range.to(); i = text.after(i)) {
      if (cases == 0) {
        outer.add(i);
      }
      if (text.isKeyword(i, Set.of("CASE"))) {
        cases++;
      } else if (cases > 0 && text.isKeyword(i, Set.of("END"))) {
        cases--;
      }
    }
    return outer;
  }

  private boolean isArithmetic(TokenRange range) {
    return range.size() > 0
        && outerTokens(range).stream()
            .allMatch(
                i ->
                    text.get(i).kind() == Token.Kind.SYMBOL
                        ? text.get(i).in(ARITHMETIC)
                        : !text.isKeyword(i, LOOSE));
  }

  @Override
  public boolean isFixed(TokenRange expression) throws SQLException {
    Reads reads = resolver.reads(expression);
    return (reads == Reads.LEFT || reads == Reads.NEITHER) && isSteady(expression);
  }

  /**
   * Whether the same rows always give the same value. A variable or an unknown function may not.
   */
  private boolean isSteady(TokenRange expression) {
    return expression
        .tokens()
        .noneMatch(
            i ->
                text.get(i).in(UNSTEADY)
                    || text.get(i).text().startsWith("@")
                    || (text.get(i).isName()
                        && i + 1 < expression.to()
                        && text.is(i + 1, "(")
                        && !text.isKeyword(i, STEADY_CALLS)
                        && !(text.is(i - 1, "AS") && text.get(i).in(STEADY_CALLS))
                        && !isH2Call(i, DATE_ADD)));
  }

  /** Elsewhere, a function of such a name is the user's own. */
  private boolean isH2Call(int index, Set<String> names) {
    return text.dialect().family() == SqlDialect.Family.H2 && text.isKeyword(index, names);
  }

  @Override
  public Shape<TokenRange> shape(TokenRange written) throws SQLException {
    TokenRange expression = Conditions.unwrapped(text, written);
    Reads reads = resolver.reads(expression);
    if (isSteady(expression) && (reads == Reads.LEFT || reads == Reads.MASTER)) {
      ValuePair<String> meaning = resolver.meaning(expression, expression);
      if (reads == Reads.LEFT && meaning.left().equals(roll.left())) {
        return new Shape.LeftRoll<>();
      } else if (reads == Reads.MASTER && meaning.master().equals(roll.master())) {
        return new Shape.MasterRoll<>();
      }
    }
    if (!isArithmetic(expression)) {
      return new Shape.Other<>(Unit.UNKNOWN);
    }
    return sum(expression)
        .or(() -> call(expression))
        .orElseGet(() -> new Shape.Other<>(unit(expression)));
  }

  /** Splits at the last plus or minus that stands between two operands. */
  private Optional<Shape<TokenRange>> sum(TokenRange range) {
    return outerTokens(range).stream()
        .filter(i -> i > range.from() && (text.is(i, "+") || text.is(i, "-")))
        .filter(i -> !text.get(i - 1).in(ARITHMETIC) && !text.is(i - 1, "INTERVAL"))
        .reduce((earlier, later) -> later)
        .map(
            sign -> {
              TokenRange first = new TokenRange(range.from(), sign);
              TokenRange second = new TokenRange(sign + 1, range.to());
              return text.is(sign, "+")
                  ? new Shape.Plus<>(first, second)
                  : new Shape.Minus<>(first, second);
            });
  }

  private Optional<Shape<TokenRange>> call(TokenRange range) {
    int name = range.from();
    if (!text.is(name + 1, "(") || text.after(name + 1) != range.to()) {
      return Optional.empty();
    } else if (text.is(name, "EXTRACT", "(", "EPOCH", "FROM")) {
      return Optional.of(new Shape.Seconds<>(new TokenRange(name + 4, range.to() - 1)));
    }
    List<TokenRange> arguments = text.items(text.inside(name + 1));
    if (text.is(name, "ABS") && arguments.size() == 1) {
      return Optional.of(new Shape.Absolute<>(arguments.get(0)));
    } else if (arguments.size() != 3 || arguments.get(0).size() != 1) {
      return Optional.empty();
    }
    String unit = text.get(name + 2).text().replace("'", "").toUpperCase(Locale.ROOT);
    if (isH2Call(name, DATE_ADD)) {
      return Optional.of(
          new Shape.DateAdd<>(unit("INTERVAL '1' " + unit), arguments.get(1), arguments.get(2)));
    }
    return isH2Call(name, DATE_DIFF) && COUNTED_UNITS.contains(unit)
        ? Optional.of(new Shape.DateDiff<>(arguments.get(1), arguments.get(2)))
        : Optional.empty();
  }

  private Unit unit(TokenRange amount) {
    if (amount.size() == 1 && text.get(amount.from()).kind() == Token.Kind.NUMBER) {
      return Unit.DAYS;
    }
    return unit(amount.tokens().mapToObj(i -> text.get(i).text()).collect(Collectors.joining(" ")));
  }

  private static Unit unit(String amount) {
    if (TIME.matcher(amount).matches()) {
      return Unit.TIME;
    }
    return DAYS.matcher(amount).matches() ? Unit.DAYS : Unit.UNKNOWN;
  }
}
