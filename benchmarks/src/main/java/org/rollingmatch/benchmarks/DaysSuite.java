package org.rollingmatch.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * What a condition on a folder column saves, in a subfolder of 1,000 daily Parquet files: {@code
 * ours} sums one day, and {@code all-days} all of them. Each run has a new connection, so both read
 * every file's footer.
 */
final class DaysSuite implements Suite {
  private static final int DAYS = 1000;
  private static final String SUM =
      "SELECT COUNT(*), COUNT(symbol), SUM(size) FROM trades WHERE price > 0";
  private static final String ONE_DAY = " AND day = DATE '2022-05-16'";

  @Override
  public void run(Bench bench) throws Exception {
    for (int rows : new int[] {10_000, 1_000}) {
      String workload = rows + "-a-day";
      if (!bench.wantsWorkload(workload)) {
        continue;
      }
      Path folder = Bench.emptyFolder("days");
      try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:")) {
        write(duckDb, folder.resolve("trades"), Math.max(1, (int) (rows * bench.scale())));
        bench.time(workload, Bench.OURS, sum(duckDb, ONE_DAY), () -> sum(folder, ONE_DAY));
        bench.time(workload, "all-days", sum(duckDb, ""), () -> sum(folder, ""));
      }
    }
  }

  private static void write(Connection duckDb, Path folder, int rowsEachDay) throws SQLException {
    H2Tables.execute(
        duckDb,
        """
        CREATE TABLE trades AS SELECT DATE '2021-01-01' + (range // %d)::INT AS day,
          'S' || (hash(range) %% 500) AS symbol, (1 + hash(range + 1) %% 10000) / 100 AS price,
          (hash(range + 2) %% 1000)::INT AS size
        FROM range(%d)
        """
            .formatted(rowsEachDay, (long) DAYS * rowsEachDay));
    H2Tables.execute(
        duckDb,
        "COPY trades TO '"
            + folder.toString().replace("'", "''")
            + "' (FORMAT parquet, PARTITION_BY (day))");
  }

  private static Checksum sum(Path folder, String condition) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
      return sum(connection, condition);
    }
  }

  private static Checksum sum(Connection connection, String condition) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(SUM + condition)) {
      row.next();
      return new Checksum(row.getLong(1), row.getLong(2), row.getLong(3));
    }
  }
}
