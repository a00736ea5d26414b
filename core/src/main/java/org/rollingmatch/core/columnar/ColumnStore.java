package org.rollingmatch.core.columnar;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Reservation;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;

/** One input read into columns, for as long as the budget lasts. */
public final class ColumnStore implements AutoCloseable {
  /**
   * What {@link ColumnMatch} needs for each row: key codes, packed roll values, sorted copies,
   * winner.
   */
  private static final int WORKING_BYTES = 48;

  /** Further bytes for a row that may be ranked, or held as a {@code Row}. */
  private static final int ROW_BYTES = 96;

  private static final int MOST_ROWS = 1 << 30;
  private static final int RESERVE_STEP = 1 << 14;

  private final MatchContext context;
  private final Reservation reservation;
  private final long bytesPerRow;
  private StoredColumn[] columns;
  private int size;
  private int capacity;
  private boolean complete;

  /** The row that was read but found no room. */
  private @Nullable Object @Nullable [] overflow;

  public ColumnStore(List<CellType> types, MatchPlan plan, MatchContext context) {
    this.context = context;
    this.reservation = new Reservation(context.budget());
    this.columns = types.stream().map(StoredColumn::new).toArray(StoredColumn[]::new);
    boolean packs = plan.left().rollType().packs() && plan.master().rollType().packs();
    this.bytesPerRow = 8L * columns.length + WORKING_BYTES + (packs ? 0 : ROW_BYTES);
  }

  /** Reads the source to its end and returns true, or stops when the budget is spent. */
  public boolean load(RowSource source) {
    Optional<RowSource.Columns> whole = source.columns();
    complete = whole.isPresent() ? copy(whole.get()) : read(source);
    return complete;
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
    return growTo(
        Math.max(
            16,
            size < expected
                ? Math.min(expected, 16L * size)
                : size * (size < 1 << 20 ? 4L : 3L) / 2));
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
    return List.of(columns);
  }

  /** The whole input: the rows held here, which are then freed, and what the source still has. */
  public RowSource drain(RowSource source) {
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
        } else if (columns.length > 0) {
          close();
        }
        if (overflow != null) {
          System.arraycopy(overflow, 0, row, 0, row.length);
          overflow = null;
          return true;
        }
        return !complete && source.next(row);
      }
    };
  }

  @Override
  public void close() {
    columns = new StoredColumn[0];
    reservation.close();
  }
}
