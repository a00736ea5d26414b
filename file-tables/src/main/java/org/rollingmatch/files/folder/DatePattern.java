package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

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

/**
 * The setting dateFormat: a pattern of {@link DateTimeFormatter}. If it has no hour, a time of day
 * may follow the date.
 */
public final class DatePattern {
  private final DateTimeFormatter formatter;
  private final boolean dayFirst;

  DatePattern(String pattern) {
    try {
      DateTimeFormatterBuilder builder =
          new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
      if (!pattern.matches(".*[Hhk].*")) {
        builder
            .appendPattern("[[ ]['T'][:]H:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("]]");
      }
      formatter =
          builder
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      // The pattern must be able to give both a whole date and a time of day.
      TemporalAccessor example =
          formatter.parse(formatter.format(OffsetDateTime.parse("2024-11-23T15:00Z")));
      LocalDate.from(example);
      LocalTime.from(example);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw INVALID_OPTION.error(
          "dateFormat cannot be '%s'. Write one like dd/MM/yyyy or yyyyMMdd HH:mm: d is the day, M"
              + " the month, y the year, H the hour and m the minute.",
          pattern);
    }
    dayFirst = pattern.indexOf('d') < pattern.indexOf('M');
  }

  /** A strict formatter that ignores letter case and takes English names of months. */
  public DateTimeFormatter formatter() {
    return formatter;
  }

  /** Whether the day comes before the month, also in dates that do not fit the pattern exactly. */
  public boolean isDayFirst() {
    return dayFirst;
  }
}
