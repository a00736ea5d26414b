package org.rollingmatch.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;

/** A workload in H2. */
final class H2Tables {
  private static final int BATCH = 10_000;

  private H2Tables() {}

  /** The URL of a database through our driver. H2 must not answer from its last result. */
  static String url(String database) {
    return "jdbc:rollingmatch:h2:" + database + ";OPTIMIZE_REUSE_RESULTS=FALSE";
  }

  /** Fills an empty database, installs the functions, and leaves it open. */
  static Connection create(String database, Workload workload) throws SQLException {
    Connection connection = DriverManager.getConnection(url(database));
    try {
      execute(connection, "RUNSCRIPT FROM 'classpath:rolling-match.sql'");
      fill(connection, workload);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  /** Makes the two tables, in SQL that PostgreSQL takes too. */
  static void fill(Connection connection, Workload workload) throws SQLException {
    boolean through = workload.match() == Match.THROUGH;
    execute(connection, "CREATE TABLE l (" + workload.columns() + ")");
    String rest = through ? ", v INTEGER, e BIGINT)" : ", v INTEGER)";
    execute(connection, "CREATE TABLE m (" + workload.columns() + rest);
    connection.setAutoCommit(false);
    insert(connection, workload, "l", workload.left(), 2);
    insert(connection, workload, "m", workload.master(), through ? 4 : 3);
    connection.setAutoCommit(true);
  }

  static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static void insert(
      Connection connection, Workload workload, String table, Input input, int columns)
      throws SQLException {
    String sql = "INSERT INTO " + table + " VALUES (?" + ", ?".repeat(columns - 1) + ")";
    try (PreparedStatement insert = connection.prepareStatement(sql)) {
      for (int row = 0; row < input.rows(); row++) {
        insert.setObject(1, workload.key(input, row));
        insert.setObject(2, workload.time(input, row));
        if (columns > 2) {
          insert.setLong(3, workload.payload().applyAsLong(row));
        }
        if (columns > 3) {
          long end = input.time().applyAsLong(row) + workload.duration();
          insert.setObject(4, workload.isOpenEnded(row) ? null : end);
        }
        insert.addBatch();
        if (row % BATCH == BATCH - 1 || row == input.rows() - 1) {
          insert.executeBatch();
          connection.commit();
        }
      }
    }
  }
}
