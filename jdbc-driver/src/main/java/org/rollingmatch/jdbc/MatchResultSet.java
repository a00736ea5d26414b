package org.rollingmatch.jdbc;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;

/** The inner driver's result, belonging to our statement. */
class MatchResultSet implements ForwardingResultSet, Wrapping {
  private interface Change {
    void on(ResultSet rows) throws SQLException;
  }

  private final @Nullable MatchStatement statement;
  private final ResultSet inner;

  /** Wraps a result; that of a metadata call has no statement. */
  MatchResultSet(@Nullable MatchStatement statement, ResultSet inner) {
    this.statement = statement;
    this.inner = inner;
  }

  @Override
  public final ResultSet inner() {
    return inner;
  }

  @Override
  public @Nullable Statement getStatement() {
    return statement;
  }

  @Override
  public boolean next() throws SQLException {
    return statement == null ? inner.next() : statement.fetch(inner);
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    ResultSetMetaData columns = inner.getMetaData();
    return statement != null && statement.hasMatch()
        ? new MatchResultSetMetaData(columns)
        : columns;
  }

  @Override
  public void insertRow() throws SQLException {
    change(ResultSet::insertRow);
  }

  @Override
  public void updateRow() throws SQLException {
    change(ResultSet::updateRow);
  }

  @Override
  public void deleteRow() throws SQLException {
    change(ResultSet::deleteRow);
  }

  private void change(Change change) throws SQLException {
    if (statement == null) {
      change.on(inner);
    } else {
      statement.passing(
          () -> {
            change.on(inner);
            return true;
          });
    }
  }

  @Override
  public void close() throws SQLException {
    inner.close();
    if (statement != null) {
      statement.resultClosed(this);
    }
  }
}
