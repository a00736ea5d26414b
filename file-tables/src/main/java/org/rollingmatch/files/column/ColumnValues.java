package org.rollingmatch.files.column;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.h2.util.DateTimeUtils;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBoolean;
import org.h2.value.ValueDate;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueDouble;
import org.h2.value.ValueNull;
import org.h2.value.ValueReal;
import org.h2.value.ValueTime;
import org.h2.value.ValueTimestampTimeZone;
import org.h2.value.ValueVarbinary;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.FreshValues;

/** A column of a table, which gives H2's value for any row. It is loaded file by file. */
public final class ColumnValues {
  private static final int RECENT_TEXTS = 1 << 12;
  private static final Segment ONE_NULL = oneNull();
  static final Segment NO_ROWS = new Segment(0, 0, ONE_NULL, 0);

  private record RecentText(Segment segment, long packed, Value value) {}

  private record RecentDay(long day, long dateValue) {}

  private final ColumnKind kind;
  private final FileRows files;
  private final IntConsumer loadFile;

  /** For each file, its segments, or null until it is loaded. */
  private final Segment[] @Nullable [] segments;

  /**
   * A cache of the values lately made for short texts. A segment usually stores a repeated text
   * once, so its rows have the same packed value and can share one of H2's values.
   */
  private final @Nullable RecentText[] recentTexts;

  /** The next row is usually of the same day. */
  private RecentDay recentDay = new RecentDay(0, DateTimeUtils.dateValueFromAbsoluteDay(0));

  /** Starts with nothing loaded. {@code loadFile} is called for a file when a row of it is read. */
  public ColumnValues(ColumnKind kind, FileRows files, IntConsumer loadFile) {
    this.kind = kind;
    this.files = files;
    this.loadFile = loadFile;
    segments = new Segment[files.count()][];
    int slots = Integer.highestOneBit(Math.max(1, Math.min(files.rows(), RECENT_TEXTS)));
    recentTexts = new RecentText[kind == ColumnKind.TEXT ? slots : 0];
  }

  /** The rows of a builder. */
  public static ColumnValues of(ColumnKind kind, SegmentBuilder rows) {
    ColumnValues values = new ColumnValues(kind, new FileRows(rows.rows()), file -> {});
    values.set(0, List.of(rows.toSegment()));
    return values;
  }

  /** The rows of one column in a load that has ended. */
  public static ColumnValues of(ColumnKind kind, int rows, ColumnLoad load, int column) {
    ColumnValues values = new ColumnValues(kind, new FileRows(rows), file -> {});
    values.take(0, load, column);
    return values;
  }

  private static Segment oneNull() {
    SegmentBuilder row = new SegmentBuilder();
    row.addNull();
    return row.toSegment();
  }

  public boolean isLoaded(int file) {
    return segments[file] != null;
  }

  /** Takes a file's rows from a load that has ended. */
  public void take(int file, ColumnLoad load, int column) {
    set(file, load.finish(column, files.first(file), files.rows(file)));
  }

  /** Gives all rows of a file the value that another column has in one row. */
  public void fill(int file, ColumnValues other, int row) {
    set(file, List.of(new Segment(files.first(file), files.rows(file), other.segmentOf(row), row)));
  }

  public void fillWithNull(int file) {
    set(file, List.of(new Segment(files.first(file), files.rows(file), ONE_NULL, 0)));
  }

  private void set(int file, List<Segment> loaded) {
    segments[file] = loaded.toArray(Segment[]::new);
  }

  /**
   * Remembers the last segment, so that nearby rows need no search. One thread at a time may use
   * it.
   */
  public final class SequentialReader {
    private Segment segment = NO_ROWS;

    public Value get(int row) {
      if (row < segment.firstRow || row >= segment.endRow) {
        segment = segmentOf(row);
      }
      return value(segment, row);
    }
  }

  public SequentialReader sequentialReader() {
    return new SequentialReader();
  }

  ColumnKind kind() {
    return kind;
  }

  /** Those of all files, which must be loaded. */
  Stream<Segment> segments() {
    return Stream.of(segments)
        .flatMap(Stream::of)
        .filter(segment -> segment.endRow > segment.firstRow);
  }

  /** No text or binary value has more bytes. All files must be loaded. */
  public int longestText() {
    return segments().mapToInt(segment -> segment.longestText).max().orElse(0);
  }

  public CellCursor cursor() {
    return new CellCursor(this);
  }

  public Value get(int row) {
    return value(segmentOf(row), row);
  }

  Segment segmentOf(int row) {
    int file = files.fileOf(row);
    if (segments[file] == null) {
      loadFile.accept(file);
    }
    Segment[] ofFile = requireNonNull(segments[file]);
    int low = 0;
    for (int high = ofFile.length - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (row < ofFile[middle].endRow) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return ofFile[low];
  }

  /** The commonest types are here and the rest in another method, which keeps this one small. */
  Value value(Segment segment, int row) {
    byte tag = segment.tag(row);
    if (tag == Segment.NULL) {
      return ValueNull.INSTANCE;
    }
    long packed = segment.packedValue(row);
    return switch (kind) {
      case BIGINT ->
          FreshValues.bigint(tag == 0 ? packed : decimal(segment, tag, packed).longValueExact());
      case INTEGER -> FreshValues.integer((int) packed);
      case TEXT -> text(segment, packed);
      default -> lessCommonValue(segment, row, tag, packed);
    };
  }

  private Value lessCommonValue(Segment segment, int row, byte tag, long packed) {
    double floating = Double.longBitsToDouble(packed);
    return switch (kind) {
      case BOOLEAN -> ValueBoolean.get(packed != 0);
      case NUMERIC -> FreshValues.numeric(decimal(segment, tag, packed));
      case DECFLOAT ->
          tag == Segment.FLOATING
              ? ValueDouble.get(floating).convertTo(TypeInfo.TYPE_DECFLOAT)
              : ValueDecfloat.get(decimal(segment, tag, packed));
      case REAL -> ValueReal.get((float) floating);
      case DOUBLE ->
          FreshValues.real(
              tag == Segment.FLOATING ? floating : decimal(segment, tag, packed).doubleValue());
      case DATE -> ValueDate.fromDateValue(dateValue(segment, row));
      case TIME -> ValueTime.fromNanos(packed);
      case TIMESTAMP -> FreshValues.timestamp(dateValue(segment, row), segment.nanos(row));
      case ZONED_TIMESTAMP ->
          ValueTimestampTimeZone.fromDateValueAndNanos(
              dateValue(segment, row), segment.nanos(row), segment.offsetSeconds(row));
      case BINARY -> ValueVarbinary.getNoCopy(segment.text(packed));
      case EMPTY, INTEGER, BIGINT, TEXT ->
          throw new IllegalStateException("no other value in " + kind);
    };
  }

  /** H2's year, month and day in one number. */
  private long dateValue(Segment segment, int row) {
    long day = segment.day(row);
    RecentDay known = recentDay;
    if (known.day != day) {
      known = new RecentDay(day, DateTimeUtils.dateValueFromAbsoluteDay(day));
      recentDay = known;
    }
    return known.dateValue;
  }

  static BigDecimal decimal(Segment segment, byte tag, long packed) {
    return tag == Segment.TEXT
        ? new BigDecimal(new String(segment.text(packed), US_ASCII))
        : BigDecimal.valueOf(packed, tag);
  }

  private Value text(Segment segment, long packed) {
    int slot = (int) ((packed * 0x9E3779B97F4A7C15L) >>> 44) & (recentTexts.length - 1);
    RecentText known = recentTexts[slot];
    if (known != null && known.segment == segment && known.packed == packed) {
      return known.value;
    }
    byte[] bytes = segment.text(packed);
    String text = new String(bytes, UTF_8);
    // Text with one byte for each character has no accents.
    Value value = FreshValues.varchar(text.length() == bytes.length ? text : Accents.compose(text));
    if (bytes.length <= Byte.MAX_VALUE) {
      recentTexts[slot] = new RecentText(segment, packed, value);
    }
    return value;
  }
}
