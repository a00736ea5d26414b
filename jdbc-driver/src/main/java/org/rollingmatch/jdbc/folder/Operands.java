package org.rollingmatch.jdbc.folder;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;

/** Finds the operands of H2's arithmetic: what binds more tightly than {@code *} and {@code /}. */
final class Operands {
  private static final Set<String> RESERVED =
      ExpressionScanner.words(
          "SELECT DISTINCT ALL FROM WHERE AND OR NOT WHEN ELSE END ON HAVING QUALIFY BETWEEN IN IS"
              + " LIKE AS SET VALUES LIMIT OFFSET FETCH FOR TO USING SYMMETRIC ASYMMETRIC DEFAULT"
              + " CHECK UNION EXCEPT INTERSECT MINUS GROUP ORDER JOIN WITH");

  /** Words that may stand before an operand, and may also name a column. */
  private static final Set<String> UNRESERVED =
      ExpressionScanner.words("THEN BY CALL ILIKE REGEXP ESCAPE TIES");

  private static final Set<String> TYPES =
      ExpressionScanner.words("DATE TIME TIMESTAMP INTERVAL JSON UUID GEOMETRY ZONE");
  private static final Set<String> OPERATORS = ExpressionScanner.words("* / % .");
  private static final Set<String> SIGNS = Set.of("+", "-");

  /** Phrases that continue an operand, and that a name or a group follows. */
  private static final List<String[]> LINKS =
      Stream.of(".", "::", "OVER", "FILTER (", "WITHIN GROUP")
          .map(phrase -> phrase.split(" "))
          .toList();

  private static final List<String[]> ENDINGS =
      Stream.of(
              "IGNORE NULLS",
              "RESPECT NULLS",
              "WITH TIME ZONE",
              "WITHOUT TIME ZONE",
              "AT LOCAL",
              "FORMAT JSON")
          .map(phrase -> phrase.split(" "))
          .toList();

  private final TokenList text;

  Operands(TokenList text) {
    this.text = text;
  }

  /** The index after the operand that starts at an index, or that index if none does. */
  int after(int start) {
    int i = start;
    while (text.get(i).in(SIGNS) || text.is(i, "@")) {
      i++;
    }
    if (!begins(i)) {
      return start;
    } else if (text.is(i + 1, "VALUE", "FOR") && text.get(i).in(Set.of("NEXT", "CURRENT"))) {
      i += 3;
    } else if (text.is(i, "INTERVAL") && text.get(i + 1).in(SIGNS)) {
      i += 2;
    }
    i = ExpressionScanner.afterGroup(text, i);
    for (int next = afterSuffix(i); next > i; next = afterSuffix(i)) {
      i = next;
    }
    return Math.min(i, text.size());
  }

  private boolean begins(int i) {
    Token token = text.get(i);
    return switch (token.kind()) {
      case END -> false;
      case SYMBOL -> text.opens(i);
      case WORD -> !token.in(RESERVED) && (!token.in(UNRESERVED) || text.get(i + 1).in(OPERATORS));
      case QUOTED_NAME, STRING, NUMBER, PARAMETER -> true;
    };
  }

  /** The index after something that continues an operand, or the same index. */
  private int afterSuffix(int i) {
    Token last = text.get(i - 1);
    if (text.is(i, "[") || (text.is(i, "(") && last.isName())) {
      return text.after(i);
    } else if (continuesLiteral(i) || (text.is(i, "PRECISION") && last.is("DOUBLE"))) {
      return i + 1;
    } else if (text.is(i, "AT", "TIME", "ZONE")) {
      return after(i + 3);
    } else if (text.is(i, "FROM") && text.get(i + 2).in(Set.of("OVER", "IGNORE", "RESPECT"))) {
      return i + 2;
    }
    for (String[] link : LINKS) {
      if (text.is(i, link)) {
        return text.after(i + link.length - (text.opens(i + link.length - 1) ? 1 : 0));
      }
    }
    return i + ENDINGS.stream().filter(e -> text.is(i, e)).mapToInt(e -> e.length).sum();
  }

  private boolean continuesLiteral(int i) {
    Token last = text.get(i - 1);
    if (text.get(i).kind() == Token.Kind.STRING) {
      return last.in(TYPES) || last.kind() == Token.Kind.STRING;
    } else if (text.is(i, "TO")) {
      return text.get(i + 1).in(ExpressionScanner.UNITS);
    }
    return text.get(i).in(ExpressionScanner.UNITS)
        && (last.kind() == Token.Kind.STRING || last.is("TO"));
  }

  /** Whether a token can be the last of an expression, so that a name after it is an alias. */
  boolean ends(int i) {
    Token token = text.get(i);
    return token.kind() == Token.Kind.SYMBOL
        ? text.closes(i)
        : token.is("END")
            || text.is(i - 1, ".")
            || !(token.in(RESERVED) || token.in(UNRESERVED) || token.is("OVER"));
  }

  /** A select item without its alias. */
  TokenRange withoutAlias(TokenRange item) {
    int last = item.to() - 1;
    if (item.size() > 2 && text.is(last - 1, "AS")) {
      return new TokenRange(item.from(), last - 1);
    } else if (item.size() < 2 || !text.get(last).isName() || !ends(last - 1)) {
      return item;
    }
    int i = item.from();
    while (i < last) {
      i = Math.max(after(i), i + 1);
    }
    return i == last ? new TokenRange(item.from(), last) : item;
  }
}
