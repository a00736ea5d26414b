package org.rollingmatch.files.table;

import java.nio.IntBuffer;
import java.util.Arrays;
import org.h2.index.Cursor;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.ColumnValues;

/**
 * Steps through rows of a file. It makes a value only when H2 asks for that column of the current
 * row, so a column that nothing reads is not loaded.
 */
final class FileCursor implements Cursor {
  private final FileTable table;
  private final @Nullable IntBuffer rowNumbers;
  private final ColumnValues.@Nullable SequentialReader[] readers;
  private final CurrentRow current = new CurrentRow();
  private final int step;
  private int next;
  private int remaining;
  private int row;

  /**
   * Visits the rows from {@code from} up to but not including {@code to}. Those are row numbers if
   * {@code rowNumbers} is null, and otherwise positions in {@code rowNumbers}, which holds the row
   * numbers.
   */
  FileCursor(FileTable table, @Nullable IntBuffer rowNumbers, int from, int to, boolean reverse) {
    this.table = table;
    this.rowNumbers = rowNumbers;
    readers = new ColumnValues.SequentialReader[table.getColumns().length];
    step = reverse ? -1 : 1;
    next = reverse ? to - 1 : from;
    remaining = to - from;
  }

  @Override
  public boolean next() {
    if (remaining <= 0) {
      return false;
    }
    remaining--;
    row = rowNumbers == null ? next : rowNumbers.get(next);
    next += step;
    return true;
  }

  @Override
  public SearchRow getSearchRow() {
    return current;
  }

  @Override
  public Row get() {
    Value[] values = new Value[readers.length];
    Arrays.setAll(values, current::getValue);
    return Row.get(values, SearchRow.MEMORY_CALCULATE, current.getKey());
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
        reader = table.values(column).sequentialReader();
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
