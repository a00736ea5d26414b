package org.rollingmatch.files.column;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.h2.util.DateTimeUtils;

/**
 * Gathers the rows of one {@link Segment}. Add the rows in order, pass the builder to {@link
 * ColumnLoad#add}, and {@link #clear} it for the next segment. One thread uses it.
 */
public final class SegmentBuilder {
  private static final int RECENT_TEXTS = 1 << 12;
  private static final int FULL_ROWS = 1 << 14;
  private static final int FULL_TEXT_BYTES = 1 << 18;
  private static final long NANOS_PER_DAY = DateTimeUtils.NANOS_PER_DAY;

  /** Within so many days of 1970, a time in nanoseconds fits a long. */
  private static final long NARROW_DAYS = Long.MAX_VALUE / NANOS_PER_DAY - 1;

  private long[] packedValues = new long[64];
  private long[] times = new long[0];
  private byte[] tags = new byte[64];
  private byte[] text = new byte[0];

  /**
   * For each hash, the packed value of the last text that had it, so that a repeat is not stored
   * again.
   */
  private long[] recentTexts = new long[0];

  private int rows;
  private int textSize;
  private int texts;
  private int longestText;

  /** The last date that was converted. The next is usually the same. */
  private long lastDateValue = DateTimeUtils.dateValueFromAbsoluteDay(0);

  private long lastDay;
  private boolean hasTimes;

  public void clear() {
    if (hasTimes) {
      Arrays.fill(times, 0);
    }
    if (textSize > 0) {
      Arrays.fill(recentTexts, 0);
    }
    rows = 0;
    textSize = 0;
    texts = 0;
    longestText = 0;
    hasTimes = false;
  }

  public int rows() {
    return rows;
  }

  Segment.Layout layout() {
    int differences = 0;
    for (int row = 1; row < rows; row++) {
      differences |= tags[row] ^ tags[0];
    }
    return new Segment.Layout(
        rows, hasTimes, differences == 0 && rows > 0 ? tags[0] : Segment.MIXED, texts, longestText);
  }

  /** About how many bytes the rows take. */
  public long bytes() {
    return (long) rows * Long.BYTES + textSize;
  }

  /** Whether the segment has reached a good size. More rows may still be added. */
  public boolean isFull() {
    return rows >= FULL_ROWS || isFullOfText();
  }

  public boolean isFullOfText() {
    return textSize >= FULL_TEXT_BYTES;
  }

  public void addNull() {
    add(0, Segment.NULL);
  }

  /** Adds an integer, a boolean as 0 or 1, or a time as nanoseconds of the day. */
  public void addLong(long value) {
    add(value, (byte) 0);
  }

  /** Adds several, as {@link #addLong} or {@link #addEpochNanos} would. */
  public void addLongs(long[] values, int count) {
    makeRoom(count);
    System.arraycopy(values, 0, packedValues, rows, count);
    Arrays.fill(tags, rows, rows + count, (byte) 0);
    rows += count;
  }

  private void makeRoom(int count) {
    if (rows + count > packedValues.length) {
      packedValues = Arrays.copyOf(packedValues, Math.max(2 * rows, rows + count));
      tags = Arrays.copyOf(tags, packedValues.length);
    }
  }

  public void addDecimal(long unscaled, int scale) {
    if (scale >= 0 && scale <= Byte.MAX_VALUE) {
      add(unscaled, (byte) scale);
    } else {
      addText(BigDecimal.valueOf(unscaled, scale).toString());
    }
  }

  public void addDecimal(BigDecimal value) {
    BigInteger unscaled = value.unscaledValue();
    if (unscaled.bitLength() < Long.SIZE) {
      addDecimal(unscaled.longValue(), value.scale());
    } else {
      addText(value.toString());
    }
  }

  public void addDouble(double value) {
    add(Double.doubleToRawLongBits(value), Segment.FLOATING);
  }

  /** Adds a date or timestamp, given as H2's date value, the time of day and a zone. */
  public void addDateTime(long dateValue, long nanos, int offsetSeconds) {
    if (dateValue != lastDateValue) {
      lastDateValue = dateValue;
      lastDay = DateTimeUtils.absoluteDayFromDateValue(dateValue);
    }
    addDay(lastDay, nanos, offsetSeconds);
  }

  /** Adds a timestamp that is given as nanoseconds since 1970, and is not the least long. */
  public void addEpochNanos(long nanos) {
    add(nanos, (byte) 0);
  }

  private void addDay(long day, long nanos, int offsetSeconds) {
    if (offsetSeconds == 0 && Math.abs(day) <= NARROW_DAYS) {
      addEpochNanos(day * NANOS_PER_DAY + nanos);
    } else {
      add(day << 32 | Integer.toUnsignedLong(offsetSeconds), Segment.WIDE);
      setTime(nanos);
    }
  }

  /** Adds the value of an earlier row again. */
  public void repeat(int row) {
    add(packedValues[row], tags[row]);
    if (hasTimes && row < times.length) {
      setTime(times[row]);
    }
  }

  /**
   * Repeats an earlier row for each of some codes, and returns the index of the first whose row is
   * not in this segment.
   *
   * @param rowOfCode counts from {@code firstRow} for this segment's first
   */
  public int repeatKnown(int[] codes, int from, int to, long[] rowOfCode, long firstRow) {
    makeRoom(to - from);
    long[] values = packedValues;
    byte[] ownTags = tags;
    int shift = rows - from;
    int i = from;
    for (long row; !hasTimes && i < to && (row = rowOfCode[codes[i]] - firstRow) >= 0; i++) {
      values[i + shift] = values[(int) row];
      ownTags[i + shift] = ownTags[(int) row];
    }
    rows = i + shift;
    return i;
  }

  private void setTime(long nanos) {
    if (nanos != 0) {
      if (times.length < packedValues.length) {
        times = Arrays.copyOf(times, packedValues.length);
      }
      times[rows - 1] = nanos;
      hasTimes = true;
    }
  }

  /**
   * Adds a date or timestamp, given as days since 1970 and nanoseconds since that midnight, which
   * may exceed a day.
   */
  public void addEpochDay(long day, long nanos) {
    addDay(day + Math.floorDiv(nanos, NANOS_PER_DAY), Math.floorMod(nanos, NANOS_PER_DAY), 0);
  }

  public void addText(String value) {
    byte[] bytes = value.getBytes(UTF_8);
    addText(bytes, 0, bytes.length);
  }

  /** Adds UTF-8 text or binary data. */
  public void addText(byte[] bytes, int from, int to) {
    int length = to - from;
    if (recentTexts.length == 0) {
      recentTexts = new long[RECENT_TEXTS];
    }
    // The last 24 bytes choose one of the 4,096 slots.
    int hash = 0;
    for (int i = Math.max(from, to - 24); i < to; i++) {
      hash = hash * 131 + bytes[i];
    }
    int slot = (hash * 0x9E3779B9) >>> 20;
    int start = (int) (recentTexts[slot] >>> 32);
    if (!Arrays.equals(text, start, start + (int) recentTexts[slot], bytes, from, to)) {
      if (textSize + length > text.length) {
        text = Arrays.copyOf(text, Math.max(textSize + length, 2 * text.length));
      }
      System.arraycopy(bytes, from, text, textSize, length);
      recentTexts[slot] = (long) textSize << 32 | length;
      textSize += length;
      texts++;
      longestText = Math.max(longestText, length);
    }
    add(recentTexts[slot], Segment.TEXT);
  }

  private void add(long packed, byte tag) {
    makeRoom(1);
    packedValues[rows] = packed;
    tags[rows++] = tag;
  }

  /** The rows as a segment that starts at row 0. */
  Segment toSegment() {
    Segment.Layout layout = layout();
    return new Segment(0, layout, toBytes(layout));
  }

  /** The rows, laid out as {@link Segment} describes. */
  ByteBuffer toBytes(Segment.Layout layout) {
    int tagCount = layout.commonTag() == Segment.MIXED ? rows : 0;
    int tagsAt = rows * Long.BYTES * (hasTimes ? 2 : 1);
    ByteBuffer bytes =
        ByteBuffer.allocate(tagsAt + tagCount + (textSize == 0 ? 0 : textSize + Long.BYTES))
            .order(ByteOrder.nativeOrder());
    bytes
        .asLongBuffer()
        .put(packedValues, 0, rows)
        .put(times, 0, hasTimes ? Math.min(rows, times.length) : 0);
    return bytes.put(tagsAt, tags, 0, tagCount).put(tagsAt + tagCount, text, 0, textSize);
  }
}
