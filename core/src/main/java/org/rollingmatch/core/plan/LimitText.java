package org.rollingmatch.core.plan;

import static org.rollingmatch.core.Fault.INVALID_OPTION;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rollingmatch.core.type.ValueKind;

/** Reads a limit that is written as text. */
final class LimitText {
  private static final Pattern FORM =
      Pattern.compile("([-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d{1,4})?)\\s*+([a-zA-Z]*+)");
  private static final int MOST_CHARS = 1_000;

  private LimitText() {}

  static Optional<Limit> parse(String text) {
    Matcher form = FORM.matcher(text);
    if (text.length() > MOST_CHARS || !form.matches()) {
      return Optional.empty();
    }
    BigDecimal amount = new BigDecimal(form.group(1));
    return Optional.of(
        switch (form.group(2).toLowerCase(Locale.ROOT)) {
          case "" -> new Limit.Constant(ValueKind.DECIMAL, amount, text);
          case "ns", "nanosecond", "nanoseconds" -> seconds(amount.movePointLeft(9), 1, text);
          case "us", "microsecond", "microseconds" -> seconds(amount.movePointLeft(6), 1, text);
          case "ms", "millisecond", "milliseconds" -> seconds(amount.movePointLeft(3), 1, text);
          case "s", "sec", "second", "seconds" -> seconds(amount, 1, text);
          case "min", "minute", "minutes" -> seconds(amount, 60, text);
          case "h", "hour", "hours" -> seconds(amount, 3_600, text);
          case "day", "days" -> seconds(amount, 86_400, text);
          case "week", "weeks" -> seconds(amount, 604_800, text);
          case "month", "months" -> months(amount, text);
          case "year", "years" -> months(amount.multiply(BigDecimal.valueOf(12)), text);
          default ->
              throw INVALID_OPTION.error(
                  "The limit %s has an unknown unit. Use nanoseconds, microseconds, milliseconds,"
                      + " seconds, minutes, hours, days, weeks, months or years.",
                  text);
        });
  }

  private static Limit seconds(BigDecimal amount, long unit, String text) {
    return new Limit.Constant(
        ValueKind.DAY_INTERVAL, amount.multiply(BigDecimal.valueOf(unit)), text);
  }

  private static Limit months(BigDecimal months, String text) {
    if (months.stripTrailingZeros().scale() > 0) {
      throw INVALID_OPTION.error(
          "The limit %s is not a whole number of months. Give it in days.", text);
    }
    return new Limit.Constant(ValueKind.MONTH_INTERVAL, months, text);
  }
}
