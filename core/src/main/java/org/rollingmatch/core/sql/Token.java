package org.rollingmatch.core.sql;

import java.util.Locale;
import java.util.Set;

/** A token of SQL: its kind, its text as written, and where that starts. */
public record Token(Kind kind, String text, int start) {
  /** What a token is. Spaces and comments are not tokens. */
  public enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    PARAMETER,
    SYMBOL,
    END
  }

  public int end() {
    return start + text.length();
  }

  /** Whether this is the given unquoted word, in any letter case, or the given symbol. */
  public boolean is(String word) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(word);
  }

  /** Whether this is one of the given upper-case words or symbols. */
  public boolean in(Set<String> words) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL)
        && words.contains(text.toUpperCase(Locale.ROOT));
  }

  public boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  /** The name that a word or quoted name stands for. */
  public String name(SqlDialect dialect) {
    if (kind == Kind.WORD) {
      return dialect.fold(text);
    }
    String quote = text.substring(text.length() - 1);
    String name = text.substring(1, Math.max(1, text.length() - 1)).replace(quote + quote, quote);
    return quote.equals("`") ? dialect.fold(name) : name;
  }
}
