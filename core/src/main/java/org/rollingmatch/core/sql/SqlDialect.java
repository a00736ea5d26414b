package org.rollingmatch.core.sql;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;

/**
 * What differs between databases in how SQL text is read: its tokens, its names and its abilities.
 *
 * @param ignoreCase whether even quoted names match in any letter case
 */
public record SqlDialect(Family family, Fold unquoted, boolean ignoreCase) {
  /** Standard SQL, for a database that we know nothing about. */
  public static final SqlDialect STANDARD = new SqlDialect(Family.STANDARD, Fold.UPPER, false);

  private static final Set<Ability> OF_STANDARD =
      EnumSet.of(
          Ability.LATERAL,
          Ability.CTES_COMPUTED_ONCE,
          Ability.CTES_HIDE_TABLES,
          Ability.MERGES_USING_COLUMNS);
  private static final Set<Ability> OF_H2 =
      EnumSet.of(
          Ability.SLASH_COMMENTS,
          Ability.DOLLAR_STRINGS,
          Ability.DOLLAR_PARAMETERS,
          Ability.HASH_IN_NAMES,
          Ability.VARIABLES,
          Ability.QUALIFY_AND_MINUS,
          Ability.NEEDS_DETOURS,
          Ability.BARE_UNITS,
          Ability.LABELS_BY_TEXT);
  private static final Set<Ability> OF_POSTGRESQL =
      EnumSet.of(
          Ability.DOLLAR_STRINGS,
          Ability.QUESTION_MARK_OPERATOR,
          Ability.RETURNING,
          Ability.LATERAL,
          Ability.WHOLE_ROWS,
          Ability.JOINED_SOURCES,
          Ability.CTES_COMPUTED_ONCE,
          Ability.CTES_HIDE_TABLES,
          Ability.MERGES_USING_COLUMNS,
          Ability.GROUPS_BY_INPUTS);

  /**
   * Whose SQL it is. That settles its {@link Ability abilities}, and its strings and quoted names.
   */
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
    /** Comments that start with two slashes. */
    SLASH_COMMENTS,
    /** Strings between two dollar signs on each side. */
    DOLLAR_STRINGS,
    /** Parameters written $1, $2 and so on. */
    DOLLAR_PARAMETERS,
    /** An unquoted name may hold #. */
    HASH_IN_NAMES,
    /** Session variables, written {@code @name}. */
    VARIABLES,
    /** In a statement that is not prepared, {@code ?} is an operator. */
    QUESTION_MARK_OPERATOR,
    /** The key words QUALIFY and MINUS. */
    QUALIFY_AND_MINUS,
    /**
     * Gives wrong rows for some SQL, as when it moves a condition into a query that counts rows.
     */
    NEEDS_DETOURS,
    /** The key word RETURNING. */
    RETURNING,
    /** Functions such as DATEADD take a unit as a bare word. */
    BARE_UNITS,
    /** A FROM item may read the items before it. */
    LATERAL,
    /** A table's alias is also a value: its whole row. */
    WHOLE_ROWS,
    /** UPDATE, DELETE and MERGE take a join as their source. */
    JOINED_SOURCES,
    /** A CTE is computed once, however often it is named. */
    CTES_COMPUTED_ONCE,
    /** A CTE hides a table of the same name. */
    CTES_HIDE_TABLES,
    /** The bare name of a USING column can be used after the join. */
    MERGES_USING_COLUMNS,
    /** A select item without a label is labelled with its own text. */
    LABELS_BY_TEXT,
    /**
     * GROUP BY takes an input column before an output column, and a primary key stands for its
     * table.
     */
    GROUPS_BY_INPUTS
  }

  public boolean has(Ability ability) {
    Set<Ability> abilities =
        switch (family) {
          case STANDARD -> OF_STANDARD;
          case H2, H2_BRACKETS -> OF_H2;
          case POSTGRESQL -> OF_POSTGRESQL;
        };
    return abilities.contains(ability);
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
