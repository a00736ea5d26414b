package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.core.window.MeasureFormat;
import org.rollingmatch.core.window.Measurer;
import org.rollingmatch.core.window.Window;
import org.rollingmatch.core.window.WindowTables;

/** The measures of the matched left rows, by position. Threads may set different rows at once. */
final class MeasureValues {
  private static final int BLOCK_BITS = 12;
  private static final int BLOCK = 1 << BLOCK_BITS;

  private final MeasureFormat[] formats;

  /** For each measure, whether it is a sum of integers. */
  private final boolean[] wholeSums;

  /** For each measure that gives cells, their column. */
  private final @Nullable StoredColumn[] columns;

  private final int leftRows;

  /**
   * For each block of rows, the {@link Measurer}s' results, row by row: the scan jumps among rows,
   * and so misses the cache once for each. A cell's place is replaced by its position in the
   * master.
   */
  private final long[][] results;

  /** The values whose result is WIDE. A measure's array is made for its first. */
  private final AtomicReferenceArray<@Nullable Object @Nullable []> wide;

  MeasureValues(MatchPlan plan, List<StoredColumn> master, int leftRows) {
    this.formats = MeasureFormat.of(plan).toArray(MeasureFormat[]::new);
    this.columns = new StoredColumn[formats.length];
    this.wholeSums = new boolean[formats.length];
    this.leftRows = leftRows;
    this.results = new long[(leftRows >>> BLOCK_BITS) + 1][];
    Arrays.setAll(
        results, block -> new long[Math.min(BLOCK, leftRows - block * BLOCK) * formats.length]);
    this.wide = new AtomicReferenceArray<>(formats.length);
    for (int measure = 0; measure < columns.length; measure++) {
      wholeSums[measure] =
          formats[measure] == MeasureFormat.EXACT_SUM
              && master.get(plan.window().given(measure)).type().kind() == ValueKind.INTEGER;
      if (formats[measure] == MeasureFormat.CELL) {
        WindowPlan.Argument argument = plan.window().arguments().get(measure).orElseThrow();
        columns[measure] = master.get(argument.given());
        if (argument.given() == argument.read().index()
            && master.get(argument.given()).packedValues() != null) {
          formats[measure] = MeasureFormat.PACKED_CELL;
        }
      }
    }
  }

  private int index(int left, int measure) {
    return (left & (BLOCK - 1)) * formats.length + measure;
  }

  List<MeasureFormat> formats() {
    return List.of(formats);
  }

  /** Measures a window of a timeline. */
  void compute(int left, WindowTables tables, Window window, PackedTimeline rows) {
    for (int measure = 0; measure < formats.length; measure++) {
      Measurer measurer = tables.measurer(measure);
      long result = measurer.measure(window);
      MeasureFormat format = formats[measure];
      if (result == Measurer.WIDE && format == MeasureFormat.EXACT_SUM) {
        set(left, measure, measurer.wide(window));
      } else {
        setResult(
            left,
            measure,
            format == MeasureFormat.CELL && result != Measurer.NULL
                ? rows.position((int) result)
                : result);
      }
    }
  }

  /** Takes any result but that of a wide sum. */
  void setResult(int left, int measure, long result) {
    if (result == Measurer.WIDE) {
      // A packed value may happen to equal the mark.
      set(left, measure, value(measure, result));
    } else {
      results[left >>> BLOCK_BITS][index(left, measure)] = result;
    }
  }

  void set(int left, int measure, @Nullable Object value) {
    if (wide.get(measure) == null) {
      wide.compareAndSet(measure, null, new Object[leftRows]);
    }
    requireNonNull(wide.get(measure))[left] = value;
    results[left >>> BLOCK_BITS][index(left, measure)] = Measurer.WIDE;
  }

  @Nullable Object get(int left, int measure) {
    long result = results[left >>> BLOCK_BITS][index(left, measure)];
    if (result == Measurer.NULL) {
      return null;
    }
    return result == Measurer.WIDE
        ? requireNonNull(wide.get(measure))[left]
        : value(measure, result);
  }

  /**
   * A measure as a column. A COUNT is a Long, and 0 for a row that did not match. The packed values
   * are those of BIGINT, DOUBLE or the argument's type, and a sum of integers has ticks.
   */
  ColumnSource column(int measure, int[] winners) {
    MeasureFormat format = formats[measure];
    return new ColumnSource() {
      @Override
      public @Nullable Object get(int left) {
        if (winners[left] == Winners.NONE) {
          return format == MeasureFormat.COUNT ? Long.valueOf(0) : null;
        }
        return MeasureValues.this.get(left, measure);
      }

      @Override
      public boolean pack(Batch batch) {
        return format != MeasureFormat.EXACT_SUM
            && format != MeasureFormat.CELL
            && longs(batch, measure, winners);
      }

      @Override
      public OptionalInt scale() {
        return wholeSums[measure] ? OptionalInt.of(0) : OptionalInt.empty();
      }

      @Override
      public boolean ticks(Batch batch) {
        return wholeSums[measure] && longs(batch, measure, winners);
      }
    };
  }

  private boolean longs(Batch batch, int measure, int[] winners) {
    boolean sums = formats[measure] == MeasureFormat.EXACT_SUM;
    long unmatched = formats[measure] == MeasureFormat.COUNT ? 0 : Measurer.NULL;
    for (int i = batch.from(); i < batch.to(); i++) {
      int left = batch.position(i);
      long result =
          left < 0
              ? Measurer.NULL
              : winners[left] == Winners.NONE
                  ? unmatched
                  : results[left >>> BLOCK_BITS][index(left, measure)];
      if (result == Measurer.WIDE || (sums && Measurer.scale(result) != 0)) {
        return false;
      }
      batch.into()[i + batch.shift()] =
          sums && result != Measurer.NULL ? Measurer.digits(result) : result;
    }
    return true;
  }

  private @Nullable Object value(int measure, long result) {
    return switch (formats[measure]) {
      case COUNT, REAL, EXACT_SUM -> formats[measure].number(result);
      case CELL -> requireNonNull(columns[measure]).get((int) result);
      case PACKED_CELL -> requireNonNull(columns[measure]).type().unpack(result);
    };
  }
}
