package org.rollingmatch.core.columnar;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.window.MeasureFormat;
import org.rollingmatch.core.window.Measurer;
import org.rollingmatch.core.window.Window;
import org.rollingmatch.core.window.WindowTables;

/** The measures of each matched left row. Threads may set different rows at once. */
public final class MeasureValues {
  private final MatchPlan plan;
  private final List<StoredColumn> master;
  private final MeasureFormat[] formats;
  private final int leftRows;

  /**
   * For each measure and left row, a {@link Measurer}'s result. A cell is given by its position in
   * the master.
   */
  private final long[][] results;

  /** The values whose result is WIDE. A measure's array is made for its first. */
  private final AtomicReferenceArray<@Nullable Object @Nullable []> wide;

  MeasureValues(MatchPlan plan, List<StoredColumn> master, int leftRows) {
    this.plan = plan;
    this.master = master;
    this.formats = MeasureFormat.of(plan).toArray(MeasureFormat[]::new);
    this.leftRows = leftRows;
    this.results = new long[formats.length][leftRows];
    this.wide = new AtomicReferenceArray<>(formats.length);
  }

  int count() {
    return formats.length;
  }

  /** Measures a window of a timeline. */
  void compute(int left, WindowTables tables, Window window, PackedTimeline rows) {
    for (int measure = 0; measure < formats.length; measure++) {
      Measurer measurer = tables.measurer(measure);
      long result = measurer.measure(window);
      if (result == Measurer.WIDE) {
        set(left, measure, measurer.wide(window));
      } else {
        boolean isPlace = formats[measure] == MeasureFormat.CELL && result != Measurer.NULL;
        results[measure][left] = isPlace ? rows.position((int) result) : result;
      }
    }
  }

  void set(int left, int measure, @Nullable Object value) {
    if (wide.get(measure) == null) {
      wide.compareAndSet(measure, null, new Object[leftRows]);
    }
    requireNonNull(wide.get(measure))[left] = value;
    results[measure][left] = Measurer.WIDE;
  }

  public @Nullable Object get(int left, int measure) {
    long result = results[measure][left];
    if (result == Measurer.NULL) {
      return null;
    } else if (result == Measurer.WIDE) {
      return requireNonNull(wide.get(measure))[left];
    }
    return formats[measure] == MeasureFormat.CELL
        ? master.get(plan.window().given(measure)).get((int) result)
        : formats[measure].number(result);
  }
}
