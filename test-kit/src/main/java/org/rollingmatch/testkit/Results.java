package org.rollingmatch.testkit;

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
