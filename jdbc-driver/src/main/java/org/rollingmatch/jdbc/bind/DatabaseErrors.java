package org.rollingmatch.jdbc.bind;

import static org.rollingmatch.core.Fault.SYNTAX;

import java.sql.SQLException;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.TokenList;

/** Rewords a database's errors about our rewritten SQL as errors about the user's own. */
public final class DatabaseErrors {

  /**
   * H2's syntax error: the SQL before its mark {@code [*]}, the SQL after it, and what it expected.
   */
  private static final Pattern H2_SYNTAX =
      Pattern.compile("(?s)Syntax error in SQL statement \"(.*?)\\[\\*](.*?)\"(; expected .*)?$");

  private static final Pattern H2_ESCAPE = Pattern.compile("\\\\(\\p{XDigit}{4})|\\\\\\\\|\"\"");

  /** A name in double quotes, without its qualifiers. */
  private static final Pattern NAME = Pattern.compile("\"(?:[^\".]*\\.)*([^\".]+)\"");

  /** Where H2 starts to quote the statement, and PostgreSQL gives a position in it. */
  private static final Pattern TAIL =
      Pattern.compile("(?s); SQL statement:.*| \\[\\d+-\\d+]$|\\s+Position: \\d+");

  private DatabaseErrors() {}

  /** What went wrong, without our SQL. */
  static String reason(SQLException e) {
    String message =
        InternalNames.hide(TAIL.matcher(String.valueOf(e.getMessage())).replaceAll(""));
    Matcher syntax = H2_SYNTAX.matcher(message);
    // In another language, H2 gives the English message after the translation.
    if (!syntax.find()) {
      return message;
    }
    String near = unescape(syntax.group(2)).strip().replaceAll("(?s)\\s.*", "");
    return "Syntax error "
        + (near.isEmpty() ? "at the end" : "near " + near)
        + Objects.toString(syntax.group(3), "");
  }

  /**
   * A database's error in the user's terms, with its place in the statement where that can be told.
   */
  public static MatchException located(SQLException e, TokenList text) {
    MatchException error = SYNTAX.error("%s", reason(e)).causedBy(e);
    int offset = String.valueOf(e.getSQLState()).startsWith("42") ? offset(e, text) : -1;
    return offset < 0 ? error : text.atOffset(offset, error);
  }

  /** Where the text or name that a message quotes stands in the user's SQL, or -1. */
  private static int offset(SQLException e, TokenList text) {
    Matcher syntax = H2_SYNTAX.matcher(TAIL.matcher(String.valueOf(e.getMessage())).replaceAll(""));
    if (syntax.find()) {
      String before = unescape(syntax.group(1));
      int start = text.get(0).start();
      return text.sql().startsWith(before, start)
          ? start + before.length()
          : text.sql().lastIndexOf(unescape(syntax.group(2)));
    }
    Matcher name = NAME.matcher(reason(e));
    if (!name.find()) {
      return -1;
    }
    return IntStream.range(0, text.size())
        .filter(i -> text.get(i).isName() && text.name(i).equals(name.group(1)))
        .map(i -> text.get(text.is(i - 1, ".") ? i - 2 : i).start())
        .findFirst()
        .orElse(-1);
  }

  private static String unescape(String quoted) {
    return H2_ESCAPE
        .matcher(quoted)
        .replaceAll(
            escape ->
                Matcher.quoteReplacement(
                    escape.group(1) == null
                        ? escape.group().substring(1)
                        : Character.toString(Integer.parseInt(escape.group(1), 16))));
  }
}
