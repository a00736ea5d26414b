package org.rollingmatch.files.csv.type;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.h2.util.DateTimeUtils;
import org.rollingmatch.files.column.SegmentBuilder;

/**
 * The setting dateFormat: a pattern of {@link DateTimeFormatter}, after which a time may follow.
 */
public final class DatePattern {
  private final DateTimeFormatter format;
  private final CellFormat order;

  public DatePattern(String pattern) {
    try {
      DateTimeFormatterBuilder builder =
          new DateTimeFormatterBuilder().parseCaseInsensitive().appendPattern(pattern);
      if (!pattern.matches(".*[Hhk].*")) {
        builder
            .appendPattern("[[ ]['T'][:]H:mm[:ss")
            .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
            .appendPattern("]]");
      }
      format =
          builder
              .parseDefaulting(ChronoField.ERA, 1)
              .toFormatter(Locale.ENGLISH)
              .withResolverStyle(ResolverStyle.STRICT);
      TemporalAccessor probe =
          format.parse(format.format(OffsetDateTime.parse("2024-11-23T15:00Z")));
      LocalDate.from(probe);
      LocalTime.from(probe);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw INVALID_OPTION.error(
          "dateFormat cannot be '%s'. Write one like dd/MM/yyyy or yyyyMMdd HH:mm: d is the day, M"
              + " the month, y the year, H the hour and m the minute.",
          pattern);
    }
    order =
        pattern.indexOf('d') < pattern.indexOf('M') ? CellFormat.DAY_FIRST : CellFormat.MONTH_FIRST;
  }

  /** How to read dates like 2/3/2024 that do not fit the pattern exactly. */
  CellFormat order() {
    return order;
  }

  /** Adds the value and returns true, if the text fits the pattern. */
  boolean parse(String text, SegmentBuilder out, ValueTraits traits) {
    try {
      TemporalAccessor parsed = format.parse(text);
      LocalDate date = LocalDate.from(parsed);
      LocalTime time = parsed.query(TemporalQueries.localTime());
      ZoneOffset zone = parsed.query(TemporalQueries.offset());
      if (date.getYear() > 9999) {
        return false;
      }
      traits.flags |=
          (time == null ? 0 : ValueTraits.HAS_TIME)
              | (zone == null ? ValueTraits.UNZONED : ValueTraits.ZONED);
      out.addDateTime(
          DateTimeUtils.dateValue(date.getYear(), date.getMonthValue(), date.getDayOfMonth()),
          time == null ? 0 : time.toNanoOfDay(),
          zone == null ? 0 : zone.getTotalSeconds());
      return true;
    } catch (DateTimeException e) {
      return false;
    }
  }
}
