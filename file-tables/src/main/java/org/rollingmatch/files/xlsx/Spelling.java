package org.rollingmatch.files.xlsx;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.files.column.Years;

/**
 * A cell's value in the one way that it is written, whatever the cell's format or locale.
 *
 * @param text empty for a blank cell
 * @param typed whether it is a number, date, time or boolean
 */
record Spelling(String text, boolean typed) {
  static final Spelling BLANK = new Spelling("", false);

  private static final long DAY_MILLIS = 86_400_000;
  static final long DAY_ZERO_1900 = LocalDate.of(1899, 12, 30).toEpochDay();
  private static final long DAY_ZERO_1904 = LocalDate.of(1904, 1, 1).toEpochDay();

  /** The number of 29 February 1900, a day that only Excel has. */
  static final int FALSE_LEAP_DAY = 60;

  /** More days than any date has, and few enough to count in milliseconds. */
  private static final double MAX_DAYS = 1e7;

  private static final int SAFE_DIGITS = 15;
  private static final int MAX_PLAIN_EXPONENT = 30;
  private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");

  static Spelling ofText(String text) {
    return new Spelling(text.replace("\r\n", "\n"), false);
  }

  /** Decodes the characters that XML cannot hold, which a workbook writes as {@code _x000D_}. */
  static String unescape(String text) {
    if (!text.contains("_x")) {
      return text;
    }
    return ESCAPE
        .matcher(text)
        .replaceAll(
            code ->
                Matcher.quoteReplacement(Character.toString(Integer.parseInt(code.group(1), 16))));
  }

  /** Throws NumberFormatException unless {@code stored} is a finite number. */
  static Spelling ofNumber(String stored, NumberFormat format, boolean from1904) {
    double value = Double.parseDouble(stored);
    if (format == NumberFormat.NUMBER || !(Math.abs(value) < MAX_DAYS)) {
      return new Spelling(decimal(stored, value), format == NumberFormat.NUMBER);
    }
    long wholeDays = (long) Math.floor(value);
    long millis = wholeDays * DAY_MILLIS + Math.round((value - wholeDays) * DAY_MILLIS);
    boolean withinDay = value >= 0 && value < 1;
    if (format == NumberFormat.ELAPSED || (format == NumberFormat.TIME && value < 0)) {
      return ofDuration(millis);
    }
    if (withinDay && (format == NumberFormat.TIME || format == NumberFormat.DATE_OR_TIME)) {
      return ofTime(millis);
    }
    return ofDate(millis, format, from1904)
        .orElseGet(() -> new Spelling(decimal(stored, value), false));
  }

  /** Empty if the date is outside the years 1 to 9999. */
  private static Optional<Spelling> ofDate(long millis, NumberFormat format, boolean from1904) {
    long days = Math.floorDiv(millis, DAY_MILLIS);
    String time = timeAfterDate(Math.floorMod(millis, DAY_MILLIS), format);
    if (!from1904 && (days == 0 || days == FALSE_LEAP_DAY)) {
      return Optional.of(new Spelling((days == 0 ? "1900-01-00" : "1900-02-29") + time, false));
    }
    long day =
        from1904
            ? DAY_ZERO_1904 + days
            : DAY_ZERO_1900 + days + (days > 0 && days < FALSE_LEAP_DAY ? 1 : 0);
    return Years.include(day)
        ? Optional.of(new Spelling(LocalDate.ofEpochDay(day) + time, true))
        : Optional.empty();
  }

  /** A cell that holds ISO 8601 text. What is no plain date, time or duration stays text. */
  static Spelling ofIso(String stored, NumberFormat format) {
    String iso = stored.endsWith("Z") ? stored.substring(0, stored.length() - 1) : stored;
    try {
      if (iso.contains("P")) {
        return ofDuration(Duration.parse(iso).plusNanos(500_000).toMillis());
      }
      if (!iso.contains("-")) {
        return ofTime(millis(LocalTime.parse(iso.startsWith("T") ? iso.substring(1) : iso)));
      }
      LocalDateTime value =
          iso.contains("T") ? LocalDateTime.parse(iso) : LocalDate.parse(iso).atStartOfDay();
      long millis = millis(value.toLocalTime());
      long day = value.toLocalDate().toEpochDay();
      boolean timeOnly = format == NumberFormat.TIME || format == NumberFormat.ELAPSED;
      if (timeOnly && (day == DAY_ZERO_1900 || day == DAY_ZERO_1900 + 1)) {
        return ofTime(millis);
      }
      day += millis / DAY_MILLIS;
      return Years.include(day)
          ? new Spelling(
              LocalDate.ofEpochDay(day) + timeAfterDate(millis % DAY_MILLIS, format), true)
          : ofText(stored);
    } catch (DateTimeException | ArithmeticException e) {
      return ofText(stored);
    }
  }

  private static long millis(LocalTime time) {
    return (time.toNanoOfDay() + 500_000) / 1_000_000;
  }

  /** A time of day does not round up into the next day. */
  private static Spelling ofTime(long millis) {
    return new Spelling(clock(Math.min(millis, DAY_MILLIS - 1)), true);
  }

  private static Spelling ofDuration(long millis) {
    return millis < 0
        ? new Spelling("-" + clock(-millis), false)
        : new Spelling(clock(millis), millis < DAY_MILLIS);
  }

  private static String timeAfterDate(long millis, NumberFormat format) {
    boolean shown = format == NumberFormat.DATE_TIME || format == NumberFormat.TIME;
    return shown || millis != 0 ? " " + clock(millis) : "";
  }

  private static String clock(long millis) {
    long seconds = millis / 1000;
    String clock =
        padded(seconds / 3600, 2)
            + ":"
            + padded(seconds / 60 % 60, 2)
            + ":"
            + padded(seconds % 60, 2);
    return millis % 1000 == 0 ? clock : clock + "." + padded(millis % 1000, 3);
  }

  private static String padded(long number, int width) {
    String digits = Long.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }

  /** The fewest digits, from 15 on, that give back the double. */
  private static String decimal(String stored, double value) {
    BigDecimal number;
    if (stored.length() <= SAFE_DIGITS && Double.isFinite(value) && value != 0) {
      number = new BigDecimal(stored);
    } else {
      BigDecimal exact = new BigDecimal(value);
      int digits = SAFE_DIGITS;
      do {
        number = exact.round(new MathContext(digits++, RoundingMode.HALF_EVEN));
      } while (number.doubleValue() != value);
    }
    number = number.stripTrailingZeros();
    int exponent = number.precision() - number.scale() - 1;
    return Math.abs(exponent) > MAX_PLAIN_EXPONENT ? number.toString() : number.toPlainString();
  }
}
