package org.rollingmatch.jdbc.rewrite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Takes conditions apart, as far as that is certain from their tokens. */
final class Conditions {
  private static final Set<String> COMPARISONS = Set.of("=", ">=", ">", "<=", "<");

  /** Operators that bind no tighter than a comparison, and quantifiers. */
  private static final Set<String> LOOSE =
      Expressions.words(
          "= >= > <= < <> != && ~ ! AND OR NOT IS ISNULL NOTNULL LIKE ILIKE REGEXP SIMILAR IN"
              + " BETWEEN OVERLAPS ANY ALL SOME");

  /** The operator that stands for IS NOT DISTINCT FROM. */
  static final String NULL_SAFE = "<=>";

  /** A condition that is one comparison and nothing more. */
  record Comparison(Range left, String operator, Range right) {
    boolean isEquality() {
      return operator.equals("=") || operator.equals(NULL_SAFE);
    }

    /** The same comparison, written the other way round. */
    Comparison reversed() {
      String opposite = (operator.startsWith("<") ? ">" : "<") + operator.substring(1);
      return new Comparison(right, isEquality() ? operator : opposite, left);
    }
  }

  private Conditions() {}

  /** The terms that AND joins, at any depth of parentheses. */
  static List<Range> terms(SqlText text, Range condition) {
    Range range = unwrapped(text, condition);
    List<Range> parts = new ArrayList<>();
    int start = range.from();
    int betweens = 0;
    for (int i = start; i < range.to(); i = Expressions.afterUnit(text, i)) {
      if (text.is(i, "OR")) {
        return List.of(range);
      } else if (text.is(i, "BETWEEN")) {
        betweens++;
      } else if (text.is(i, "AND") && betweens > 0) {
        betweens--;
      } else if (text.is(i, "AND")) {
        parts.addAll(terms(text, new Range(start, i)));
        start = i + 1;
      }
    }
    if (parts.isEmpty()) {
      return List.of(range);
    }
    parts.addAll(terms(text, new Range(start, range.to())));
    return parts;
  }

  private static Range unwrapped(SqlText text, Range range) {
    int first = range.from();
    return text.is(first, "(") && text.after(first) == range.to() && !text.opensQuery(first)
        ? unwrapped(text, text.inside(first))
        : range;
  }

  static Optional<Comparison> comparison(SqlText text, Range term) {
    Comparison found = null;
    for (int i = term.from(); i < term.to(); i = Expressions.afterUnit(text, i)) {
      boolean nullSafe = text.is(i, "IS", "NOT", "DISTINCT", "FROM");
      if (text.get(i).in(LOOSE) && !text.is(i - 1, ".")) {
        if (found != null || !(nullSafe || text.get(i).in(COMPARISONS))) {
          return Optional.empty();
        }
        Range left = new Range(term.from(), i);
        String operator = nullSafe ? NULL_SAFE : text.get(i).text();
        i += nullSafe ? 3 : 0;
        found = new Comparison(left, operator, new Range(i + 1, term.to()));
      }
    }
    return Optional.ofNullable(found);
  }
}
