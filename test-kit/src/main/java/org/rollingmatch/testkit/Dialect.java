package org.rollingmatch.testkit;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** How an engine writes types and values. */
public enum Dialect {
  H2(9),
  POSTGRESQL(6),
  /** Has no CREATE TABLE: its tables are written into the query. */
  CALCITE(3);

  private final int digits;

  Dialect(int digits) {
    this.digits = digits;
  }

  public String typeName(ColumnType type) {
    return switch (type) {
      case INTEGER, BIGINT, DECFLOAT, REAL, DATE -> type.name();
      case DECIMAL -> "DECIMAL(15, 3)";
      case WIDE_DECIMAL -> "DECIMAL(38, 0)";
      case FINE_DECIMAL -> "DECIMAL(38, 20)";
      case DOUBLE -> "DOUBLE PRECISION";
      case TIME, TIMESTAMP -> type + "(" + digits + ")";
      case ZONED_TIME -> "TIME(" + digits + ") WITH TIME ZONE";
      case ZONED_TIMESTAMP -> "TIMESTAMP(" + digits + ") WITH TIME ZONE";
      case TEXT -> "VARCHAR(10)";
      case DURATION ->
          this == POSTGRESQL ? "INTERVAL" : "INTERVAL DAY(9) TO SECOND(" + digits + ")";
      case MONTHS -> this == POSTGRESQL ? "INTERVAL" : "INTERVAL MONTH";
    };
  }

  /** An expression of exactly this type. */
  public String typed(@Nullable Object value, ColumnType type) {
    boolean viaText = type.isFloat() && value != null;
    return "CAST(" + (viaText ? quote(value + "") : literal(value)) + " AS " + typeName(type) + ")";
  }

  /** A value as a user would write it. A float must be finite. */
  public String literal(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof BigDecimal number) {
      return number.toPlainString();
    } else if (value instanceof Number) {
      return value.toString();
    } else if (value instanceof String text) {
      return quote(text);
    } else if (value instanceof Period period) {
      int months = period.getMonths();
      return months == 12 ? "INTERVAL '1' YEAR" : "INTERVAL '" + months + "' MONTH";
    } else if (value instanceof Duration duration) {
      return interval(duration);
    } else if (value instanceof LocalTime time) {
      return "TIME " + quote(text(time));
    } else if (value instanceof OffsetTime time) {
      return "TIME WITH TIME ZONE " + quote(text(time));
    } else if (value instanceof LocalDateTime time) {
      return "TIMESTAMP " + quote(time.toLocalDate() + " " + text(time.toLocalTime()));
    } else if (value instanceof OffsetDateTime time) {
      return "TIMESTAMP WITH TIME ZONE "
          + quote(time.toLocalDate() + " " + text(time.toOffsetTime()));
    }
    return "DATE " + quote(value.toString());
  }

  private String interval(Duration duration) {
    if (duration.isNegative()) {
      return "(-" + interval(duration.negated()) + ")";
    }
    long days = duration.toDays();
    LocalTime rest = LocalTime.MIDNIGHT.plus(duration);
    if (days < 100 && rest.equals(LocalTime.MIDNIGHT)) {
      return "INTERVAL '" + days + "' DAY";
    }
    String unit = this == POSTGRESQL ? "DAY TO SECOND" : "DAY(9) TO SECOND(" + digits + ")";
    return "INTERVAL '" + days + " " + text(rest) + "' " + unit;
  }

  private static String text(LocalTime time) {
    return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
  }

  private static String text(OffsetTime time) {
    return text(time.toLocalTime()) + DateTimeFormatter.ofPattern("xxx").format(time);
  }

  static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
