package org.rollingmatch.files.cell.type;

/**
 * What some cells of a column were found to hold, when parsed in one {@link CellFormat}. A flag is
 * set if any one cell has the trait. The traits decide the SQL type, such as INTEGER or NUMERIC(5,
 * 2).
 */
final class ValueTraits {

  /** A missing mark, such as NA. */
  static final int MISSING_MARK = 1 << 1;

  /** A cell that the twin format parses to another value, or cannot parse. */
  static final int TWIN_DIFFERS = 1 << 2;

  static final int HAS_POINT = 1 << 3;
  static final int HAS_COMMA = 1 << 4;

  /** A number with a fraction, or beyond a long. */
  static final int NOT_LONG = 1 << 5;

  /** An infinity, or an exponent that makes a number very long. */
  static final int NEEDS_DECFLOAT = 1 << 6;

  /** A date with a time of day. */
  static final int HAS_TIME = 1 << 7;

  /** A timestamp with a time zone. */
  static final int ZONED = 1 << 8;

  /** A date or timestamp without a time zone. */
  static final int UNZONED = 1 << 9;

  /** A year of two digits. */
  static final int SHORT_YEAR = 1 << 10;

  /**
   * A time that cannot be a ratio such as 1:20, or a date that cannot be a code such as 10.11.12.
   */
  static final int CERTAIN = 1 << 11;

  /**
   * The missing mark NA, which in a column with no other value may be a code, as for sodium or
   * Namibia.
   */
  static final int NA_MARK = 1 << 12;

  /** A missing mark in a letter case that no program writes, such as the ticker NAN. */
  static final int ODD_MARK = 1 << 13;

  /** The traits that come from how a value is written, which a workbook's typed cell lacks. */
  static final int OF_SPELLING = TWIN_DIFFERS | HAS_POINT | HAS_COMMA;

  /** The traits that make a cell worth quoting when the user is asked about its column. */
  static final int AMBIGUOUS = TWIN_DIFFERS | SHORT_YEAR | ZONED;

  int flags;

  /** How many cells are neither blank nor a missing mark. */
  long values;

  /** The most digits before the decimal mark. */
  int wholeDigits;

  /** The most digits after the decimal mark. */
  int scale;

  /** Whether any of the flags is set. */
  boolean has(int anyOf) {
    return (flags & anyOf) != 0;
  }

  void add(ValueTraits other) {
    flags |= other.flags;
    values += other.values;
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
  }
}
