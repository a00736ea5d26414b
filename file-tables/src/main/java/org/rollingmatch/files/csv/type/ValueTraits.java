package org.rollingmatch.files.csv.type;

/** What the cells of a column showed under one {@link CellFormat}. */
final class ValueTraits {
  static final int HAS_VALUE = 1;

  /** A mark such as NA. */
  static final int MISSING_MARK = 1 << 1;

  /** A cell that the twin reading reads otherwise, or not at all. */
  static final int TWIN_DIFFERS = 1 << 2;

  static final int HAS_POINT = 1 << 3;
  static final int HAS_COMMA = 1 << 4;

  /** A number with a fraction, or beyond a long. */
  static final int NOT_LONG = 1 << 5;

  /** An infinity, or an exponent that makes a number very long. */
  static final int NEEDS_DECFLOAT = 1 << 6;

  static final int HAS_TIME = 1 << 7;
  static final int ZONED = 1 << 8;
  static final int UNZONED = 1 << 9;
  static final int SHORT_YEAR = 1 << 10;

  /** A time that cannot be a ratio such as 1:20. */
  static final int CERTAINLY_TIME = 1 << 11;

  /** The mark NA, which in a column with no value may be sodium or Namibia. */
  static final int NA_MARK = 1 << 12;

  int flags;
  int wholeDigits;
  int scale;

  boolean has(int flag) {
    return (flags & flag) != 0;
  }

  void add(ValueTraits other) {
    flags |= other.flags;
    wholeDigits = Math.max(wholeDigits, other.wholeDigits);
    scale = Math.max(scale, other.scale);
  }
}
