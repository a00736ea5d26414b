package org.rollingmatch.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Shows that a match reads both its inputs at one moment while another connection writes. */
public final class ConcurrentUpdates {
  private static final int ROWS = 50;

  private ConcurrentUpdates() {}

  /**
   * Makes the tables {@code a} and {@code b} of {@code (id, t, version)}, and the views {@code
   * deep_a} and {@code deep_b} over them. While the writer keeps raising every row's roll value and
   * version in single transactions, it runs a query that gives each left and master version.
   */
  public static void check(Connection reader, Connection writer, String query, int times)
      throws SQLException {
    createTables(writer);
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> writing = CompletableFuture.runAsync(() -> write(writer, done));
    Set<String> seen = new HashSet<>();
    try (Statement statement = reader.createStatement()) {
      for (int run = 0; (run < times || seen.size() < 5) && !writing.isDone(); run++) {
        List<String> rows = Results.rows(statement.executeQuery(query));
        String version = rows.get(0).substring(0, rows.get(0).indexOf(' '));
        if (!rows.equals(Collections.nCopies(ROWS, version + " " + version))) {
          throw new AssertionError("a mixed result: " + rows);
        }
        seen.add(version);
        if (!reader.getAutoCommit()) {
          reader.commit();
        }
      }
    } finally {
      done.set(true);
      writing.join();
    }
  }

  private static void createTables(Connection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String table : List.of("a", "b")) {
        statement.execute("CREATE TABLE " + table + " (id INT, t INT, version INT)");
        statement.execute(
            IntStream.range(0, ROWS)
                .mapToObj(id -> "(" + id + ", 0, 0)")
                .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
        statement.execute("CREATE VIEW over_" + table + " AS SELECT * FROM " + table);
        statement.execute(
            "CREATE VIEW deep_" + table + " AS SELECT * FROM (SELECT * FROM over_" + table + ") v");
      }
    }
  }

  private static void write(Connection writer, AtomicBoolean done) {
    try (Statement statement = writer.createStatement()) {
      writer.setAutoCommit(false);
      while (!done.get()) {
        statement.execute("UPDATE a SET t = t + 1, version = version + 1");
        statement.execute("UPDATE b SET t = t + 1, version = version + 1");
        writer.commit();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
