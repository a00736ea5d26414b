package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * A result in brief: its rows, how many of them matched, and the sum of their payloads; or any
 * other three sums.
 */
record Checksum(long rows, long matched, long sum) {
  /** Fetches every cell of a query over numbers and text, whose last column is the payload. */
  static Checksum ofRows(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int payload = result.getMetaData().getColumnCount();
      long rows = 0;
      long matched = 0;
      long sum = 0;
      while (result.next()) {
        for (int column = 1; column < payload; column++) {
          result.getObject(column);
        }
        sum += result.getLong(payload);
        matched += result.wasNull() ? 0 : 1;
        rows++;
      }
      return new Checksum(rows, matched, sum);
    }
  }

  /** A query that gives one row: the checksum of another query's column {@code v}. */
  static String aggregate(String sql) {
    return "SELECT count(*), count(v), sum(v) FROM (" + sql + ")";
  }

  /** Has the engine aggregate a query, so that no row leaves it. */
  static Checksum ofAggregate(Connection connection, String sql) throws SQLException {
    return ofRow(connection, aggregate(sql));
  }

  /** The three numbers that a query gives. */
  static Checksum ofRow(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      result.next();
      return new Checksum(result.getLong(1), result.getLong(2), result.getLong(3));
    }
  }

  void write(Path file) throws IOException {
    Files.writeString(file, rows + " " + matched + " " + sum);
  }

  static Checksum read(Path file) throws IOException {
    String[] parts = Files.readString(file).split(" ", -1);
    return new Checksum(
        Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
  }
}
