package org.rollingmatch.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BooleanSupplier;

/** Short ways for tests to read and to stop a statement. */
public final class Results {
  private Results() {}

  public static void run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  /** The {@link #rows(ResultSet) rows} of a query. */
  public static List<String> rows(Connection connection, String sql, Object... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      return rows(statement.executeQuery());
    }
  }

  /** Each row's values as text, joined by spaces. Closes the result. */
  public static List<String> rows(ResultSet result) throws SQLException {
    try (result) {
      List<String> rows = new ArrayList<>();
      int columns = result.getMetaData().getColumnCount();
      while (result.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int c = 1; c <= columns; c++) {
          row.add(result.getString(c));
        }
        rows.add(row.toString());
      }
      return rows;
    }
  }

  /** Waits until a statement has visibly begun, and cancels it. */
  public static void cancelWhen(Statement statement, BooleanSupplier begun) {
    try {
      while (!begun.getAsBoolean()) {
        Thread.sleep(1);
      }
      statement.cancel();
    } catch (InterruptedException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
