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
 * row in the file, not in the segment.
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

  Segment(int firstRow, int rows, boolean hasTimes, ByteBuffer bytes) {
    this.firstRow = firstRow;
    this.endRow = firstRow + rows;
    this.bytes = bytes;
    timesAt = hasTimes ? rows * Long.BYTES : -1;
    tagsAt = rows * Long.BYTES * (hasTimes ? 2 : 1);
    textAt = tagsAt + rows;
  }

  byte tag(int row) {
    return bytes.get(tagsAt + row - firstRow);
  }

  long packedValue(int row) {
    return bytes.getLong((row - firstRow) * Long.BYTES);
  }

  /** A timestamp's time of day. A segment in which all are midnight does not store them. */
  long nanos(int row) {
    return timesAt < 0 ? 0 : bytes.getLong(timesAt + (row - firstRow) * Long.BYTES);
  }

  /** A copy of the bytes that a packed value with the tag {@link #TEXT} points to. */
  byte[] text(long packed) {
    byte[] text = new byte[(int) packed];
    bytes.get(textAt + (int) (packed >>> 32), text);
    return text;
  }
}
