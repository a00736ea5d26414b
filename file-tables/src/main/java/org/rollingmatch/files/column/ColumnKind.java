package org.rollingmatch.files.column;

import org.h2.value.TypeInfo;
import org.h2.value.Value;

/** The SQL types that a file's column can have. */
public enum ColumnKind {
  /** No row has a value. The SQL type is NULL, which can be compared with any other. */
  EMPTY(Value.NULL),
  BOOLEAN(Value.BOOLEAN),
  INTEGER(Value.INTEGER),
  BIGINT(Value.BIGINT),
  NUMERIC(Value.NUMERIC),
  DECFLOAT(Value.DECFLOAT),
  REAL(Value.REAL),
  DOUBLE(Value.DOUBLE),
  DATE(Value.DATE),
  TIME(Value.TIME),
  TIMESTAMP(Value.TIMESTAMP),
  ZONED_TIMESTAMP(Value.TIMESTAMP_TZ),
  TEXT(Value.VARCHAR),
  BINARY(Value.VARBINARY);

  private static final int INTEGER_DIGITS = 4;

  private final int valueType;

  ColumnKind(int valueType) {
    this.valueType = valueType;
  }

  /**
   * The kind for whole numbers that fit a long, where a file does not give their size. Short ones
   * are INTEGER, because H2 can add an INTEGER to a date but not a BIGINT. Longer ones are BIGINT,
   * because the product of two could overflow an INTEGER.
   */
  public static ColumnKind ofWholeNumbers(int digits) {
    return digits <= INTEGER_DIGITS ? INTEGER : BIGINT;
  }

  public boolean isNumber() {
    return isExactNumber() || this == DECFLOAT || this == REAL || this == DOUBLE;
  }

  public boolean isExactNumber() {
    return this == INTEGER || this == BIGINT || this == NUMERIC;
  }

  /** The type at its greatest precision. */
  TypeInfo type() {
    return TypeInfo.getTypeInfo(valueType);
  }
}
