package org.rollingmatch.testkit;

import static java.math.RoundingMode.FLOOR;
import static java.time.ZoneOffset.UTC;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;

/** Puts every roll value on one exact number line: a number is itself, a time is its seconds. */
final class Axis {
  static final BigDecimal DAY = BigDecimal.valueOf(86_400);
  private static final BigDecimal FIRST_SECOND = of(LocalDateTime.of(1, 1, 1, 0, 0));
  private static final BigDecimal AFTER_LAST_SECOND = of(LocalDateTime.of(10_000, 1, 1, 0, 0));

  private Axis() {}

  /** The place of a finite value, or the length of a duration. */
  static BigDecimal of(Object value) {
    if (value instanceof BigDecimal number) {
      return number;
    } else if (value instanceof Double || value instanceof Float) {
      return new BigDecimal(((Number) value).doubleValue());
    } else if (value instanceof Number number) {
      return BigDecimal.valueOf(number.longValue());
    } else if (value instanceof LocalDate date) {
      return of(date.atStartOfDay());
    } else if (value instanceof LocalDateTime time) {
      return of(time.atOffset(UTC));
    } else if (value instanceof OffsetDateTime time) {
      return of(Duration.ofSeconds(time.toEpochSecond(), time.getNano()));
    } else if (value instanceof LocalTime time) {
      return of(time.atOffset(UTC));
    } else if (value instanceof OffsetTime time) {
      return of(time.atDate(LocalDate.EPOCH));
    }
    Duration duration = (Duration) value;
    return BigDecimal.valueOf(duration.getSeconds()).add(BigDecimal.valueOf(duration.getNano(), 9));
  }

  /**
   * The value of a type at a place, rounded down and held within the type's range.
   *
   * @param digits how many digits a fraction of a second has
   * @param offset the zone of a zoned value
   */
  static Object at(BigDecimal place, ColumnType type, int digits, ZoneOffset offset) {
    return switch (type) {
      case INTEGER -> integer(place, Integer.MAX_VALUE).intValueExact();
      case BIGINT -> integer(place, Long.MAX_VALUE).longValueExact();
      case DECIMAL -> decimal(place, 15, 3);
      case WIDE_DECIMAL -> decimal(place, 38, 0);
      case FINE_DECIMAL -> decimal(place, 38, 20);
      case DECFLOAT -> place;
      case REAL -> place.floatValue();
      case DOUBLE -> place.doubleValue();
      case DATE -> timestamp(place, digits).toLocalDate();
      case TIMESTAMP -> timestamp(place, digits);
      case ZONED_TIMESTAMP -> timestamp(shift(place, offset), digits).atOffset(offset);
      case TIME -> time(place, digits);
      case ZONED_TIME -> time(shift(place, offset), digits).atOffset(offset);
      case DURATION -> duration(place.setScale(digits, FLOOR));
      case TEXT, MONTHS -> throw new IllegalArgumentException(type + " has no place on the axis");
    };
  }

  /** The calendar's reading, in UTC, of a place. */
  static LocalDateTime utc(BigDecimal place) {
    return LocalDate.EPOCH.atStartOfDay().plus(duration(place));
  }

  private static BigDecimal shift(BigDecimal place, ZoneOffset offset) {
    return place.add(BigDecimal.valueOf(offset.getTotalSeconds()));
  }

  private static BigDecimal integer(BigDecimal place, long max) {
    return place.setScale(0, FLOOR).min(BigDecimal.valueOf(max)).max(BigDecimal.valueOf(-max - 1));
  }

  private static BigDecimal decimal(BigDecimal place, int precision, int scale) {
    BigDecimal max = new BigDecimal("9".repeat(precision)).movePointLeft(scale);
    return place.min(max).max(max.negate()).setScale(scale, FLOOR);
  }

  private static LocalDateTime timestamp(BigDecimal place, int digits) {
    return utc(within(place, FIRST_SECOND, AFTER_LAST_SECOND, digits));
  }

  private static LocalTime time(BigDecimal place, int digits) {
    return utc(within(place, BigDecimal.ZERO, DAY, digits)).toLocalTime();
  }

  private static BigDecimal within(BigDecimal place, BigDecimal from, BigDecimal to, int digits) {
    return place.max(from).min(to.subtract(BigDecimal.valueOf(1, digits))).setScale(digits, FLOOR);
  }

  private static Duration duration(BigDecimal seconds) {
    BigDecimal whole = seconds.setScale(0, FLOOR);
    return Duration.ofSeconds(
        whole.longValueExact(), seconds.subtract(whole).movePointRight(9).longValueExact());
  }
}
