package org.rollingmatch.files.table;

import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.result.SearchRow;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.FileRows;
import org.rollingmatch.files.source.TableContents;
import org.rollingmatch.h2.internal.StrictBounds;

/**
 * Chooses the files of a table whose folder columns lie within the bounds of a search. H2 tests its
 * conditions again on each row, so a file is kept whenever that is in doubt.
 */
record FileBounds(
    SessionLocal session,
    TableContents contents,
    @Nullable SearchRow low,
    @Nullable SearchRow high,
    StrictBounds strict) {
  /**
   * The rows of those files from {@code from} up to {@code to}, as {@link FileCursor} takes them.
   */
  int[] ranges(int from, int to) {
    if (IntStream.range(contents.firstFolderColumn(), contents.columns().size())
        .allMatch(column -> bound(low, column) == null && bound(high, column) == null)) {
      return new int[] {from, to};
    }
    FileRows files = contents.files();
    IntStream.Builder ranges = IntStream.builder();
    for (int file = 0; file < files.count(); file++) {
      int first = Math.max(from, files.first(file));
      int end = Math.min(to, files.first(file) + files.rows(file));
      if (first < end && mayPass(first)) {
        ranges.add(first).add(end);
      }
    }
    return ranges.build().toArray();
  }

  /** The work of finding and visiting some ranges, counted in rows. */
  long cost(int[] ranges) {
    long rows = contents.files().count() - 1L;
    for (int i = 0; i < ranges.length; i += 2) {
      rows += ranges[i + 1] - ranges[i];
    }
    return rows;
  }

  private boolean mayPass(int row) {
    for (int column = contents.firstFolderColumn(); column < contents.columns().size(); column++) {
      if (isBeyond(column, row, bound(low, column), -1)
          || isBeyond(column, row, bound(high, column), 1)) {
        return false;
      }
    }
    return true;
  }

  /** A bound that is NULL may stand for IS NULL, so it counts as none. */
  private static @Nullable Value bound(@Nullable SearchRow row, int column) {
    Value value = row == null ? null : row.getValue(column);
    return value instanceof ValueNull ? null : value;
  }

  /** Whether a value fails a bound: a lower one if the side is -1, and an upper one if it is 1. */
  private boolean isBeyond(int column, int row, @Nullable Value bound, int side) {
    if (bound == null) {
      return false;
    }
    Value value = contents.values(column).get(row);
    try {
      int order = value instanceof ValueNull ? side : Integer.signum(session.compare(value, bound));
      return order == side
          || (order == 0 && (side < 0 ? strict.aboveLow() : strict.belowHigh()).get(column));
    } catch (DbException notComparable) {
      return false;
    }
  }
}
