package org.rollingmatch.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;

/** DuckDB's ASOF JOIN, with its default settings, which use every core. */
final class DuckDb {
  static final String NAME = "duckdb";
  static final String URL = "jdbc:duckdb:";

  private DuckDb() {}

  /** A connection with the hash of {@link Workloads} as the function {@code h(row, salt)}. */
  static Connection withHash() throws SQLException {
    Connection connection = DriverManager.getConnection(URL);
    try (Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE MACRO a(x, s) AS ((x + 1) * (40503 + 1000 * s) + 1000003 * s) % 67108859");
      statement.execute(
          "CREATE MACRO h(x, s) AS a(x, s) * a(x, s) % 67108859 * a(x, s) % 67108859");
    }
    return connection;
  }

  /** On tables that are already loaded, and without fetching the rows. */
  static void timeOnTables(Bench bench, Workload workload, Checksum expected) throws Exception {
    if (bench.wants(NAME)) {
      try (Connection connection = DriverManager.getConnection(URL)) {
        load(connection.unwrap(DuckDBConnection.class), workload);
        String sql = query(workload);
        bench.time(workload.name(), NAME, expected, () -> Checksum.ofAggregate(connection, sql));
      }
    }
  }

  /**
   * COUNT, SUM and MIN over the time before each left row. DuckDB tests a range on every pair with
   * equal keys, so its users add a bucket of time to the key. A window lies in the left row's
   * bucket and the one before.
   */
  static void timeWindow(Bench bench, String name, Workload workload, long width, Checksum expected)
      throws Exception {
    String sql =
        """
        SELECT sum(n), sum(total), sum(low) FROM (
          SELECT count(*) AS n, sum(m.v) AS total, min(m.v) AS low
          FROM (SELECT rowid AS id, k, t, t // %1$d - back AS bucket FROM l, (VALUES (0), (1)) b(back)) l
          JOIN m ON l.k = m.k AND l.bucket = m.t // %1$d AND m.t BETWEEN l.t - %1$d AND l.t
          GROUP BY l.id)
        """
            .formatted(width);
    if (bench.wants(NAME)) {
      try (Connection connection = DriverManager.getConnection(URL)) {
        load(connection.unwrap(DuckDBConnection.class), workload);
        bench.timeUnlessSlow(name, NAME, expected, () -> Checksum.ofRow(connection, sql));
      }
    }
  }

  /** Connects, reads the two CSV files, matches, and fetches every row. */
  static Checksum onFiles(Workload workload, Path folder) throws SQLException {
    try (Connection connection = DriverManager.getConnection(URL)) {
      String files =
          "WITH l AS (FROM %s), m AS (FROM %s) "
              .formatted(quote(folder.resolve("l.csv")), quote(folder.resolve("m.csv")));
      return Checksum.ofRows(connection, files + query(workload));
    }
  }

  static String quote(Path file) {
    return "'" + file.toString().replace("'", "''") + "'";
  }

  /** It has no nearest match, so that takes a join in each direction. */
  private static String query(Workload workload) {
    String back = " FROM l ASOF LEFT JOIN m b ON l.k = b.k AND l.t >= b.t";
    if (workload.match() != Match.NEAR) {
      return "SELECT l.k, l.t, b.v" + back;
    }
    return """
    SELECT l.k, l.t, CASE
        WHEN f.t - l.t <= %d AND (b.t IS NULL OR f.t - l.t < l.t - b.t) THEN f.v
        WHEN l.t - b.t <= %d THEN b.v END AS v
    %s ASOF LEFT JOIN m f ON l.k = f.k AND l.t <= f.t
    """
        .formatted(Workload.FORWARD_LIMIT, Workload.BACK_LIMIT, back);
  }

  private static void load(DuckDBConnection connection, Workload workload) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE TABLE l (" + workload.columns() + ")");
      statement.execute("CREATE TABLE m (" + workload.columns() + ", v INTEGER)");
    }
    try (DuckDBAppender left = connection.createAppender("l");
        DuckDBAppender master = connection.createAppender("m")) {
      for (int row = 0; row < workload.left().rows(); row++) {
        begin(left, workload, workload.left(), row).endRow();
      }
      for (int row = 0; row < workload.master().rows(); row++) {
        int payload = (int) workload.payload().applyAsLong(row);
        begin(master, workload, workload.master(), row).append(payload).endRow();
      }
    }
  }

  private static DuckDBAppender begin(DuckDBAppender table, Workload workload, Input input, int row)
      throws SQLException {
    Object key = workload.key(input, row);
    Object time = workload.time(input, row);
    table.beginRow();
    return switch (workload.types()) {
      case NUMBERS -> table.append(((Long) key).intValue()).append((long) time);
      case TEXT_KEY -> table.append((String) key).append(((Long) time).intValue());
      case TEXT_KEY_AND_TIMESTAMP -> table.append((String) key).append((LocalDateTime) time);
    };
  }
}
