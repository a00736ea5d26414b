package org.rollingmatch.files.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.h2.util.DateTimeUtils;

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
 * 0          a date or timestamp   nanoseconds since 1970, if that fits and there is no zone offset
 * WIDE       a date or timestamp   high 32 bits: days since 1970; low 32: zone offset in seconds
 * </pre>
 *
 * <p>If all rows have one tag, the tags are left out. Methods take the number of a row in the
 * table, not in the segment.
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

  /** The date or timestamp has its time of day apart. */
  static final byte WIDE = 1;

  /** In place of the one tag of all rows. */
  static final byte MIXED = -4;

  /**
   * What a segment's buffer holds.
   *
   * @param texts how many texts are stored, each for one row or more
   * @param longestText the bytes of the longest of those
   */
  record Layout(int rows, boolean hasTimes, byte commonTag, int texts, int longestText) {}

  final int firstRow;
  final int endRow;
  final byte commonTag;
  final int texts;
  final int longestText;

  private final ByteBuffer bytes;
  private final int timesAt;
  private final int tagsAt;
  private final int textAt;

  /** A row's place in the buffer is {@code firstPlace + ((row - firstRow) & placeMask)}. */
  private final int firstPlace;

  private final int placeMask;

  Segment(int firstRow, Layout layout, ByteBuffer bytes) {
    int rows = layout.rows;
    boolean hasTimes = layout.hasTimes;
    commonTag = layout.commonTag;
    texts = layout.texts;
    longestText = layout.longestText;
    this.firstRow = firstRow;
    this.endRow = firstRow + rows;
    this.bytes = bytes;
    timesAt = hasTimes ? rows * Long.BYTES : -1;
    tagsAt = rows * Long.BYTES * (hasTimes ? 2 : 1);
    textAt = tagsAt + (commonTag == MIXED ? rows : 0);
    firstPlace = 0;
    placeMask = -1;
  }

  /** Rows that all have the value of one row of another segment. */
  Segment(int firstRow, int rows, Segment other, int otherRow) {
    this.firstRow = firstRow;
    this.endRow = firstRow + rows;
    bytes = other.bytes;
    commonTag = other.tag(otherRow);
    texts = 1;
    longestText = other.longestText;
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
    return commonTag == MIXED ? bytes.get(tagsAt + place(row)) : commonTag;
  }

  long packedValue(int row) {
    return bytes.getLong(place(row) * Long.BYTES);
  }

  /** Copies the packed values of the rows from one up to another. */
  void copyPacked(int from, int to, long[] into, int at) {
    if (placeMask == 0) {
      Arrays.fill(into, at, at + to - from, packedValue(from));
    } else {
      bytes.asLongBuffer().get(place(from), into, at, to - from);
    }
  }

  /** The days since 1970 of a date or timestamp. */
  long day(int row) {
    return tag(row) == WIDE
        ? packedValue(row) >> 32
        : Math.floorDiv(packedValue(row), DateTimeUtils.NANOS_PER_DAY);
  }

  /** Its time of day. A segment in which all that are WIDE are at midnight does not store those. */
  long nanos(int row) {
    if (tag(row) != WIDE) {
      return Math.floorMod(packedValue(row), DateTimeUtils.NANOS_PER_DAY);
    }
    return timesAt < 0 ? 0 : bytes.getLong(timesAt + place(row) * Long.BYTES);
  }

  int offsetSeconds(int row) {
    return tag(row) == WIDE ? (int) packedValue(row) : 0;
  }

  int textBytes() {
    return bytes.capacity() - textAt;
  }

  /**
   * Eight of the text bytes as a long, with zeros for those beyond a length. The buffer has room
   * after its last text.
   */
  long textWord(int start, int length) {
    if (length <= 0) {
      return 0;
    }
    long word = bytes.getLong(textAt + start);
    long mask =
        length >= Long.BYTES
            ? -1
            : ByteOrder.nativeOrder() == ByteOrder.LITTLE_ENDIAN
                ? ~(-1L << (Byte.SIZE * length))
                : ~(-1L >>> (Byte.SIZE * length));
    return word & mask;
  }

  /** A copy of the bytes that a packed value with the tag {@link #TEXT} points to. */
  byte[] text(long packed) {
    byte[] text = new byte[(int) packed];
    bytes.get(textAt + (int) (packed >>> 32), text);
    return text;
  }
}
