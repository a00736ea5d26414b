package org.rollingmatch.files.column;

import java.util.OptionalInt;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * A column whose files are all loaded, as a match reads it: in bulk, on any thread, and mostly
 * without making H2's values.
 */
public final class LoadedColumn implements ColumnSource {
  private static final long NULL = CellType.NOT_PACKED;
  private static final int MOST_SCALE = 18;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(MOST_SCALE + 1).toArray();

  /** A text's objects and its entry in a dictionary, beside its characters. */
  private static final int TEXT_BYTES = 120;

  /** About the most entries of {@link #segmentAtStep}. */
  private static final int STEPS = 1 << 14;

  private final ColumnValues values;
  private final ColumnKind kind;
  private final int scale;
  private final Segment[] segments;

  /** For each step of {@code 1 << stepBits} rows, the segment of its first. */
  private final int[] segmentAtStep;

  private final int stepBits;

  /** {@code scale} is that of its SQL type. */
  public LoadedColumn(ColumnValues values, int scale) {
    this.values = values;
    this.kind = values.kind();
    this.scale = scale;
    this.segments = values.segments().toArray(Segment[]::new);
    int rows = segments.length == 0 ? 0 : segments[segments.length - 1].endRow;
    this.stepBits = Math.max(10, Integer.SIZE - Integer.numberOfLeadingZeros(rows / STEPS));
    this.segmentAtStep = new int[(rows >>> stepBits) + 1];
    for (int step = 0, segment = 0; (long) step << stepBits < rows; step++) {
      while (segments[segment].endRow <= step << stepBits) {
        segment++;
      }
      segmentAtStep[step] = segment;
    }
  }

  private Segment segmentOf(int position) {
    int number = segmentAtStep[position >>> stepBits];
    while (segments[number].endRow <= position) {
      number++;
    }
    return segments[number];
  }

  @Override
  public @Nullable Object get(int position) {
    Value value = values.value(segmentOf(position), position);
    return value instanceof ValueNull ? null : value;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public boolean pack(Batch batch) {
    return switch (kind) {
      case INTEGER, BIGINT, DOUBLE, DATE, TIME, TIMESTAMP -> longs(batch);
      case EMPTY, BOOLEAN, NUMERIC, DECFLOAT, REAL, ZONED_TIMESTAMP, TEXT, BINARY -> false;
    };
  }

  @Override
  public OptionalInt scale() {
    if (kind == ColumnKind.ZONED_TIMESTAMP) {
      return OptionalInt.of(9);
    }
    return kind == ColumnKind.NUMERIC && scale <= MOST_SCALE
        ? OptionalInt.of(scale)
        : OptionalInt.empty();
  }

  @Override
  public boolean ticks(Batch batch) {
    return scale().isPresent() && longs(batch);
  }

  /** The packed values or the ticks, whichever the kind has. */
  private boolean longs(Batch batch) {
    long[] into = batch.into();
    int shift = batch.shift();
    for (int i = batch.from(); i < batch.to(); ) {
      int position = batch.position(i);
      if (position < 0) {
        into[i++ + shift] = NULL;
        continue;
      }
      Segment segment = segmentOf(position);
      if (batch.positions() == null && isAsStored(segment.commonTag)) {
        int end = Math.min(batch.to(), segment.endRow);
        segment.copyPacked(i, end, into, i + shift);
        for (; i < end; i++) {
          if (into[i + shift] == NULL) {
            return false;
          }
        }
      } else {
        byte tag = segment.tag(position);
        long value =
            tag == Segment.NULL
                ? NULL
                : isAsStored(tag)
                    ? segment.packedValue(position)
                    : converted(segment, position, tag);
        if (value == NULL && tag != Segment.NULL) {
          return false;
        }
        into[i++ + shift] = value;
      }
    }
    return true;
  }

  private boolean isAsStored(byte tag) {
    return kind == ColumnKind.NUMERIC
        ? tag == scale
        : tag == 0 && kind != ColumnKind.DOUBLE && kind != ColumnKind.DATE;
  }

  /** NULL if the value has no long. */
  private long converted(Segment segment, int position, byte tag) {
    long stored = segment.packedValue(position);
    return switch (kind) {
      case DATE -> segment.day(position);
      // H2 has one zero and one NaN.
      case DOUBLE ->
          Double.doubleToLongBits(
              (tag == Segment.FLOATING
                      ? Double.longBitsToDouble(stored)
                      : ColumnValues.decimal(segment, tag, stored).doubleValue())
                  + 0.0);
      case TIMESTAMP, ZONED_TIMESTAMP ->
          JavaCell.nanos(
              segment.day(position) * 86_400 - segment.offsetSeconds(position),
              segment.nanos(position));
      case NUMERIC ->
          tag >= 0
                  && tag < scale
                  && stored != NULL
                  && Math.abs(stored) <= Long.MAX_VALUE / POWERS[scale - tag]
              ? stored * POWERS[scale - tag]
              : NULL;
      default -> values.value(segment, position).getLong();
    };
  }

  @Override
  public void map(Batch batch, ToLongFunction<Object> function) {
    if (kind != ColumnKind.TEXT) {
      ColumnSource.super.map(batch, function);
      return;
    }
    TextResults results =
        new TextResults(
            batch.to() - batch.from(),
            (segment, row) -> function.applyAsLong(values.value(segment, row)));
    Segment segment = ColumnValues.NO_ROWS;
    for (int i = batch.from(); i < batch.to(); i++) {
      int position = batch.position(i);
      if (position >= 0 && (position < segment.firstRow || position >= segment.endRow)) {
        segment = segmentOf(position);
      }
      batch.into()[i + batch.shift()] =
          position < 0 || segment.tag(position) == Segment.NULL
              ? NULL
              : results.of(segment, position);
    }
  }

  @Override
  public boolean hasNull(int rows) {
    return Stream.of(segments)
        .anyMatch(
            segment ->
                segment.commonTag == Segment.NULL
                    || (segment.commonTag == Segment.MIXED
                        && IntStream.range(segment.firstRow, segment.endRow)
                            .anyMatch(row -> segment.tag(row) == Segment.NULL)));
  }

  /**
   * Texts are known to repeat only within a segment. Other cells without a packed value are taken
   * to differ.
   */
  @Override
  public int heapPerRow() {
    if (segments.length == 0 || pack(new Batch(0, 1, new long[1]))) {
      return 0;
    }
    int rows = segments[segments.length - 1].endRow;
    long objects =
        kind == ColumnKind.TEXT
            ? Stream.of(segments).mapToLong(segment -> segment.texts).sum()
            : rows;
    long stored = Stream.of(segments).mapToLong(Segment::textBytes).sum();
    return (int) ((TEXT_BYTES * objects + 2 * stored) / rows);
  }
}
