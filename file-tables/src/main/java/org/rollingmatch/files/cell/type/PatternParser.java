package org.rollingmatch.files.cell.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import org.h2.util.DateTimeUtils;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.DatePattern;

/**
 * Parses dates and timestamps that are written as the setting dateFormat says. If that has no hour,
 * a time may follow the date, as it may any other.
 */
final class PatternParser {
  private static final int LAST_YEAR = 9999;

  private final SegmentBuilder out;
  private final DateParser times;

  PatternParser(SegmentBuilder out, DateParser times) {
    this.out = out;
    this.times = times;
  }

  /** If the text fits the pattern, adds its value to the output and returns true. */
  boolean parse(DatePattern pattern, String text, ValueTraits traits) {
    ParsePosition end = new ParsePosition(0);
    TemporalAccessor parsed = pattern.parse(text, end);
    // A pattern's hours stop at 23, but 24:00 is the start of the next day.
    boolean endOfDay = parsed == null && text.contains("24:00");
    if (endOfDay) {
      end = new ParsePosition(0);
      parsed = pattern.parse(text.replace("24:00", "00:00"), end);
    }
    LocalDate date = parsed == null ? null : parsed.query(TemporalQueries.localDate());
    if (parsed == null || date == null || date.getYear() < 1 || date.getYear() > LAST_YEAR) {
      return false;
    }
    long dateValue =
        DateTimeUtils.dateValue(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
    LocalTime time = parsed.query(TemporalQueries.localTime());
    if (time == null) {
      return times.parseAfterDate(
          dateValue, text.substring(end.getIndex()).getBytes(UTF_8), traits);
    }
    if (end.getIndex() < text.length() || (endOfDay && !time.equals(LocalTime.MIDNIGHT))) {
      return false;
    }
    ZoneOffset zone = offset(parsed);
    traits.flags |=
        ValueTraits.CERTAIN
            | ValueTraits.HAS_TIME
            | (zone == null ? ValueTraits.UNZONED : ValueTraits.ZONED);
    out.addDateTime(
        endOfDay ? DateTimeUtils.incrementDateValue(dateValue) : dateValue,
        time.toNanoOfDay(),
        zone == null ? 0 : zone.getTotalSeconds());
    return true;
  }

  /** The offset that the text gives, or that its named zone has at that time. */
  private static @Nullable ZoneOffset offset(TemporalAccessor parsed) {
    return parsed.query(TemporalQueries.zone()) == null
        ? null
        : ZonedDateTime.from(parsed).getOffset();
  }
}
