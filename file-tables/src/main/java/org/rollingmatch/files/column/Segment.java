package org.rollingmatch.files.column;

import java.nio.ByteBuffer;

/**
 * Consecutive rows of one column, in one buffer of four parts:
 *
 * <pre>
 * | packed values | nanoseconds of the day | tags         | text bytes |
 * | 8 bytes a row | 8 a row, if hasTimes   | 1 byte a row |            |
 * </pre>
 *
 * <p>The tag and the column's kind say what a packed value holds:
 *
 * <pre>
 * tag        kind                  packed value
 * NULL       any                   nothing
 * FLOATING   a number              the bits of a double
 * TEXT       text, bytes, a number high 32 bits: start in the text bytes; low 32: length
 * 0 or more  a number              the unscaled value; the tag is the scale
 * 0          BOOLEAN               0 or 1
 * 0          TIME                  nanoseconds of the day
 * 0          a date or timestamp   high 32 bits: H2's date value; low 32: zone offset in seconds
 * </pre>
 *
 * <p>H2's <em>date value</em> is a year, month and day in one number. Methods take the number of a
 * row in the table, not in the segment.
 */
final class Segment {
  static final byte NULL = -1;

  /** The packed value is the bits of a double. */
  static final byte FLOATING = -2;

  /**
   * The value is in the text bytes: a string, binary data, or a number that a long and a tag cannot
   * hold.
   */
  static final byte TEXT = -3;

  final int firstRow;
  final int endRow;

  private final ByteBuffer bytes;
  private final int timesAt;
  private final int tagsAt;
  private final int textAt;

  /** A row's place in the buffer is {@code firstPlace + ((row - firstRow) & placeMask)}. */
  private final int firstPlace;

  private final int placeMask;

  Segment(int firstRow, int rows, boolean hasTimes, ByteBuffer bytes) {
    this.firstRow = firstRow;
    this.endRow = firstRow + rows;
    this.bytes = bytes;
    timesAt = hasTimes ? rows * Long.BYTES : -1;
    tagsAt = rows * Long.BYTES * (hasTimes ? 2 : 1);
    textAt = tagsAt + rows;
    firstPlace = 0;
    placeMask = -1;
  }

  /** Rows that all have the value of one row of another segment. */
  Segment(int firstRow, int rows, Segment other, int otherRow) {
    this.firstRow = firstRow;
    this.endRow = firstRow + rows;
    bytes = other.bytes;
    timesAt = other.timesAt;
    tagsAt = other.tagsAt;
    textAt = other.textAt;
    firstPlace = other.place(otherRow);
    placeMask = 0;
  }

  private int place(int row) {
    return firstPlace + ((row - firstRow) & placeMask);
  }

  byte tag(int row) {
    return bytes.get(tagsAt + place(row));
  }

  long packedValue(int row) {
    return bytes.getLong(place(row) * Long.BYTES);
  }

  /** A timestamp's time of day. A segment in which all are midnight does not store them. */
  long nanos(int row) {
    return timesAt < 0 ? 0 : bytes.getLong(timesAt + place(row) * Long.BYTES);
  }

  /** A copy of the bytes that a packed value with the tag {@link #TEXT} points to. */
  byte[] text(long packed) {
    byte[] text = new byte[(int) packed];
    bytes.get(textAt + (int) (packed >>> 32), text);
    return text;
  }
}
