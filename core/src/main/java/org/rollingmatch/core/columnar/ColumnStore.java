package org.rollingmatch.core.columnar;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Reservation;
import org.rollingmatch.core.plan.Contributors;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.window.MeasureFormat;

/**
 * One input read into columns, for as long as the budget lasts.
 *
 * <p>Call {@link #load} once. If all rows fit, use the {@link #columns}; otherwise, or if the other
 * input did not fit, {@link #drain} gives the rows back. Last comes {@link #close}.
 */
public final class ColumnStore implements AutoCloseable {
  /**
   * What {@link ColumnMatch} needs for each row: key codes, packed roll values, sorted copies,
   * winner.
   */
  private static final int WORKING_BYTES = 48;

  /** Further bytes for a row whose roll value does not pack, and so is sorted as an object. */
  private static final int ROW_BYTES = 96;

  private static final int MOST_ROWS = 1 << 30;

  /** From so many rows on, the columns grow by half and not twofold. */
  private static final int LARGE = 1 << 20;

  /** Cells take so many bytes before the budget is asked for them. */
  private static final int RESERVE_STEP = 1 << 14;

  private enum State {
    EMPTY,
    /** The columns hold every row. */
    WHOLE,
    /** The columns hold the first rows, perhaps none, and the source has the rest. */
    PART,
    CLOSED
  }

  private final MatchContext context;
  private final Reservation reservation;
  private final long bytesPerRow;
  private StoredColumn[] columns;
  private int size;
  private int capacity;
  private State state = State.EMPTY;

  /** The row that was read but found no room. */
  private @Nullable Object @Nullable [] overflow;

  public static ColumnStore left(MatchPlan plan, MatchContext context) {
    return new ColumnStore(plan.left().types(), resultBytes(plan), plan, context);
  }

  public static ColumnStore master(MatchPlan plan, MatchContext context) {
    return new ColumnStore(plan.master().types(), 0, plan, context);
  }

  /** What a left row's window adds to its result. A measure that is no long is an object. */
  private static long resultBytes(MatchPlan plan) {
    long bytes = plan.options().form() == MatchOptions.Form.CLOSEST_ROW ? 0 : 3 * Long.BYTES;
    for (MeasureFormat format : MeasureFormat.of(plan)) {
      bytes +=
          format == MeasureFormat.EXACT_SUM || plan.contributors() != Contributors.WINDOW
              ? 48
              : Long.BYTES;
    }
    return bytes;
  }

  private ColumnStore(
      List<CellType> types, long resultBytes, MatchPlan plan, MatchContext context) {
    this.context = context;
    this.reservation = new Reservation(context.budget());
    this.columns = types.stream().map(StoredColumn::new).toArray(StoredColumn[]::new);
    boolean packs =
        plan.rollFields().isEmpty()
            && plan.left().rollType().packs()
            && plan.master().rollType().packs();
    this.bytesPerRow = 8L * columns.length + WORKING_BYTES + resultBytes + (packs ? 0 : ROW_BYTES);
  }

  /** Reads the source to its end and returns true, or stops when the budget is spent. */
  public boolean load(RowSource source) {
    expect(state == State.EMPTY);
    Optional<RowSource.Columns> whole = source.columns();
    boolean fits = whole.isPresent() ? copy(whole.get()) : read(source);
    state = fits ? State.WHOLE : State.PART;
    return fits;
  }

  private void expect(boolean inOrder) {
    if (!inOrder) {
      throw new IllegalStateException("a call out of order in the state " + state);
    }
  }

  /** Takes all rows or none, each column on a core of its own. */
  private boolean copy(RowSource.Columns source) {
    if (!growTo(source.rows())) {
      return false;
    }
    AtomicBoolean fits = new AtomicBoolean(true);
    int parts = Parallel.parts(source.rows()) == 1 ? 1 : columns.length;
    Parallel.slices(
        columns.length,
        parts,
        (part, from, to) -> {
          for (int c = from; c < to; c++) {
            if (!copy(source.cells().get(c), columns[c])) {
              fits.set(false);
            }
          }
        });
    context.checkCanceled().run();
    size = fits.get() ? capacity : 0;
    return fits.get();
  }

  private boolean copy(IntFunction<@Nullable Object> cells, StoredColumn column) {
    long unreserved = 0;
    for (int row = 0; row < capacity; row++) {
      unreserved += column.add(cells.apply(row));
      if (unreserved > RESERVE_STEP) {
        if (!reservation.tryGrow(unreserved)) {
          return false;
        }
        unreserved = 0;
      }
    }
    return true;
  }

  private boolean read(RowSource source) {
    @Nullable Object[] row = new Object[columns.length];
    long unreserved = 0;
    while (source.next(row)) {
      context.poll(size);
      if (size == capacity && !grow(source.expectedRows())) {
        overflow = row;
        return false;
      }
      for (int c = 0; c < row.length; c++) {
        unreserved += columns[c].add(row[c]);
      }
      size++;
      if (unreserved > RESERVE_STEP) {
        if (!reservation.tryGrow(unreserved)) {
          return false;
        }
        unreserved = 0;
      }
    }
    return true;
  }

  private boolean grow(long expected) {
    // An estimate may be far too high, so it is approached in steps.
    long towardEstimate = Math.min(expected, 16L * size);
    long byFactor = size < LARGE ? 2L * size : 3L * size / 2;
    return growTo(Math.max(16, size < expected ? towardEstimate : byFactor));
  }

  private boolean growTo(long wanted) {
    if (wanted > MOST_ROWS || !reservation.tryGrow((wanted - capacity) * bytesPerRow)) {
      return false;
    }
    capacity = (int) wanted;
    for (StoredColumn column : columns) {
      column.growTo(capacity);
    }
    return true;
  }

  public List<StoredColumn> columns() {
    expect(state == State.WHOLE);
    return List.of(columns);
  }

  /** The whole input: the rows held here, which are then freed, and what the source still has. */
  public RowSource drain(RowSource source) {
    expect(state != State.CLOSED);
    boolean sourceHasMore = state != State.WHOLE;
    return new RowSource() {
      private int position;

      @Override
      public boolean next(@Nullable Object[] row) {
        if (position < size) {
          for (int c = 0; c < row.length; c++) {
            row[c] = columns[c].get(position);
          }
          position++;
          return true;
        } else if (state != State.CLOSED) {
          close();
        }
        if (overflow != null) {
          System.arraycopy(overflow, 0, row, 0, row.length);
          overflow = null;
          return true;
        }
        return sourceHasMore && source.next(row);
      }
    };
  }

  @Override
  public void close() {
    state = State.CLOSED;
    columns = new StoredColumn[0];
    reservation.close();
  }
}
