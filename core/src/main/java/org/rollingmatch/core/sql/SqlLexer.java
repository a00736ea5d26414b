package org.rollingmatch.core.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.sql.SqlDialect.Ability;

/**
 * Cuts SQL into tokens, in linear time. It accepts any text: a string, name or comment that is not
 * closed runs to the end, and the database reports it.
 */
public final class SqlLexer {
  private static final List<String> LONG_SYMBOLS = List.of("::", "<=", ">=", "<>", "!=", "||");
  private static final String POSTGRESQL_OPERATORS = "+-*/<>=~!@#%^&|";
  private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");

  private final String sql;
  private final SqlDialect dialect;
  private final boolean postgres;
  private int offset;

  private SqlLexer(String sql, SqlDialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.postgres = dialect.family() == SqlDialect.Family.POSTGRESQL;
  }

  public static List<Token> tokens(String sql, SqlDialect dialect) {
    SqlLexer lexer = new SqlLexer(sql, dialect);
    List<Token> tokens = new ArrayList<>();
    while (lexer.skipBlank()) {
      int start = lexer.offset;
      Token.Kind kind = lexer.read();
      tokens.add(new Token(kind, sql.substring(start, lexer.offset), start));
    }
    return tokens;
  }

  private char peek(int ahead) {
    return offset + ahead < sql.length() ? sql.charAt(offset + ahead) : '\0';
  }

  private boolean at(String text) {
    return sql.startsWith(text, offset);
  }

  /** Skips spaces and comments, and tells whether a token follows. */
  private boolean skipBlank() {
    while (offset < sql.length()) {
      char c = peek(0);
      if (c <= ' ' || Character.isSpaceChar(c)) {
        offset++;
      } else if (at("--") || (dialect.has(Ability.SLASH_COMMENTS) && at("//"))) {
        while (offset < sql.length() && peek(0) != '\n' && peek(0) != '\r') {
          offset++;
        }
      } else if (at("/*")) {
        skipComment();
      } else {
        return true;
      }
    }
    return false;
  }

  private void skipComment() {
    int depth = 0;
    do {
      int change = at("/*") ? 1 : at("*/") ? -1 : 0;
      depth += change;
      offset += change == 0 ? 1 : 2;
    } while (depth > 0 && offset < sql.length());
  }

  private Token.Kind read() {
    char c = peek(0);
    if (readString(c)) {
      return Token.Kind.STRING;
    } else if (c == '"' || (c == '`' && !postgres)) {
      readQuoted(c, false);
      return Token.Kind.QUOTED_NAME;
    } else if (c == '[' && dialect.family() == SqlDialect.Family.H2_BRACKETS) {
      readThrough("]", 1);
      return Token.Kind.QUOTED_NAME;
    } else if (isDigit(c) || (c == '.' && isDigit(peek(1)))) {
      readNumber();
      return Token.Kind.NUMBER;
    } else if (readParameter(c)) {
      return Token.Kind.PARAMETER;
    } else if (c != '$' && Character.isJavaIdentifierStart(sql.codePointAt(offset))) {
      readWord();
      return Token.Kind.WORD;
    }
    readSymbol();
    return Token.Kind.SYMBOL;
  }

  private boolean readString(char c) {
    boolean prefixed = peek(1) == '\'' && "EeNnXxBb".indexOf(c) >= 0;
    if (c == '\'' || prefixed) {
      offset += prefixed ? 1 : 0;
      readQuoted('\'', postgres && (c == 'E' || c == 'e'));
      return true;
    } else if (c == '$' && (postgres || (dialect.has(Ability.DOLLAR_STRINGS) && peek(1) == '$'))) {
      Matcher tag = DOLLAR_TAG.matcher(sql).region(offset, sql.length());
      if (tag.lookingAt()) {
        readThrough(tag.group(), tag.group().length());
        return true;
      }
    }
    return false;
  }

  private void readQuoted(char quote, boolean backslashes) {
    offset++;
    while (offset < sql.length() && (peek(0) != quote || peek(1) == quote)) {
      offset += peek(0) == quote || (backslashes && peek(0) == '\\') ? 2 : 1;
    }
    offset = Math.min(offset + 1, sql.length());
  }

  private void readThrough(String closing, int openingLength) {
    int found = sql.indexOf(closing, offset + openingLength);
    offset = found < 0 ? sql.length() : found + closing.length();
  }

  private void readNumber() {
    do {
      boolean exponent = (peek(0) == 'e' || peek(0) == 'E') && "+-".indexOf(peek(1)) >= 0;
      offset += exponent && isDigit(peek(2)) ? 2 : 1;
    } while (Character.isLetterOrDigit(peek(0)) || peek(0) == '.' || peek(0) == '_');
  }

  private boolean readParameter(char c) {
    boolean found =
        c == '?'
            ? !(postgres && peek(1) == '?')
            : c == '$' && dialect.has(Ability.DOLLAR_PARAMETERS) && isDigit(peek(1));
    if (found) {
      do {
        offset++;
      } while (isDigit(peek(0)));
    }
    return found;
  }

  private void readWord() {
    do {
      offset += Character.charCount(sql.codePointAt(offset));
    } while (offset < sql.length()
        && peek(0) > ' '
        && (Character.isJavaIdentifierPart(sql.codePointAt(offset))
            || (peek(0) == '#' && dialect.has(Ability.HASH_IN_NAMES))));
  }

  private void readSymbol() {
    if (postgres && POSTGRESQL_OPERATORS.indexOf(peek(0)) >= 0) {
      // An operator such as ->> or <@ is one token, so that its parts are not taken for
      // comparisons.
      do {
        offset++;
      } while (continuesOperator(peek(0)) && !at("/*"));
    } else if (at("??") || LONG_SYMBOLS.stream().anyMatch(this::at)) {
      offset += 2;
    } else {
      offset += Character.charCount(sql.codePointAt(offset));
    }
  }

  /** A sign starts a new token, as in {@code <-1}. */
  private static boolean continuesOperator(char c) {
    return c != '+' && c != '-' && POSTGRESQL_OPERATORS.indexOf(c) >= 0;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }
}
