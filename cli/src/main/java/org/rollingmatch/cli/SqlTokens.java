package org.rollingmatch.cli;

import java.util.List;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlLexer;
import org.rollingmatch.core.sql.Token;

/** The tokens of some SQL, and what is left open at its end. Comments are not tokens. */
record SqlTokens(List<Token> tokens, Unclosed unclosed) {
  /** What the text ends inside of. */
  enum Unclosed {
    NOTHING,
    STRING,
    QUOTED_NAME,
    COMMENT
  }

  /**
   * The lexer does not report an unclosed quote or comment, but lets it run to the end. So this
   * adds a semicolon on a line of its own, and sees whether that comes back as a token or what
   * swallowed it.
   */
  static SqlTokens of(String sql, SqlDialect.Family family) {
    SqlDialect dialect = new SqlDialect(family, SqlDialect.Fold.NONE, false);
    List<Token> tokens = SqlLexer.tokens(sql + "\n;", dialect);
    if (tokens.isEmpty()) {
      return new SqlTokens(tokens, Unclosed.COMMENT);
    }
    Token last = tokens.get(tokens.size() - 1);
    if (last.start() > sql.length()) {
      return new SqlTokens(tokens.subList(0, tokens.size() - 1), Unclosed.NOTHING);
    }
    if (last.end() <= sql.length()) {
      return new SqlTokens(tokens, Unclosed.COMMENT);
    }
    return new SqlTokens(
        tokens, last.kind() == Token.Kind.STRING ? Unclosed.STRING : Unclosed.QUOTED_NAME);
  }
}
