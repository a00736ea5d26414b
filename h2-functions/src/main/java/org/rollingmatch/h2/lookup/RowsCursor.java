package org.rollingmatch.h2.lookup;

import java.util.Arrays;
import java.util.function.Supplier;
import org.h2.index.Cursor;
import org.h2.result.Row;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/** A cursor over the rows that a supplier gives, until it gives null. */
final class RowsCursor implements Cursor {
  private final Supplier<@Nullable SearchRow> rows;
  private @Nullable SearchRow current;

  RowsCursor(Supplier<@Nullable SearchRow> rows) {
    this.rows = rows;
  }

  @Override
  public boolean next() {
    current = rows.get();
    return current != null;
  }

  @Override
  public @Nullable Row get() {
    if (current == null || current instanceof Row) {
      return (Row) current;
    }
    Value[] values = new Value[current.getColumnCount()];
    Arrays.setAll(values, current::getValue);
    return Row.get(values, SearchRow.MEMORY_CALCULATE, current.getKey());
  }

  @Override
  public @Nullable SearchRow getSearchRow() {
    return current;
  }

  @Override
  public boolean previous() {
    throw new IllegalStateException("H2 moves this cursor only forward");
  }
}
