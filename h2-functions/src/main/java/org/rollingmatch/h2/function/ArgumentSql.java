package org.rollingmatch.h2.function;

import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.TOO_LARGE;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.util.List;
import java.util.Set;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;

/** Checks SQL that arrives in an argument of the function, before H2 sees any of it. */
final class ArgumentSql {
  private static final int MOST_DEPTH = 100;
  private static final Set<String> DELTAS = Set.of("OLD", "NEW", "FINAL");

  private ArgumentSql() {}

  /** One condition, in parentheses that nothing in it can close. */
  static String condition(String text, SqlDialect dialect) {
    return enclosed("(" + text + "\n)", text, "wh", "one condition", dialect);
  }

  /** A measure's argument, in such parentheses. */
  static SqlMatch.Term measured(SqlMatch.Term argument, SqlDialect dialect) {
    return new SqlMatch.Term(
        enclosed(
            "(" + argument.sql() + ")",
            argument.name(),
            "A measure's argument",
            "one expression",
            dialect),
        argument.name());
  }

  /** A query in parentheses, with nothing after them. */
  static String query(String text, String argument, SqlDialect dialect) {
    return enclosed(text + "\n", text, argument, "one query in parentheses", dialect);
  }

  /** Refuses all but a table's name, which may have a schema and a catalog. */
  static void checkName(String text, String argument, SqlDialect dialect) {
    List<Token> tokens = SqlLexer.tokens(text, dialect);
    boolean name = tokens.size() % 2 == 1;
    for (int i = 0; name && i < tokens.size(); i++) {
      name = i % 2 == 0 ? tokens.get(i).isName() : tokens.get(i).is(".");
    }
    if (!name || tokens.size() > 5) {
      throw SYNTAX.error(
          "%s is '%s', but must be the name of a table or view, or a query in parentheses.",
          argument, text);
    }
  }

  private static String enclosed(
      String sql, String text, String argument, String expected, SqlDialect dialect) {
    TokenList tokens = new TokenList(sql, dialect);
    if (tokens.depth() > MOST_DEPTH) {
      throw TOO_LARGE.error("%s nests deeper than %d parentheses.", argument, MOST_DEPTH);
    }
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean unclosed = token.is("(") && !tokens.is(tokens.inside(i).to(), ")");
      if (token.is(";") || unclosed || tokens.after(0) < tokens.size()) {
        throw SYNTAX.error(
            "%s is '%s', but must be %s and nothing more. Check its parentheses and quotes.",
            argument, text, expected);
      } else if (token.kind() == Token.Kind.PARAMETER) {
        throw UNSUPPORTED.error(
            "%s holds a ?, which nothing can bind. Use a variable such as @name.", argument);
      } else if (token.in(DELTAS) && tokens.is(i + 1, "TABLE")) {
        throw UNSUPPORTED.error(
            "%s holds a %s TABLE, which changes data. Run that statement by itself first.",
            argument, token.text());
      }
    }
    return sql;
  }
}
