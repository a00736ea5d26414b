package org.rollingmatch.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import org.rollingmatch.jdbc.bind.InternalNames;

/** The columns of a match's result, without our internal names. */
record MatchResultSetMetaData(ResultSetMetaData inner)
    implements ForwardingResultSetMetaData, Wrapping {
  @Override
  public String getColumnLabel(int column) throws SQLException {
    return InternalNames.hide(inner.getColumnLabel(column));
  }

  @Override
  public String getColumnName(int column) throws SQLException {
    return InternalNames.hide(inner.getColumnName(column));
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return InternalNames.hide(inner.getTableName(column));
  }
}
