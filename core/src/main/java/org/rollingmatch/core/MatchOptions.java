package org.rollingmatch.core;

import static org.rollingmatch.core.Fault.INVALID_OPTION;
import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.util.Optional;
import org.rollingmatch.core.MatchException.Part;

/**
 * The words of a match. Holds no column and no engine type, so every front end builds the same one.
 *
 * @param strictly whether master values equal to the left value are excluded
 * @param prefer the side that wins at equal distance, if the user named one
 * @param ends the ENDS, if the user named them
 * @param through whether master rows have an end
 * @param audit whether the audit columns are wanted
 */
public record MatchOptions(
    Join join,
    Direction direction,
    boolean strictly,
    Optional<Side> prefer,
    Optional<Ends> ends,
    boolean through,
    Keep keep,
    boolean audit,
    WindowOptions window) {
  /**
   * What a match makes of the master rows in reach of a left row. Fast paths and pushdowns do not
   * ask for this, but for the properties that follow from it: {@code OutputRows} and {@code
   * Contributors}.
   */
  public enum Form {
    /** It takes the one closest row. */
    CLOSEST_ROW,
    /** TAKE alone: it gives each row of the window. */
    TAKEN_ROWS,
    /** CHOOSE BY: it takes the first row by some values. */
    CHOSEN_ROW,
    /** It gives measures in place of a row. */
    MEASURES
  }

  /** Which rows a match gives. */
  public enum Join {
    /** Every left row. */
    LEFT,
    /** The matched left rows. */
    INNER,
    /**
     * INNER, with a warning if it drops a row: an ASOF JOIN in words that Snowflake reads as LEFT.
     */
    UNSTATED,
    /** As INNER, and then the <em>unused</em> master rows: those that no left row got. */
    RIGHT,
    /** As LEFT, and then the unused master rows. */
    FULL,
    /** The matched left rows, without their winners. */
    SEMI,
    /** The unmatched left rows. */
    ANTI;

    /** Whether a left row is in the output. */
    public boolean keeps(boolean matched) {
      return matched ? this != ANTI : this == LEFT || this == FULL || this == ANTI;
    }

    public boolean addsUnusedRows() {
      return this == RIGHT || this == FULL;
    }

    /** Whether the match only tests left rows, and gives no column of its own. */
    public boolean onlyFilters() {
      return this == SEMI || this == ANTI;
    }
  }

  /** Where to look from the left value. */
  public enum Direction {
    BACK,
    FORWARD,
    NEAREST
  }

  /** One side of the left value. */
  public enum Side {
    BACK,
    FORWARD
  }

  /** Which outermost master rows match a left value that lies outside them all. */
  public enum Ends {
    NONE,
    FIRST,
    LAST,
    BOTH
  }

  /** Which duplicate wins. UNSTATED is FIRST with a warning. */
  public enum Keep {
    UNSTATED,
    FIRST,
    LAST,
    UNIQUE
  }

  public MatchOptions {
    if (prefer.isPresent() && direction != Direction.NEAREST) {
      throw INVALID_OPTION
          .error("A %s match has no ties between sides. Use NEAREST or drop PREFER.", direction)
          .in(Part.PREFER);
    }
    if (through && direction != Direction.BACK) {
      throw INVALID_OPTION
          .error("THROUGH works only with BACK, not %s. Use BACK or drop THROUGH.", direction)
          .in(Part.THROUGH);
    }
    if (through && ends.isPresent()) {
      throw INVALID_OPTION
          .error("THROUGH already says how long a master row lasts. Drop ENDS or THROUGH.")
          .in(Part.ENDS);
    }
    checkWindow(join, direction, ends, window);
    if (join.onlyFilters()
        && (keep != Keep.UNSTATED || audit || window.form() != Form.CLOSEST_ROW)) {
      throw INVALID_OPTION.error(
          "An ASOF %s JOIN gives only left rows, and takes no option but a limit. Drop the others,"
              + " or write ASOF LEFT JOIN.",
          join);
    }
  }

  private static void checkWindow(
      Join join, Direction direction, Optional<Ends> ends, WindowOptions window) {
    if (ends.isPresent() && window.form() != Form.CLOSEST_ROW) {
      throw INVALID_OPTION
          .error(
              "ENDS plays no part in a window, so it cannot go with TAKE, CHOOSE BY or MEASURES."
                  + " Drop ENDS.")
          .in(Part.ENDS);
    } else if (join.addsUnusedRows() && window.form() == Form.MEASURES) {
      throw INVALID_OPTION
          .error(
              "A %s match adds master rows, and MEASURES gives none. Use LEFT or INNER; or TAKE ALL"
                  + " and GROUP BY.",
              join)
          .in(Part.MEASURES);
    } else if (direction != Direction.NEAREST
        && window.measures().stream()
            .anyMatch(measure -> measure.aggregate() == Measure.Aggregate.INTERPOLATE)) {
      throw INVALID_OPTION
          .error(
              "INTERPOLATE needs a row on each side. Use a ROLLING MATCH with NEAREST, not %s.",
              direction)
          .in(Part.MEASURES);
    }
  }

  /** A match that takes the closest row. */
  public MatchOptions(
      Join join,
      Direction direction,
      boolean strictly,
      Optional<Side> prefer,
      Optional<Ends> ends,
      boolean through,
      Keep keep,
      boolean audit) {
    this(join, direction, strictly, prefer, ends, through, keep, audit, WindowOptions.NONE);
  }

  /** A match in a direction, with every other word at its default. */
  public static MatchOptions of(Join join, Direction direction, boolean strictly) {
    return new MatchOptions(
        join, direction, strictly, Optional.empty(), Optional.empty(), false, Keep.UNSTATED, false);
  }

  /**
   * These options in the direction that an ASOF JOIN means by {@code left comparison master}, such
   * as {@code >=}.
   */
  public MatchOptions asof(String comparison) {
    Direction implied =
        switch (comparison) {
          case ">=", ">" -> Direction.BACK;
          case "<=", "<" -> Direction.FORWARD;
          default -> throw asofNeedsOneInequality(0);
        };
    return new MatchOptions(
        join, implied, !comparison.endsWith("="), prefer, ends, through, keep, audit, window);
  }

  public MatchOptions withJoin(Join other) {
    return new MatchOptions(other, direction, strictly, prefer, ends, through, keep, audit, window);
  }

  public MatchOptions withWindow(WindowOptions other) {
    return new MatchOptions(join, direction, strictly, prefer, ends, through, keep, audit, other);
  }

  public Form form() {
    return window.form();
  }

  /** Whether the output has the master's own columns. */
  public boolean givesMasterColumns() {
    return !join.onlyFilters() && form() != Form.MEASURES;
  }

  /** The error for a name of a master column, outside a match that does not give those. */
  public MatchException masterColumnIsMissing(String written) {
    return form() == Form.MEASURES
        ? UNKNOWN_COLUMN.error(
            "There is no %s: after MEASURES, the master has only the measures as its columns. Add a"
                + " measure, such as CLOSEST(x) AS x.",
            written)
        : UNKNOWN_COLUMN.error(
            "There is no %s: an ASOF %s JOIN gives only the left's columns. Write ASOF LEFT JOIN to"
                + " get the master's.",
            written, join);
  }

  /** Whether it is a warning or an error when stored order chooses among duplicates. */
  public boolean reportsDuplicates() {
    return !join.onlyFilters() && (keep == Keep.UNSTATED || keep == Keep.UNIQUE);
  }

  /**
   * Whether the order in which master rows arrive can show in the output. Under KEEP UNIQUE, it
   * does in {@code match_rank}.
   */
  public boolean needsStoredOrder() {
    return keep != Keep.UNIQUE || form() != Form.CLOSEST_ROW;
  }

  /** The error for an ASOF JOIN that has {@code found} inequalities between its sides, not one. */
  public static MatchException asofNeedsOneInequality(int found) {
    return INVALID_OPTION.error(
        "ASOF JOIN needs exactly one inequality (>=, >, <= or <) between a left value and a master"
            + " value, but has %d. Write one, such as a.t >= b.t; for further conditions use"
            + " MATCH_CONDITION or ROLLING MATCH.",
        found);
  }

  /** The error for a pair of roll values that is also a pair of keys. */
  public static MatchException rollIsKey(String name) {
    return INVALID_OPTION
        .error(
            "%1$s is both a key and the roll value, so only equal values could match. Take %1$s out"
                + " of the keys; or, for an exact match, write a plain join.",
            name)
        .in(Part.ROLL);
  }

  /**
   * Whether the closest row on a side is a candidate.
   *
   * @param inside whether some eligible row equals the left value or lies on its other side
   */
  public boolean looks(Side side, boolean inside) {
    if (inside || ends.isEmpty()) {
      return direction != (side == Side.BACK ? Direction.FORWARD : Direction.BACK);
    }
    return ends.get() == Ends.BOTH || ends.get() == (side == Side.BACK ? Ends.LAST : Ends.FIRST);
  }

  /** Whether a winner can ever lie on this side. */
  public boolean reaches(Side side) {
    return looks(side, true) || looks(side, false);
  }

  /** Refuses the clause's {@code WITHIN x side} where it could have no effect. */
  public void checkLimitOn(Side side) {
    if (!reaches(side)) {
      throw INVALID_OPTION
          .error(
              "WITHIN ... %s has no effect, because this %s match never looks %s. Drop that limit,"
                  + " or use a ROLLING MATCH with NEAREST.",
              side, direction, side == Side.BACK ? "back" : "forward")
          .in(side == Side.BACK ? Part.BACK_LIMIT : Part.FORWARD_LIMIT);
    }
  }

  /** Every option in the clause's words, for plans. Different options give different text. */
  @Override
  public String toString() {
    return (join == Join.UNSTATED ? Join.INNER : join)
        + (strictly ? " STRICTLY " : " ")
        + direction
        + (through ? " THROUGH" : "")
        + prefer.map(side -> " PREFER " + side).orElse("")
        + ends.map(value -> " ENDS " + value).orElse("")
        + (keep == Keep.UNSTATED ? "" : " KEEP " + keep)
        + window
        + (audit ? " WITH AUDIT" : "");
  }
}
