package org.rollingmatch.files.cell.type;

import java.util.List;
import org.h2.util.DateTimeUtils;
import org.rollingmatch.files.column.SegmentBuilder;

/**
 * Parses dates, times and timestamps without allocating.
 *
 * <pre>
 * date:  2024-01-31   2024/1/31   31.01.2024   1/31/2024   31JAN2024   31 Jan 2024   Jan 31, 2024
 * time:  8:30   08:30:15.123456789   8:30 PM
 * both:  a date; T, a space or a colon; a time; and perhaps Z, UTC, +01, +0100 or +01:00
 * </pre>
 */
final class DateParser {
  private static final List<String> MONTHS =
      List.of(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");
  private static final int INVALID = Integer.MIN_VALUE;
  private static final int NANO_DIGITS = 9;

  private final SegmentBuilder out;

  // The cell being parsed. Each method consumes what it recognises, by moving "at" towards "end".
  private byte[] bytes = new byte[0];
  private int at;
  private int end;

  /** The number of digits that {@link #number} last read. */
  private int digits;

  /** The {@link ValueTraits} of this cell, which count only if all of it can be parsed. */
  private int flags;

  DateParser(SegmentBuilder out) {
    this.out = out;
  }

  /** If the cell fits the format, adds its value to the output and returns true. */
  boolean parse(byte[] text, int from, int to, CellFormat format, ValueTraits traits) {
    bytes = text;
    at = from;
    end = to;
    flags = 0;
    boolean parsed = format == CellFormat.TIME ? timeAlone() : afterDate(date(format));
    traits.flags |= parsed ? flags : 0;
    return parsed;
  }

  private boolean timeAlone() {
    long nanos = time();
    if (nanos < 0 || nanos == DateTimeUtils.NANOS_PER_DAY || at < end) {
      return false;
    }
    out.addLong(nanos);
    return true;
  }

  /** The same for what follows a date that is already known, which may be nothing. */
  boolean parseAfterDate(long date, byte[] text, ValueTraits traits) {
    bytes = text;
    at = 0;
    end = text.length;
    flags = ValueTraits.CERTAIN;
    boolean parsed = afterDate(date);
    traits.flags |= parsed ? flags : 0;
    return parsed;
  }

  /** Consumes any time and zone. The date is H2's date value, or -1 if there was none. */
  private boolean afterDate(long date) {
    if (date < 0) {
      return false;
    }
    long nanos = 0;
    if (at < end) {
      boolean separated = skip('T') || skip(':') || skipAny(", ");
      nanos = separated ? time() : -1;
      flags |= ValueTraits.HAS_TIME | ValueTraits.CERTAIN;
    }
    flags |= at < end ? ValueTraits.ZONED : ValueTraits.UNZONED;
    int offset = at < end ? zoneOffset() : 0;
    if (nanos < 0 || offset == INVALID || at < end) {
      return false;
    }
    // 24:00 ends a day, and so starts the next.
    boolean endOfDay = nanos == DateTimeUtils.NANOS_PER_DAY;
    out.addDateTime(
        endOfDay ? DateTimeUtils.incrementDateValue(date) : date, endOfDay ? 0 : nanos, offset);
    return true;
  }

  /** Consumes a date, and returns H2's date value or -1. */
  private long date(CellFormat order) {
    int first = number(4);
    flags |= ValueTraits.CERTAIN;
    if (digits == 0) {
      int month = monthName();
      int day = month > 0 && skipAny(" .-") ? number(2) : -1;
      return skipAny(" ,-") ? dateValue(year(), month, day) : -1;
    }
    int firstDigits = digits;
    byte separator = at < end ? bytes[at] : 0;
    boolean separated = skip('-') || skip('/') || skip('.');
    int second = separated ? number(2) : -1;
    if (second < 0) {
      skipAny(" ");
      int month = firstDigits <= 2 ? monthName() : -1;
      skipAny(" ,-/.");
      return dateValue(year(), month, first);
    }
    return skip(separator) ? numericDate(first, firstDigits, second, separator, order) : -1;
  }

  /** Consumes the third number of a date such as 2024-01-31 or 31.01.2024. */
  private long numericDate(
      int first, int firstDigits, int second, byte separator, CellFormat order) {
    if (firstDigits > 2) {
      return firstDigits == 4 ? dateValue(first, second, number(2)) : -1;
    }
    flags |= first == second ? 0 : ValueTraits.TWIN_DIFFERS;
    int year = year();
    // 01-02-03 and 10.11.12 are as often codes as dates.
    flags &= digits == 2 && separator != '/' ? ~ValueTraits.CERTAIN : ~0;
    return order == CellFormat.DAY_FIRST
        ? dateValue(year, second, first)
        : dateValue(year, first, second);
  }

  private int year() {
    int year = number(4);
    if (digits == 2) {
      flags |= ValueTraits.SHORT_YEAR;
      return 2000 + year;
    }
    return digits == 4 ? year : -1;
  }

  private static long dateValue(int year, int month, int day) {
    return year >= 1 && DateTimeUtils.isValidDate(year, month, day)
        ? DateTimeUtils.dateValue(year, month, day)
        : -1;
  }

  /** The month whose English name starts with the next three or more letters, or -1. */
  private int monthName() {
    int start = at;
    while (at < end && (bytes[at] | ' ') >= 'a' && (bytes[at] | ' ') <= 'z') {
      at++;
    }
    for (int month = 0; month < MONTHS.size() && at - start >= 3; month++) {
      if (at - start <= MONTHS.get(month).length()
          && matchesIgnoringCase(start, MONTHS.get(month), at - start)) {
        return month + 1;
      }
    }
    return -1;
  }

  /** Consumes a time, and returns the nanoseconds of the day, up to 24:00, or -1. */
  private long time() {
    int hour = number(2);
    flags |= digits == 2 ? ValueTraits.CERTAIN : 0;
    int minute = skip(':') ? twoDigitsBelow60() : -1;
    int second = 0;
    long fraction = 0;
    if (skip(':')) {
      flags |= ValueTraits.CERTAIN;
      second = twoDigitsBelow60();
      fraction = skip('.') || skip(',') ? fraction() : 0;
    }
    hour = at < end ? applyAmOrPm(hour) : hour;
    long nanos = ((hour * 60L + minute) * 60 + second) * DateTimeUtils.NANOS_PER_SECOND + fraction;
    // The OR is negative if any part is.
    return (hour | minute | second | fraction) < 0 || nanos > DateTimeUtils.NANOS_PER_DAY
        ? -1
        : nanos;
  }

  private int twoDigitsBelow60() {
    int value = number(2);
    return digits == 2 && value < 60 ? value : -1;
  }

  private long fraction() {
    long nanos = number(NANO_DIGITS);
    for (int i = digits; i < NANO_DIGITS; i++) {
      nanos *= 10;
    }
    return nanos;
  }

  /** Consumes any AM or PM, and returns the hour on the 24-hour clock or -1. */
  private int applyAmOrPm(int hour) {
    skipAny(" ");
    boolean afternoon = skipWord("pm");
    if (!afternoon && !skipWord("am")) {
      return hour;
    }
    flags |= ValueTraits.CERTAIN;
    skipAny(" ");
    return hour < 1 || hour > 12 ? -1 : hour % 12 + (afternoon ? 12 : 0);
  }

  /** Consumes a zone, and returns its seconds east of UTC or {@link #INVALID}. */
  private int zoneOffset() {
    if (skipWord("z") || skipWord("utc") || skipWord("gmt")) {
      return 0;
    }
    boolean west = skip('-');
    int hours = west || skip('+') ? twoDigitsBelow60() : -1;
    int minutes = skip(':') || at < end ? twoDigitsBelow60() : 0;
    if (hours < 0 || minutes < 0 || hours * 60 + minutes > 18 * 60) {
      return INVALID;
    }
    return (hours * 3600 + minutes * 60) * (west ? -1 : 1);
  }

  /** Consumes at most {@code most} digits, and returns their value or -1 if there is none. */
  private int number(int most) {
    int start = at;
    int limit = Math.min(end, start + most);
    int value = 0;
    int next = start;
    while (next < limit && bytes[next] >= '0' && bytes[next] <= '9') {
      value = value * 10 + bytes[next++] - '0';
    }
    at = next;
    digits = next - start;
    return next == start ? -1 : value;
  }

  private boolean skip(int expected) {
    boolean found = at < end && bytes[at] == expected;
    at += found ? 1 : 0;
    return found;
  }

  private boolean skipAny(String characters) {
    int start = at;
    while (at < end && characters.indexOf(bytes[at]) >= 0) {
      at++;
    }
    return at > start;
  }

  private boolean skipWord(String word) {
    boolean found = at + word.length() <= end && matchesIgnoringCase(at, word, word.length());
    at += found ? word.length() : 0;
    return found;
  }

  private boolean matchesIgnoringCase(int start, String word, int length) {
    for (int i = 0; i < length; i++) {
      if ((bytes[start + i] | ' ') != word.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
