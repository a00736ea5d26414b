package org.rollingmatch.files.column;

import java.nio.ByteBuffer;

/**
 * Consecutive rows of one column.
 *
 * <pre>
 * | a long for each row | nanos of the day for each, if hasTimes | a tag for each | text |
 * </pre>
 *
 * <p>A tag that is not negative is the scale of a decimal. For a date, the long holds H2's date
 * value above the zone's offset; for text, its start above its length.
 */
final class Segment {
  static final byte NULL = -1;

  /** The long holds a double. */
  static final byte FLOATING = -2;

  /** The value is in the text: a string, or a number that is too wide for a long. */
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

  long nanos(int row) {
    return timesAt < 0 ? 0 : bytes.getLong(timesAt + (row - firstRow) * Long.BYTES);
  }

  byte[] text(long value) {
    byte[] text = new byte[(int) value];
    bytes.get(textAt + (int) (value >>> 32), text);
    return text;
  }
}
