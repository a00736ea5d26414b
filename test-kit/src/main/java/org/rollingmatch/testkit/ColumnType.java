package org.rollingmatch.testkit;

/** The SQL type of a generated column, and the Java class of its values. */
public enum ColumnType {
  /** {@code Integer}. */
  INTEGER,
  /** {@code Long}. */
  BIGINT,
  /** {@code BigDecimal}: DECIMAL(15, 3). */
  DECIMAL,
  /** {@code BigDecimal}: DECIMAL(38, 0). */
  WIDE_DECIMAL,
  /** {@code BigDecimal}: DECIMAL(38, 20). */
  FINE_DECIMAL,
  /** {@code BigDecimal} of any size and scale. */
  DECFLOAT,
  /** {@code Float}. */
  REAL,
  /** {@code Double}. */
  DOUBLE,
  /** {@code LocalDate}. */
  DATE,
  /** {@code LocalTime}. */
  TIME,
  /** {@code OffsetTime}. */
  ZONED_TIME,
  /** {@code LocalDateTime}. */
  TIMESTAMP,
  /** {@code OffsetDateTime}. */
  ZONED_TIMESTAMP,
  /** {@code String}. */
  TEXT,
  /** {@code Duration}: an interval of days to seconds. */
  DURATION,
  /** {@code Period}: an interval of whole months. */
  MONTHS;

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isNumber() {
    return compareTo(DOUBLE) <= 0;
  }

  public boolean isTimeOfDay() {
    return this == TIME || this == ZONED_TIME;
  }
}
