package org.rollingmatch.core.sql;

import java.util.Locale;

/**
 * What differs between databases in how SQL text is cut into tokens and names are compared.
 *
 * @param ignoreCase whether even quoted names match in any letter case
 */
public record SqlDialect(Family family, Fold unquoted, boolean ignoreCase) {
  /** Standard SQL, for a database that we know nothing about. */
  public static final SqlDialect STANDARD = new SqlDialect(Family.STANDARD, Fold.UPPER, false);

  /** The rules for strings, quoted names and comments. */
  public enum Family {
    STANDARD,
    /** Adds backticks, {@code $$} strings and {@code //} comments. */
    H2,
    /** H2 in SQL Server mode, which also quotes names in square brackets. */
    H2_BRACKETS,
    /** Adds {@code E} strings with backslashes, and {@code $tag$} strings. */
    POSTGRESQL
  }

  /** How an unquoted name is stored. */
  public enum Fold {
    UPPER,
    LOWER,
    NONE
  }

  /** Something that one database's SQL has, or does, and another's may not. */
  public enum Ability {
    /** Session variables, written {@code @name}. */
    VARIABLES,
    /** In a statement that is not prepared, {@code ?} is an operator. */
    QUESTION_MARK_OPERATOR
  }

  public boolean has(Ability ability) {
    return switch (ability) {
      case VARIABLES -> isH2();
      case QUESTION_MARK_OPERATOR -> !isH2();
    };
  }

  public boolean isH2() {
    return family == Family.H2 || family == Family.H2_BRACKETS;
  }

  /** The name that an unquoted word stands for. */
  public String fold(String word) {
    return switch (unquoted) {
      case UPPER -> word.toUpperCase(Locale.ROOT);
      case LOWER -> family == Family.POSTGRESQL ? lowerAscii(word) : word.toLowerCase(Locale.ROOT);
      case NONE -> word;
    };
  }

  private static String lowerAscii(String word) {
    StringBuilder lower = new StringBuilder();
    word.chars().forEach(c -> lower.append((char) (c < 128 ? Character.toLowerCase(c) : c)));
    return lower.toString();
  }

  public boolean same(String name, String other) {
    return ignoreCase ? name.equalsIgnoreCase(other) : name.equals(other);
  }

  /** A name as SQL, whatever it holds. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
