package org.rollingmatch.files.column;

import java.math.BigDecimal;

/**
 * Reads the cells of a column as they are stored, without making H2's values. Call {@link #moveTo},
 * and then what suits the column's kind. One thread uses it.
 */
public final class CellCursor {
  private final ColumnValues column;
  private Segment segment = ColumnValues.NO_ROWS;
  private int row;
  private byte tag;

  CellCursor(ColumnValues column) {
    this.column = column;
  }

  /** Returns whether the row has a value. */
  public boolean moveTo(int next) {
    if (next < segment.firstRow || next >= segment.endRow) {
      segment = column.segmentOf(next);
    }
    row = next;
    tag = segment.tag(next);
    return tag != Segment.NULL;
  }

  /** An INTEGER or BIGINT; a BOOLEAN as 0 or 1; a TIME in nanoseconds. */
  public long whole() {
    return tag == 0 ? segment.packedValue(row) : decimal().longValueExact();
  }

  /**
   * Copies some rows as they are stored, if each is a whole number or a time in nanoseconds: since
   * midnight, or since 1970 in UTC. Otherwise it returns false.
   */
  public boolean copyLongs(int from, int to, long[] into) {
    for (int first = from; first < to; first = segment.endRow) {
      moveTo(first);
      if (segment.commonTag != 0) {
        return false;
      }
      segment.copyPacked(first, Math.min(to, segment.endRow), into, first - from);
    }
    return true;
  }

  /** Whether some rows are known, without a look at each, to have no NULL. */
  public boolean areFilled(int from, int to) {
    for (int first = from; first < to; first = segment.endRow) {
      if (!moveTo(first) || segment.commonTag == Segment.MIXED) {
        return false;
      }
    }
    return true;
  }

  /** Whether a number is stored as a double, and so has no {@link #decimal}. */
  public boolean isFloating() {
    return tag == Segment.FLOATING;
  }

  /** Any number, as the nearest double. */
  public double real() {
    return isFloating()
        ? Double.longBitsToDouble(segment.packedValue(row))
        : decimal().doubleValue();
  }

  public BigDecimal decimal() {
    return ColumnValues.decimal(segment, tag, segment.packedValue(row));
  }

  /** The days since 1970 of a date or timestamp, by its own clock. */
  public long day() {
    return segment.day(row);
  }

  /** A timestamp's time of day, by its own clock. */
  public long nanos() {
    return segment.nanos(row);
  }

  /** How far that clock is ahead of UTC; 0 without a zone. */
  public int offsetSeconds() {
    return segment.offsetSeconds(row);
  }

  /** Text in UTF-8, or binary data. */
  public byte[] bytes() {
    return segment.text(segment.packedValue(row));
  }

  public int byteCount() {
    return (int) segment.packedValue(row);
  }

  /**
   * A number, never 0, that only cells with equal {@link #bytes} share. Nearby ones that are equal
   * usually do.
   */
  public long textMark() {
    long packed = segment.packedValue(row);
    return (int) packed == 0 ? -1 : (segment.firstRow + 1L) << 32 | packed >>> 32;
  }
}
