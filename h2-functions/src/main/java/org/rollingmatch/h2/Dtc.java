package org.rollingmatch.h2;

import static org.rollingmatch.core.Fault.INVALID_VALUE;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.YearMonth;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * ISO 8601 text as SDTM holds it: parts at the end may be left off, and any other unknown part is a
 * single hyphen, as in {@code 2013---15}. A part that is missing is {@link #MISSING} here.
 */
record Dtc(
    String text, int year, int month, int day, int hour, int minute, long nanos, boolean zoned) {
  private static final int MISSING = -1;
  private static final int LEAP_YEAR = 2000;
  private static final Pattern FORM =
      Pattern.compile(
          "(?:(\\d{4}|-)(?:-(\\d\\d|-)(?:-(\\d\\d|-)"
              + "(?:[T ](\\d\\d|-)(?::(\\d\\d|-)(?::(\\d\\d(?:[.,]\\d{1,9})?|-))?)?"
              + "(Z|[-+]\\d\\d(?::?\\d\\d)?)?)?)?)?)?");

  static Dtc parse(@Nullable String given) {
    String text = given == null ? "" : given.strip();
    Matcher form = FORM.matcher(text);
    if (!form.matches()) {
      throw INVALID_VALUE.error(
          "'%s' is not an ISO 8601 date such as 2013-07-15T14:45, 2013-07 or 2013---15.", text);
    }
    long nanos =
        known(form, 6)
            ? new BigDecimal(form.group(6).replace(',', '.')).movePointRight(9).longValue()
            : MISSING;
    Dtc dtc =
        new Dtc(
            text,
            part(form, 1),
            part(form, 2),
            part(form, 3),
            part(form, 4),
            part(form, 5),
            nanos,
            form.group(7) != null);
    dtc.checkExists();
    return dtc;
  }

  private static boolean known(Matcher form, int group) {
    return form.group(group) != null && !form.group(group).equals("-");
  }

  private static int part(Matcher form, int group) {
    return known(form, group) ? Integer.parseInt(form.group(group)) : MISSING;
  }

  private static int or(int part, int otherwise) {
    return part == MISSING ? otherwise : part;
  }

  /** Refuses parts that no filling of the missing ones would make a date and time. */
  @SuppressWarnings("checkstyle:UnusedLocalVariable") // Error Prone wants the result named.
  private void checkExists() {
    try {
      var unused = LocalDate.of(or(year, LEAP_YEAR), or(month, 1), or(day, 1)).atTime(time(false));
    } catch (DateTimeException e) {
      throw INVALID_VALUE.error("'%s' is not a date or time that exists.", text).causedBy(e);
    }
  }

  /**
   * The first or last time of day that the text allows, in whole seconds unless it has a fraction.
   */
  private LocalTime time(boolean last) {
    LocalTime fill = last ? LocalTime.MAX : LocalTime.MIN;
    LocalTime clock = LocalTime.of(or(hour, fill.getHour()), or(minute, fill.getMinute()));
    return nanos == MISSING
        ? clock.withSecond(fill.getSecond())
        : clock.withSecond((int) (nanos / 1_000_000_000)).withNano((int) (nanos % 1_000_000_000));
  }

  @Nullable String flag() {
    if (year == MISSING) {
      return "Y";
    } else if (month == MISSING) {
      return "M";
    }
    return day == MISSING ? "D" : null;
  }

  @Nullable LocalDate date() {
    return flag() == null ? LocalDate.of(year, month, day) : null;
  }

  /** The first or last date that the text allows; null if a higher part is missing than asked. */
  @Nullable LocalDate filled(boolean last, boolean upToMonth) {
    if (year == MISSING || (month == MISSING && !upToMonth)) {
      return null;
    }
    YearMonth filled = YearMonth.of(year, or(month, last ? 12 : 1));
    return filled.atDay(or(day, last ? filled.lengthOfMonth() : 1));
  }

  /** A filled date; or the bound, if the date lies beyond that and the known parts allow it. */
  @Nullable LocalDate filled(boolean last, boolean upToMonth, @Nullable LocalDate bound) {
    LocalDate filled = filled(last, upToMonth);
    // The date is the outermost that the parts allow, so any other that they allow lies within it.
    return filled != null && bound != null && allows(bound) ? bound : filled;
  }

  private boolean allows(LocalDate date) {
    return year == date.getYear()
        && or(month, date.getMonthValue()) == date.getMonthValue()
        && or(day, date.getDayOfMonth()) == date.getDayOfMonth();
  }

  @Nullable LocalDateTime timestamp() {
    return hour == MISSING || minute == MISSING ? null : filledTimestamp(false);
  }

  /** The first or last moment that the text allows; null without the whole date. */
  @Nullable LocalDateTime filledTimestamp(boolean last) {
    LocalDate date = date();
    if (date == null) {
      return null;
    } else if (zoned) {
      throw INVALID_VALUE.error(
          "'%s' has a time zone, which DTC_TIMESTAMP would lose. If it has seconds, CAST it to"
              + " TIMESTAMP WITH TIME ZONE; else write PARSEDATETIME(x,"
              + " 'yyyy-MM-dd''T''HH:mmXXX').",
          text);
    }
    return date.atTime(time(last));
  }
}
