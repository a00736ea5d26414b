package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The setting dateFormat: a pattern of {@link DateTimeFormatter}. */
public final class DatePattern {
  /** What a pattern says of dates in numbers that do not fit it exactly, such as 2/3/2024. */
  public enum Order {
    DAY_FIRST,
    MONTH_FIRST,
    /** Nothing: the pattern has a month's name, or is year, month, day. */
    OPEN,
    /** That even 2024-03-02 is not what it seems: the pattern is year, day, month. */
    UNUSUAL
  }

  private final String pattern;
  private final DateTimeFormatter formatter;
  private final Order order;

  DatePattern(String pattern) {
    this.pattern = pattern;
    String letters = pattern.replaceAll("'[^']*'", "");
    try {
      formatter =
          new DateTimeFormatterBuilder()
              .parseCaseInsensitive()
              .appendPattern(pattern)
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // The pattern must give a whole date, and a whole time of day or none of one.
      TemporalAccessor example =
          formatter.parse(formatter.format(OffsetDateTime.parse("2024-11-23T15:00Z")));
      LocalDate.from(example);
      if (letters.matches(".*[HhKkmsSa].*")) {
        LocalTime.from(example);
      }
    } catch (IllegalArgumentException | DateTimeException e) {
      throw INVALID_OPTION.error(
          "dateFormat cannot be '%s'. Write one like dd/MM/yyyy or yyyyMMdd HH:mm: d is the day, M"
              + " the month, y the year, H the hour and m the minute.",
          pattern);
    }
    order =
        letters.contains("MMM")
            ? Order.OPEN
            : order(letters.replace('u', 'y').replaceAll("[^dMy]", ""));
  }

  private static Order order(String fields) {
    return switch (fields.replaceAll("(.)\\1+", "$1")) {
      case "dMy" -> Order.DAY_FIRST;
      case "Mdy" -> Order.MONTH_FIRST;
      case "ydM" -> Order.UNUSUAL;
      default -> Order.OPEN;
    };
  }

  /**
   * Parses the start of some text, in any letter case and with English names of months, and moves
   * the position past it. Null if it does not fit.
   */
  public @Nullable TemporalAccessor parse(String text, ParsePosition position) {
    // Most text that does not fit is found out here, without the cost of an exception.
    if (formatter.parseUnresolved(text, new ParsePosition(0)) == null) {
      return null;
    }
    try {
      return formatter.parse(text, position);
    } catch (DateTimeException noSuchDate) {
      return null;
    }
  }

  public Order order() {
    return order;
  }

  @Override
  public String toString() {
    return pattern;
  }
}
