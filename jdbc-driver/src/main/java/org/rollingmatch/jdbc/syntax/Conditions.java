package org.rollingmatch.jdbc.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/** Takes conditions apart, as far as that is certain from their tokens. */
public final class Conditions {
  private static final Set<String> COMPARISONS = Set.of("=", ">=", ">", "<=", "<");

  /** Operators that bind no tighter than a comparison, and quantifiers. */
  private static final Set<String> LOOSE =
      ExpressionScanner.words(
          "= >= > <= < <> != && ~ ! AND OR NOT IS ISNULL NOTNULL LIKE ILIKE REGEXP SIMILAR IN"
              + " BETWEEN OVERLAPS ANY ALL SOME OPERATOR");

  /** The operator that stands for IS NOT DISTINCT FROM. */
  public static final String NULL_SAFE = "<=>";

  /** A condition that is one comparison and nothing more. */
  public record Comparison(TokenRange left, String operator, TokenRange right) {
    public boolean isEquality() {
      return operator.equals("=") || operator.equals(NULL_SAFE);
    }

    /** The same comparison, written the other way round. */
    public Comparison reversed() {
      String opposite = (operator.startsWith("<") ? ">" : "<") + operator.substring(1);
      return new Comparison(right, isEquality() ? operator : opposite, left);
    }
  }

  private Conditions() {}

  /** The terms that AND joins, at any depth of parentheses. */
  public static List<TokenRange> terms(TokenList text, TokenRange condition) {
    TokenRange range = unwrapped(text, condition);
    List<TokenRange> parts = new ArrayList<>();
    int start = range.from();
    int betweens = 0;
    for (int i = start; i < range.to(); i = ExpressionScanner.afterUnit(text, i)) {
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
   * The equalities that an equality comes to: one for each field, if it compares two lists in
   * parentheses. As values, such rows may be equal even where both have a NULL. Empty if the fields
   * cannot be paired.
   */
  public static List<Comparison> fieldByField(TokenList text, Comparison equality) {
    List<TokenRange> left = fields(text, equality.left);
    List<TokenRange> right = fields(text, equality.right);
    if (left.isEmpty() && right.isEmpty()) {
      return List.of(equality);
    } else if (left.size() != right.size()
        || Stream.concat(left.stream(), right.stream())
            .anyMatch(field -> text.is(field.to() - 1, "*"))) {
      return List.of();
    }
    return IntStream.range(0, left.size())
        .mapToObj(i -> new Comparison(left.get(i), equality.operator, right.get(i)))
        .toList();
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

  public static Optional<Comparison> comparison(TokenList text, TokenRange term) {
    Comparison found = null;
    for (int i = term.from(); i < term.to(); i = ExpressionScanner.afterUnit(text, i)) {
      boolean nullSafe = text.is(i, "IS", "NOT", "DISTINCT", "FROM");
      if (text.get(i).in(LOOSE) && !text.is(i - 1, ".")) {
        if (found != null || !(nullSafe || text.get(i).in(COMPARISONS))) {
          return Optional.empty();
        }
        TokenRange left = new TokenRange(term.from(), i);
        String operator = nullSafe ? NULL_SAFE : text.get(i).text();
        i += nullSafe ? 3 : 0;
        found = new Comparison(left, operator, new TokenRange(i + 1, term.to()));
      }
    }
    return Optional.ofNullable(found);
  }
}
