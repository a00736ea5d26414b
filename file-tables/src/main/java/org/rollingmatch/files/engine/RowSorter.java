package org.rollingmatch.files.engine;

import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.result.SortOrder;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.type.H2Cell;

/**
 * Sorts rows of H2's values, on disk if need be. Of rows that sort alike, the lower position comes
 * first.
 */
final class RowSorter implements AutoCloseable {
  /** A column to sort by, with its {@link SortOrder} bits. */
  record By(int column, int order) {}

  private final int width;
  private final ExternalSorter sorter;
  private final Comparator<Row> byValues;
  private long count;

  RowSorter(SessionLocal session, List<TypeInfo> types, List<By> order, Runnable checkCanceled) {
    width = types.size();
    List<CellType> cells = types.stream().<CellType>map(type -> new H2Cell(session, type)).toList();
    By[] columns = order.toArray(By[]::new);
    byValues = (one, other) -> compare(session, columns, one, other);
    sorter =
        new ExternalSorter(
            RowCodec.plain(cells),
            byValues.thenComparingLong(Row::position),
            MatchContext.shared(checkCanceled));
  }

  private static int compare(SessionLocal session, By[] columns, Row one, Row other) {
    for (By by : columns) {
      Object a = one.cell(by.column);
      Object b = other.cell(by.column);
      if (a != null && b != null) {
        int order = session.compare((Value) a, (Value) b);
        if (order != 0) {
          return (by.order & SortOrder.DESCENDING) == 0 ? order : -order;
        }
      } else if (a != null || b != null) {
        return session.getDatabase().getDefaultNullOrdering().compareNull(a == null, by.order);
      }
    }
    return 0;
  }

  void add(long position, Value[] values) {
    sorter.add(new Row(position, H2Cell.cells(values), null));
    count++;
  }

  long count() {
    return count;
  }

  /** Ends the input, and gives the rows in order. It may be called again. */
  RowStream sorted() {
    if (sorter.hasSpilled()) {
      return sorter.sorted();
    }
    Iterator<Row> rows = sorter.sortInMemory().iterator();
    return () -> rows.hasNext() ? rows.next() : null;
  }

  boolean sortAlike(Row one, Row other) {
    return byValues.compare(one, other) == 0;
  }

  Value[] values(Row row) {
    return H2Cell.values(row.cells(), width);
  }

  @Override
  public void close() {
    sorter.close();
  }
}
