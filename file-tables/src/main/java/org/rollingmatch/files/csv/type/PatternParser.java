package org.rollingmatch.files.csv.type;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import org.h2.util.DateTimeUtils;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.DatePattern;

/** Parses dates and timestamps that are written as the setting dateFormat says. */
final class PatternParser {
  private final DatePattern pattern;
  private final SegmentBuilder out;

  PatternParser(DatePattern pattern, SegmentBuilder out) {
    this.pattern = pattern;
    this.out = out;
  }

  /** If the text fits the pattern, adds its value to the output and returns true. */
  boolean parse(String text, ValueTraits traits) {
    try {
      TemporalAccessor parsed = pattern.formatter().parse(text);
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
