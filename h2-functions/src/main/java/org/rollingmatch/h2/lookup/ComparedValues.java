package org.rollingmatch.h2.lookup;

import java.util.List;
import java.util.function.IntFunction;
import org.h2.engine.SessionLocal;
import org.h2.result.SearchRow;
import org.h2.table.Column;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.h2.internal.Equality;

/**
 * What a join compares in each row of a table: the table's columns, and then the own value of each
 * {@link Equality}.
 */
record ComparedValues(NumberedTable rows, Column[] columns, List<Equality> equalities)
    implements NumberedRows {
  @Override
  public long count() {
    return rows.count();
  }

  @Override
  public TypeInfo type(int column) {
    return column < columns.length
        ? columns[column].getType()
        : equalities.get(column - columns.length).own().getType();
  }

  @Override
  public IntFunction<Value> column(int column) {
    IntFunction<SearchRow> reader = rows.reader();
    return column < columns.length
        ? row -> reader.apply(row).getValue(column)
        : row -> equalities.get(column - columns.length).ownValue(reader.apply(row));
  }

  /** Adds the values that the equalities want in the search that is starting. */
  void addWanted(SessionLocal session, Key key) {
    for (int i = 0; i < equalities.size(); i++) {
      key.add(session, columns.length + i, equalities.get(i));
    }
  }
}
