package org.rollingmatch.jdbc.rewrite;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;

/**
 * Keeps H2 from comparing a row with a list of constant rows, as in {@code (a, b) IN ((1, 1.5), (2,
 * 2.5))}. Once it has converted one field of such a row, it gives that type to all later fields.
 *
 * <p>The list becomes a query, which H2 compares rightly. A list that may name columns cannot, so
 * its first row is made to look variable. A COALESCE around the term keeps H2 from searching an
 * index for it, which can fail, and from making such a list of an OR of equalities.
 */
final class RowLists {
  private static final Set<String> BEFORE_TERM =
      ExpressionScanner.words("WHERE AND OR NOT ON WHEN THEN ELSE HAVING QUALIFY SELECT BY ( ,");

  private static final Set<String> OF_CONSTANTS =
      ExpressionScanner.words("NULL TRUE FALSE ROW CAST AS");

  private RowLists() {}

  static void add(TokenList text, Edits edits) {
    for (int start = 0; start < text.size(); start++) {
      if (!text.get(start - 1).in(BEFORE_TERM) || !isRow(text, start)) {
        continue;
      }
      int operator = afterRow(text, start);
      int list = operator + (text.is(operator, "NOT") ? 2 : 1);
      if (text.is(list - 1, "IN", "(") && mayBeConstantRows(text, text.inside(list))) {
        TokenRange rows = text.inside(list);
        if (rows.tokens().allMatch(i -> isOfConstant(text, i))) {
          edits.surround(rows, "SELECT * FROM (VALUES ", ")");
        } else {
          edits.surround(text.items(rows).get(0), "CASE WHEN EXISTS (SELECT) THEN ", " END");
        }
        edits.surround(new TokenRange(start, text.after(list)), "COALESCE(", ", NULL)");
      } else if (text.is(operator, "=")
          && isRow(text, list)
          && isBesideOr(text, start, afterRow(text, list))) {
        edits.surround(new TokenRange(start, afterRow(text, list)), "COALESCE(", ", NULL)");
      }
    }
  }

  private static boolean isBesideOr(TokenList text, int from, int to) {
    int around = 0;
    while (text.is(from - around - 1, "(") && text.is(to + around, ")")) {
      around++;
    }
    return text.is(from - around - 1, "OR") || text.is(to + around, "OR");
  }

  /** Puts a function around each IN of a row whose result is negated. */
  static void guardNegated(TokenList text, Edits edits, String function) {
    Deque<Boolean> negated = new ArrayDeque<>(List.of(false));
    for (int start = 0; start < text.size(); start++) {
      boolean underNot = negated.element() || text.is(start - 1, "NOT");
      if (text.get(start - 1).in(BEFORE_TERM) && isRow(text, start)) {
        int operator = afterRow(text, start);
        if (text.is(operator, "NOT", "IN", "(") || (underNot && text.is(operator, "IN", "("))) {
          int list = operator + (text.is(operator, "NOT") ? 2 : 1);
          edits.surround(new TokenRange(start, text.after(list)), function + "(", ")");
        }
      }
      if (text.is(start, "(")) {
        negated.push(underNot && !text.opensQuery(start));
      } else if (text.is(start, ")") && negated.size() > 1) {
        negated.pop();
      }
    }
  }

  private static boolean mayBeConstantRows(TokenList text, TokenRange list) {
    List<TokenRange> items = text.items(list);
    return items.size() > 1
        && items.stream().allMatch(item -> isRow(text, item.from()))
        && list.tokens().noneMatch(i -> text.get(i).kind() == Token.Kind.PARAMETER);
  }

  private static boolean isOfConstant(TokenList text, int index) {
    Token token = text.get(index);
    return !token.isName()
        || token.in(OF_CONSTANTS)
        || text.is(index - 1, "AS")
        || text.get(index + 1).kind() == Token.Kind.STRING;
  }

  private static boolean isRow(TokenList text, int start) {
    return text.is(start, "ROW", "(")
        || (text.is(start, "(")
            && !text.get(start + 1).in(Set.of("SELECT", "WITH", "VALUES"))
            && text.items(text.inside(start)).size() > 1);
  }

  private static int afterRow(TokenList text, int start) {
    return text.after(text.is(start, "ROW") ? start + 1 : start);
  }
}
