package org.rollingmatch.core.plan;

import static org.rollingmatch.core.Fault.TOO_LARGE;
import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * The scale on which a pair of roll types is ordered and measured. Each is a row of the table "Roll
 * values and limits" in docs/clause.md.
 */
public enum RollDomain {
  /** Exact numbers. */
  EXACT,
  /** Doubles. */
  FLOAT,
  /** Two dates, in days. */
  DAYS,
  /** Timestamps, or a date and a timestamp, in seconds. */
  TIMESTAMP,
  /** Times of day, in seconds. */
  TIME,
  /** Intervals of days to seconds, in seconds. */
  ELAPSED,
  /** Rows and text, which have an order and no distance. */
  ORDER,
  /** Two untyped NULLs. */
  UNTYPED;

  private static final long DAY = 86_400;
  private static final BigDecimal DAY_DECIMAL = BigDecimal.valueOf(DAY);

  /**
   * The largest exponent of a decimal. Exact subtraction takes time and memory in proportion to it.
   */
  private static final int MOST_DIGITS = 200_000;

  /** More months than lie between any two dates, so a longer limit is as good as none. */
  private static final long MOST_MONTHS = 24_000_000_000L;

  /**
   * The domain of a left roll value and a master value.
   *
   * @param part where the master value stands: TO or THROUGH
   * @throws MatchException if the two cannot be rolled against each other
   */
  public static RollDomain of(
      ValueKind left, String leftName, ValueKind master, String masterName, Part part) {
    checkRolls(left, leftName, Part.ROLL);
    checkRolls(master, masterName, part);
    ValueKind a = left == ValueKind.UNTYPED ? master : left;
    ValueKind b = master == ValueKind.UNTYPED ? left : master;
    if (a == ValueKind.UNTYPED) {
      return UNTYPED;
    } else if (a.isNumber() && b.isNumber()) {
      return a == ValueKind.FLOAT || b == ValueKind.FLOAT ? FLOAT : EXACT;
    } else if (a == ValueKind.DAY_INTERVAL && a == b) {
      return ELAPSED;
    } else if (!areTimesAlike(a, b)) {
      throw mismatch(a, leftName, b, masterName, conversion(EnumSet.of(a, b))).in(part);
    } else if (a.isZoned() != b.isZoned()) {
      throw mismatch(a, leftName, b, masterName, "CAST one, to say which time zone is meant")
          .in(part);
    } else if (a.isTimeOfDay()) {
      return TIME;
    }
    return a == ValueKind.DATE && b == ValueKind.DATE ? DAYS : TIMESTAMP;
  }

  private static boolean areTimesAlike(ValueKind a, ValueKind b) {
    return (a.hasDate() && b.hasDate()) || (a.isTimeOfDay() && b.isTimeOfDay());
  }

  /** How to bring two kinds together, most of which no CAST turns into each other. */
  private static String conversion(Set<ValueKind> kinds) {
    boolean number = kinds.stream().anyMatch(ValueKind::isNumber);
    if (kinds.contains(ValueKind.DAY_INTERVAL)) {
      return number
          ? "Give the number a unit, as in n * INTERVAL '1' SECOND"
          : "Add the interval to the moment that it counts from";
    }
    return number
        ? "Add the number to the moment that it counts from, as in DATE '1960-01-01' + n * INTERVAL"
            + " '1' DAY"
        : "CAST a timestamp to TIME, or add the time to its date";
  }

  private static MatchException mismatch(
      ValueKind left, String leftName, ValueKind master, String masterName, String fix) {
    return WRONG_TYPE.error(
        "Cannot roll %s, which is %s, to %s, which is %s. %s.",
        leftName, left.describe(), masterName, master.describe(), fix);
  }

  private static void checkRolls(ValueKind kind, String name, Part part) {
    String fix =
        switch (kind) {
          case TEXT ->
              "CAST it to a number, date, time or timestamp; with our H2 functions, DTC_DATE reads"
                  + " ISO 8601 text. Only an ASOF JOIN rolls one text to another, in their sort"
                  + " order.";
          case MONTH_INTERVAL ->
              "Months differ in length; to count them, write 12 * EXTRACT(YEAR FROM x) +"
                  + " EXTRACT(MONTH FROM x).";
          case OTHER ->
              "CAST it to a number, date, time or timestamp. The clause also takes a row as a list"
                  + " of its fields: ROLL (a.x, a.y) TO (b.x, b.y).";
          default -> "";
        };
    if (!fix.isEmpty()) {
      throw WRONG_TYPE
          .error("Cannot roll on %s: it is %s. %s", name, kind.describe(), fix)
          .in(part);
    }
  }

  /** Whether two roll values are texts. One may be an untyped NULL or parameter. */
  public static boolean areText(ValueKind left, ValueKind master) {
    return EnumSet.of(ValueKind.UNTYPED, left, master)
        .equals(EnumSet.of(ValueKind.UNTYPED, ValueKind.TEXT));
  }

  /** The error for NEAREST, a limit or THROUGH in {@link #ORDER}. */
  public static MatchException noDistance(String rollName, Part part) {
    String rule =
        switch (part) {
          case BACK_LIMIT, FORWARD_LIMIT ->
              "a limit. Write that as a term of ON, such as a.t - b.t <= 5";
          case THROUGH -> "THROUGH. Write that as a term of ON, such as b.stop >= a.t";
          default -> "NEAREST. Use BACK or FORWARD";
        };
    return WRONG_TYPE
        .error("%s has an order but no distance, so it cannot go with %s.", rollName, rule)
        .in(part);
  }

  /** Refuses a limit whose type does not measure this domain. */
  void checkLimit(ValueKind kind, String name, String rollName) {
    boolean interval = kind == ValueKind.DAY_INTERVAL || kind == ValueKind.MONTH_INTERVAL;
    boolean fits =
        switch (this) {
          case EXACT, FLOAT -> kind.isNumber();
          case DAYS, UNTYPED -> kind.isNumber() || interval;
          case TIMESTAMP -> interval;
          case TIME, ELAPSED -> kind == ValueKind.DAY_INTERVAL;
          case ORDER -> throw noDistance(rollName, Part.BACK_LIMIT);
        };
    if (!fits && kind != ValueKind.UNTYPED) {
      throw WRONG_TYPE.error(
          "The limit %s is %s, but a limit on %s must be %s.",
          name,
          kind.describe(),
          rollName,
          switch (this) {
            case EXACT, FLOAT, ORDER -> "a number";
            case DAYS, UNTYPED -> "a number of days or an INTERVAL";
            case TIMESTAMP -> "an INTERVAL, such as INTERVAL '3' MINUTE or '3 minutes'";
            case TIME, ELAPSED -> "an INTERVAL of hours, minutes or seconds, such as '3 minutes'";
          });
    }
  }

  /** A roll value on this scale, or null if it is NULL or NaN. */
  public @Nullable Number value(CellType type, @Nullable Object cell) {
    if (cell == null) {
      return null;
    }
    Number number = type.number(cell);
    if (RollArithmetic.isNaN(number)) {
      return null;
    } else if (this == FLOAT) {
      return number.doubleValue() + 0.0;
    } else if (this == TIMESTAMP && type.kind() == ValueKind.DATE && number instanceof Long days) {
      return days * DAY;
    } else if (number instanceof BigDecimal decimal && Math.abs(decimal.scale()) > MOST_DIGITS) {
      throw TOO_LARGE.error(
          "The roll value %s has an exponent beyond %,d. CAST the column to DOUBLE PRECISION.",
          decimal, MOST_DIGITS);
    }
    return number;
  }

  /** The start of the day in which a timestamp lies. An infinite one is its own start. */
  public static Number midnightOf(Number seconds) {
    if (seconds instanceof Double) {
      return seconds;
    } else if (seconds instanceof Long whole) {
      return whole - Math.floorMod(whole, DAY);
    }
    return RollArithmetic.decimal(seconds).divide(DAY_DECIMAL, 0, RoundingMode.FLOOR).longValue()
        * DAY;
  }

  /**
   * The greatest distance that a limit allows, or null for any.
   *
   * @param amount neither negative nor NaN
   * @param from the left value, from which months are counted
   */
  @Nullable Number reach(ValueKind kind, Number amount, Number from, Side side) {
    if (amount instanceof Double value && value.isInfinite()) {
      return null;
    } else if (this == FLOAT) {
      return amount.doubleValue() + 0.0;
    } else if (kind == ValueKind.MONTH_INTERVAL) {
      return calendarReach(amount, from, side);
    } else if (kind == ValueKind.DAY_INTERVAL && this == DAYS) {
      return RollArithmetic.decimal(amount).divide(DAY_DECIMAL, 0, RoundingMode.FLOOR);
    }
    return amount instanceof Double ? RollArithmetic.decimal(amount) : amount;
  }

  /**
   * The days that some months span from a left roll value, for an engine whose intervals mix months
   * with days. Null means that they reach past the calendar.
   */
  public @Nullable Long daysIn(long months, CellType type, @Nullable Object cell, Side side) {
    Number from = value(type, cell);
    Number reach = calendarReach(Math.abs(months), from == null ? 0L : from, side);
    return reach == null
        ? null
        : Long.signum(months) * reach.longValue() / (this == DAYS ? 1 : DAY);
  }

  private @Nullable Number calendarReach(Number months, Number from, Side side) {
    if (from instanceof Double) {
      return 0L; // Only an equal infinity lies within a finite limit.
    } else if (RollArithmetic.compare(months, MOST_MONTHS) > 0) {
      return null;
    }
    long day =
        this == DAYS
            ? from.longValue()
            : RollArithmetic.decimal(from).divide(DAY_DECIMAL, 0, RoundingMode.FLOOR).longValue();
    try {
      long signed = side == Side.BACK ? -months.longValue() : months.longValue();
      long days = Math.abs(LocalDate.ofEpochDay(day).plusMonths(signed).toEpochDay() - day);
      return this == DAYS ? days : days * DAY;
    } catch (DateTimeException pastTheCalendar) {
      return null;
    }
  }
}
