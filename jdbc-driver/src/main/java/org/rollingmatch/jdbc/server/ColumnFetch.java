package org.rollingmatch.jdbc.server;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/** What to select for a value, and how that column becomes one of the operator's cells. */
public record ColumnFetch(String sql, CellType type, Getter getter) {
  /** Reads a column of the current row. NULL is null. */
  public interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  public static ColumnFetch ofLong(String sql) {
    return new ColumnFetch(
        sql,
        JavaCell.LONG,
        (row, column) -> {
          long value = row.getLong(column);
          return row.wasNull() ? null : value;
        });
  }

  public static ColumnFetch ofText(String sql) {
    return new ColumnFetch(sql, JavaCell.STRING, ResultSet::getString);
  }
}
