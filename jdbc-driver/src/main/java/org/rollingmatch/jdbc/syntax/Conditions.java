package org.rollingmatch.jdbc.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** Takes conditions apart, as far as that is certain from their tokens. */
public final class Conditions {

  /** The loose operators, which bind no tighter than a comparison; and the quantifiers. */
  private static final Set<String> LOOSE =
      ExpressionScanner.words(
          "= >= > <= < <> != && ~ ! AND OR NOT IS ISNULL NOTNULL LIKE ILIKE REGEXP SIMILAR IN"
              + " BETWEEN OVERLAPS ANY ALL SOME OPERATOR");

  private static final String[] NOT_DISTINCT = {"IS", "NOT", "DISTINCT", "FROM"};

  private Conditions() {}

  /** The terms that AND joins, at any depth of parentheses. */
  public static List<TokenRange> terms(TokenList text, TokenRange condition) {
    TokenRange range = unwrapped(text, condition);
    List<TokenRange> parts = new ArrayList<>();
    int start = range.from();
    int betweens = 0;
    for (int i = start; i < range.to(); i = ExpressionScanner.afterGroup(text, i)) {
      if (text.is(i, "OR")) {
        return List.of(range);
      } else if (text.is(i, "BETWEEN")) {
        betweens++;
      } else if (text.is(i, "AND") && betweens > 0) {
        betweens--;
      } else if (text.is(i, "AND")) {
        parts.addAll(terms(text, new TokenRange(start, i)));
        start = i + 1;
      }
    }
    if (parts.isEmpty()) {
      return List.of(range);
    }
    parts.addAll(terms(text, new TokenRange(start, range.to())));
    return parts;
  }

  /** An expression without the parentheses around it. */
  public static TokenRange unwrapped(TokenList text, TokenRange range) {
    int first = range.from();
    return text.is(first, "(") && text.after(first) == range.to() && !text.opensQuery(first)
        ? unwrapped(text, text.inside(first))
        : range;
  }

  /**
   * An equality as one equality for each field: {@code (a, b) = (c, d)} gives {@code a = c} and
   * {@code b = d}, and a plain equality gives itself. Rows cannot be keys as whole values, which
   * may be equal even where both have a NULL. Empty if the fields cannot be paired.
   */
  public static List<Comparison<TokenRange>> fieldByField(
      TokenList text, Comparison<TokenRange> equality) {
    List<TokenRange> left = fields(text, equality.first());
    List<TokenRange> right = fields(text, equality.second());
    if (left.isEmpty() && right.isEmpty()) {
      return List.of(equality);
    } else if (left.size() != right.size()
        || Stream.concat(left.stream(), right.stream())
            .anyMatch(field -> text.is(field.to() - 1, "*"))) {
      return List.of();
    }
    return IntStream.range(0, left.size())
        .mapToObj(i -> new Comparison<>(left.get(i), equality.operator(), right.get(i)))
        .toList();
  }

  /** The fields of a row, with those of any row within it. Any other value is its own one field. */
  public static List<TokenRange> allFields(TokenList text, TokenRange value) {
    List<TokenRange> fields = fields(text, value);
    return fields.isEmpty()
        ? List.of(value)
        : fields.stream().flatMap(field -> allFields(text, field).stream()).toList();
  }

  /** The fields of a row that is written as a list; none for any other value. */
  private static List<TokenRange> fields(TokenList text, TokenRange value) {
    boolean named = text.is(value.from(), "ROW");
    int open = value.from() + (named ? 1 : 0);
    if (!text.is(open, "(") || text.after(open) != value.to() || text.opensQuery(open)) {
      return List.of();
    }
    List<TokenRange> items = text.items(text.inside(open));
    return named || items.size() > 1 ? items : fields(text, items.get(0));
  }

  /**
   * A term as one comparison; empty if it is another kind of term, or has a second loose operator.
   */
  public static Optional<Comparison<TokenRange>> comparison(TokenList text, TokenRange term) {
    Comparison<TokenRange> found = null;
    for (int i = term.from(); i < term.to(); i = ExpressionScanner.afterGroup(text, i)) {
      if (text.get(i).in(LOOSE) && !text.is(i - 1, ".")) {
        boolean notDistinct = text.is(i, NOT_DISTINCT);
        Optional<Comparison.Operator> operator =
            notDistinct
                ? Optional.of(Comparison.Operator.NOT_DISTINCT)
                : Comparison.Operator.of(text.get(i).text());
        if (found != null || operator.isEmpty()) {
          return Optional.empty();
        }
        int afterOperator = i + (notDistinct ? NOT_DISTINCT.length : 1);
        found =
            new Comparison<>(
                new TokenRange(term.from(), i),
                operator.get(),
                new TokenRange(afterOperator, term.to()));
        i = afterOperator - 1;
      }
    }
    return Optional.ofNullable(found);
  }
}
