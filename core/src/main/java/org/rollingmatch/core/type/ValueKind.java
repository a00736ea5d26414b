package org.rollingmatch.core.type;

/** What a SQL type means to a match, and the unit of {@link CellType#number}. */
public enum ValueKind {
  /** A whole number that fits a long. */
  INTEGER,
  /** Any other exact number. Infinities and NaN come as a Double. */
  DECIMAL,
  /** A binary floating-point number. */
  FLOAT,
  /** Days since 1970-01-01. */
  DATE,
  /** Seconds since midnight. */
  TIME,
  /** Seconds since midnight, less the offset. */
  ZONED_TIME,
  /** Seconds since 1970-01-01 00:00, by the clock reading. */
  TIMESTAMP,
  /** Seconds since 1970-01-01 00:00 UTC. */
  ZONED_TIMESTAMP,
  /** An interval of days to seconds, in seconds. */
  DAY_INTERVAL,
  /** An interval of years and months, in months. */
  MONTH_INTERVAL,
  TEXT,
  /** The type of a bare NULL, or of a parameter that has no value yet. */
  UNTYPED,
  OTHER;

  public boolean isNumber() {
    return this == INTEGER || this == DECIMAL || this == FLOAT;
  }

  public boolean isZoned() {
    return this == ZONED_TIME || this == ZONED_TIMESTAMP;
  }

  public boolean isTimeOfDay() {
    return this == TIME || this == ZONED_TIME;
  }

  public boolean hasDate() {
    return this == DATE || this == TIMESTAMP || this == ZONED_TIMESTAMP;
  }

  /** The decimal places between the unit of a packed value and that of the number. */
  public int packedScale() {
    return this == DAY_INTERVAL || isTimeOfDay() || (hasDate() && this != DATE) ? 9 : 0;
  }

  /** The kind in a message: "T is a timestamp". */
  public String describe() {
    return switch (this) {
      case INTEGER, DECIMAL, FLOAT -> "a number";
      case DATE -> "a date";
      case TIME -> "a time";
      case ZONED_TIME -> "a time with time zone";
      case TIMESTAMP -> "a timestamp";
      case ZONED_TIMESTAMP -> "a timestamp with time zone";
      case DAY_INTERVAL -> "an interval";
      case MONTH_INTERVAL -> "an interval of months";
      case TEXT -> "text";
      case UNTYPED -> "NULL";
      case OTHER -> "neither a number nor a time";
    };
  }
}
