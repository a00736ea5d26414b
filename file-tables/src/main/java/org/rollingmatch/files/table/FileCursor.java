package org.rollingmatch.files.table;

import java.nio.IntBuffer;
import org.h2.index.Cursor;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.h2.lookup.LazyRow;

/**
 * Steps through rows of a table. It makes a value only when H2 asks for that column of the current
 * row, so it loads no column, and no file, that nothing reads.
 */
final class FileCursor implements Cursor {
  private final FileTable table;
  private final @Nullable IntBuffer rowNumbers;
  private final ColumnValues.@Nullable SequentialReader[] readers;
  private final CurrentRow current = new CurrentRow();
  private final int step;
  private final int[] ranges;
  private int rangesLeft;
  private int next;
  private int remaining;
  private int row;

  /**
   * Visits the rows of some ranges, in order or in reverse. Each range is two entries: its start,
   * and the position after its end. Those are row numbers if {@code rowNumbers} is null, and
   * otherwise positions in {@code rowNumbers}, which holds the row numbers.
   */
  FileCursor(FileTable table, @Nullable IntBuffer rowNumbers, boolean reverse, int... ranges) {
    this.table = table;
    this.rowNumbers = rowNumbers;
    this.ranges = ranges;
    readers = new ColumnValues.SequentialReader[table.getColumns().length];
    step = reverse ? -1 : 1;
    rangesLeft = ranges.length / 2;
  }

  @Override
  public boolean next() {
    while (remaining <= 0) {
      if (rangesLeft == 0) {
        return false;
      }
      int at = step > 0 ? ranges.length - 2 * rangesLeft : 2 * rangesLeft - 2;
      rangesLeft--;
      next = step > 0 ? ranges[at] : ranges[at + 1] - 1;
      remaining = ranges[at + 1] - ranges[at];
    }
    remaining--;
    row = rowNumbers == null ? next : rowNumbers.get(next);
    next += step;
    return true;
  }

  SearchRow moveTo(int number) {
    row = number;
    return current;
  }

  @Override
  public SearchRow getSearchRow() {
    return current;
  }

  @Override
  public Row get() {
    return LazyRow.copyOf(current);
  }

  @Override
  public boolean previous() {
    throw new IllegalStateException("H2 moves this cursor only forward");
  }

  /**
   * A view of whichever row the cursor is on. Its key is the row's _ROWID_, which counts from 1.
   */
  private final class CurrentRow extends SearchRow {
    @Override
    public Value getValue(int column) {
      ColumnValues.SequentialReader reader = readers[column];
      if (reader == null) {
        reader = table.read(column).sequentialReader();
        readers[column] = reader;
      }
      return reader.get(row);
    }

    @Override
    public long getKey() {
      return row + 1L;
    }

    @Override
    public int getColumnCount() {
      return readers.length;
    }

    @Override
    public int getMemory() {
      return 0;
    }

    @Override
    public void setValue(int column, Value value) {
      throw new IllegalStateException("a file's row is read-only");
    }

    @Override
    public void copyFrom(SearchRow source) {
      throw new IllegalStateException("a file's row is read-only");
    }
  }
}
