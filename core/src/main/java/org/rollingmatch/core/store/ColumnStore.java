package org.rollingmatch.core.store;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Reservation;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;

/**
 * One input read into columns, for as long as the budget lasts.
 *
 * <p>Call one {@code load} once. If all rows fit, use the {@link #columns}. Otherwise, or if the
 * other input did not fit, {@link #drain} gives back the rows of a {@link RowSource}. Last comes
 * {@link #close}.
 */
public final class ColumnStore implements AutoCloseable {

  private static final int MOST_ROWS = 1 << 30;

  /** From so many rows on, the columns grow by half and not twofold. */
  private static final int LARGE = 1 << 20;

  /** Cells take so many bytes before the budget is asked for them. */
  private static final int RESERVE_STEP = 1 << 14;

  /**
   * A master is read at random, which a copy in one array speeds up, unless it has over so many
   * times the rows that are read.
   */
  private static final int MOST_UNREAD = 8;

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
  private final InputShape shape;
  private List<ColumnSource> sources = List.of();
  private StoredColumn[] columns;
  private int size;
  private int capacity;
  private State state = State.EMPTY;

  /** The row that was read but found no room. */
  private @Nullable Object @Nullable [] overflow;

  public ColumnStore(InputShape shape, MatchContext context) {
    this.shape = shape;
    this.context = context;
    this.reservation = new Reservation(context.budget());
    this.columns = shape.types().stream().map(StoredColumn::new).toArray(StoredColumn[]::new);
  }

  /** Reads the source to its end and returns true, or stops when the budget is spent. */
  public boolean load(RowSource source) {
    expect(state == State.EMPTY);
    state = read(source) ? State.WHOLE : State.PART;
    return state == State.WHOLE;
  }

  /** Takes all rows or none. It copies only the columns that are scanned, or are not shared. */
  public boolean load(RowSource.Columns source, SharedWork shared) {
    expect(state == State.EMPTY);
    state = State.PART;
    sources = source.cells();
    capacity = source.rows();
    if (capacity > MOST_ROWS || !reservation.tryGrow(capacity * shape.bytesPerRow(sources))) {
      return false;
    }
    for (int cell = 0; cell < columns.length; cell++) {
      context.checkCanceled().run();
      Optional<StoredColumn> known =
          sources.get(cell) instanceof StoredColumn stored
              ? Optional.of(stored)
              : shared.find(sources.get(cell), StoredColumn.class);
      if (!take(cell, known)) {
        return false;
      }
    }
    size = capacity;
    state = State.WHOLE;
    return true;
  }

  private boolean take(int cell, Optional<StoredColumn> known) {
    ColumnSource source = sources.get(cell);
    CellType type = shape.types().get(cell);
    boolean wantsCopy = !source.isShared() || (shape.scanned().contains(cell) && type.packs());
    Optional<StoredColumn> ready =
        known.filter(column -> !wantsCopy || column.packedValues() != null);
    Optional<StoredColumn> packed =
        wantsCopy && ready.isEmpty()
            ? StoredColumn.packed(type, source, capacity)
            : Optional.empty();
    if (packed.isEmpty() && !source.isShared() && ready.isEmpty()) {
      return copy(source, columns[cell]);
    }
    reservation.shrink(wantsCopy && packed.isEmpty() ? (long) Long.BYTES * capacity : 0);
    columns[cell] =
        packed.or(() -> ready).orElseGet(() -> StoredColumn.over(type, source, capacity));
    return true;
  }

  /**
   * Copies what else can be packed, if about so many of its rows will be read and half the budget
   * stays free.
   */
  public void packForReading(long reads) {
    for (int cell = 0; cell < sources.size() && size <= MOST_UNREAD * reads; cell++) {
      StoredColumn column = columns[cell];
      if (column.packedValues() == null
          && !column.holdsCells()
          && column.type().packs()
          && context.budget().reserved() + (long) Long.BYTES * size <= context.budget().limit() / 2
          && reservation.tryGrow((long) Long.BYTES * size)) {
        columns[cell] = StoredColumn.packed(column.type(), column, size).orElse(column);
      }
    }
  }

  /** Offers its columns to later matches. */
  public void share(SharedWork shared) {
    for (int cell = 0; cell < sources.size(); cell++) {
      shared.keep(sources.get(cell), columns[cell], 0);
    }
  }

  /** Gives back the memory that only the matching needed. */
  public void endWork() {
    reservation.shrink((long) capacity * shape.workingBytes());
  }

  private void expect(boolean inOrder) {
    if (!inOrder) {
      throw new IllegalStateException("a call out of order in the state " + state);
    }
  }

  private boolean copy(ColumnSource cells, StoredColumn column) {
    column.growTo(capacity);
    long unreserved = 0;
    for (int row = 0; row < capacity; row++) {
      context.poll(row);
      unreserved += column.add(cells.get(row));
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
    long bytesPerRow =
        (long) Long.BYTES * columns.length + shape.workingBytes() + shape.resultBytes();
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
