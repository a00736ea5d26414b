package org.rollingmatch.h2.lookup;

import java.util.function.Supplier;
import org.h2.index.Cursor;
import org.h2.result.Row;
import org.h2.result.SearchRow;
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
    return current == null || current instanceof Row ? (Row) current : LazyRow.copyOf(current);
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
