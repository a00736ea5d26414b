package org.rollingmatch.core.operator;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.store.ColumnSpool;
import org.rollingmatch.core.store.ColumnStore;
import org.rollingmatch.core.store.InputShape;
import org.rollingmatch.core.store.SharedWork;

/**
 * One input, in whichever form the operator next tries: in memory, as columns anywhere, or as rows.
 * The calls come in that order, and any may be left out. The source is not touched before the
 * first.
 */
final class OperatorInput implements AutoCloseable {
  private final InputShape shape;
  private final MatchContext context;
  private final ColumnStore store;
  private final RowSource source;
  private long rowsRead;
  private RowSource rows;
  private RowSource.@Nullable Columns columns;
  private @Nullable ColumnSpool spool;
  private @Nullable RowSource byRow;
  private boolean asked;
  private boolean leftMemory;

  OperatorInput(RowSource source, InputShape shape, MatchContext context) {
    this.shape = shape;
    this.context = context;
    this.store = new ColumnStore(shape, context);
    this.source = source;
    this.rows =
        new RowSource() {
          @Override
          public boolean next(@Nullable Object[] row) {
            boolean more = source.next(row);
            rowsRead += more ? 1 : 0;
            return more;
          }

          @Override
          public long expectedRows() {
            return source.expectedRows();
          }
        };
  }

  /** How many rows the source has given. */
  long count() {
    return columns == null || spool != null ? rowsRead : columns.rows();
  }

  private RowSource.@Nullable Columns ownColumns() {
    if (!asked) {
      asked = true;
      columns = source.columns().orElse(null);
    }
    return columns;
  }

  /** Returns whether it fits in memory. */
  boolean load(SharedWork shared) {
    RowSource.Columns own = ownColumns();
    return own == null ? store.load(rows) : store.load(own, shared);
  }

  ColumnStore store() {
    return store;
  }

  private void leaveMemory() {
    if (!leftMemory) {
      leftMemory = true;
      if (ownColumns() == null) {
        rows = store.drain(rows);
      } else {
        store.close();
      }
    }
  }

  /** Its own columns, or else its rows as columns on disk. Empty if it has too many. */
  Optional<RowSource.Columns> columns() {
    leaveMemory();
    if (columns == null) {
      ColumnSpool written = new ColumnSpool(shape.types(), context);
      spool = written;
      @Nullable Object[] row = new Object[shape.types().size()];
      RowSource rest = rows;
      while (written.rows() <= MappedInts.MOST && rest.next(row)) {
        context.poll(written.rows());
        written.add(row);
      }
      RowSource.Columns all = written.finish();
      if (all.rows() > MappedInts.MOST) {
        RowSource first = all.byRow();
        rows = next -> first.next(next) || rest.next(next);
        return Optional.empty();
      }
      columns = all;
    }
    return Optional.of(columns).filter(all -> all.rows() <= MappedInts.MOST);
  }

  /** The source may be asked for nothing until the first of these is. */
  RowSource rows() {
    return row -> {
      if (byRow == null) {
        leaveMemory();
        byRow = columns == null ? rows : columns.byRow();
      }
      return byRow.next(row);
    };
  }

  @Override
  public void close() {
    store.close();
    if (spool != null) {
      spool.close();
    }
  }
}
