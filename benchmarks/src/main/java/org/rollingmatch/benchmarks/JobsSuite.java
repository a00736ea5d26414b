package org.rollingmatch.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;

/**
 * Whole jobs on {@link DayFiles}, from connecting to the last fetched row, against DuckDB. Both
 * must give the answer of DuckDB's first run.
 */
final class JobsSuite implements Suite {
  /** In DuckDB's query, the tables are CTEs over the files. */
  private record Job(String name, String extension, String ours, String duckDb) {}

  private static final String MATCH = " FROM trades t ROLLING MATCH quotes q USING (k) ROLL t";
  private static final String ASOF =
      " FROM trades t ASOF LEFT JOIN quotes q ON t.k = q.k AND t.t >= q.t";
  private static final List<Integer> MARKOUT_SECONDS = List.of(0, 1, 5, 60);

  private static List<Job> jobs() {
    String rows = "SELECT t.id, q.v";
    String report = "SELECT t.k, COUNT(*), SUM(t.size * q.v)%s GROUP BY t.k";
    String sums = "SELECT SUM(q0.v), SUM(q1.v), SUM(q5.v), SUM(q60.v) FROM trades t";
    return List.of(
        new Job("csv-rows", "csv", rows + MATCH, rows + ASOF),
        new Job("rows", "parquet", rows + MATCH, rows + ASOF),
        new Job("report", "parquet", report.formatted(MATCH), report.formatted(ASOF)),
        new Job(
            "markouts",
            "parquet",
            sums
                + eachMarkout(
                    " ROLLING MATCH quotes q%1$d USING (k) ROLL t.t + INTERVAL '%1$d' SECOND TO"
                        + " q%1$d.t"),
            sums
                + eachMarkout(
                    " ASOF LEFT JOIN quotes q%1$d ON t.k = q%1$d.k AND t.t + INTERVAL %1$d SECOND"
                        + " >= q%1$d.t")),
        new Job(
            "window",
            "parquet",
            "SELECT SUM(n), SUM(low), SUM(total)"
                + MATCH
                + " WITHIN INTERVAL '1' MINUTE MEASURES (COUNT(*) AS n, MIN(v) AS low, SUM(v) AS"
                + " total)",
            """
            SELECT sum(n), sum(low), sum(total) FROM (
              SELECT count(*) AS n, min(q.v) AS low, sum(q.v) AS total
              FROM (SELECT id, k, t, epoch_ms(t) // 60000 - back AS bucket FROM trades, (VALUES (0), (1)) b(back)) t
              JOIN quotes q ON t.k = q.k AND t.bucket = epoch_ms(q.t) // 60000
                AND q.t BETWEEN t.t - INTERVAL 1 MINUTE AND t.t
              GROUP BY t.id)
            """));
  }

  private static String eachMarkout(String join) {
    return MARKOUT_SECONDS.stream().map(join::formatted).collect(Collectors.joining());
  }

  @Override
  public void run(Bench bench) throws Exception {
    bench.warmUpFor(Duration.ofSeconds(4));
    Map<String, Path> folders = new HashMap<>();
    for (Job job : jobs()) {
      if (bench.wantsWorkload(job.name)) {
        if (!folders.containsKey(job.extension)) {
          folders.put(job.extension, DayFiles.write(job.extension, 0.6 * bench.scale()));
        }
        Path folder = requireNonNull(folders.get(job.extension));
        String files =
            "WITH trades AS NOT MATERIALIZED (FROM %s), quotes AS NOT MATERIALIZED (FROM %s) "
                .formatted(
                    DuckDb.quote(folder.resolve("trades." + job.extension)),
                    DuckDb.quote(folder.resolve("quotes." + job.extension)));
        Callable<Checksum> duckDb = () -> fetch(DuckDb.URL, files + job.duckDb);
        Checksum expected = duckDb.call();
        bench.time(
            job.name,
            Bench.OURS,
            expected,
            () -> fetch("jdbc:rollingmatch:files:" + folder, job.ours));
        bench.time(job.name, DuckDb.NAME, expected, duckDb);
      }
    }
  }

  /** The rows, their cells that are not NULL, and a sum that depends on which cells share a row. */
  private static Checksum fetch(String url, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int columns = result.getMetaData().getColumnCount();
      boolean startsWithText = result.getMetaData().getColumnType(1) == Types.VARCHAR;
      long rows = 0;
      long cells = 0;
      long sum = 0;
      for (; result.next(); rows++) {
        long hash = 0;
        for (int column = 1; column <= columns; column++) {
          long value =
              column == 1 && startsWithText
                  ? result.getString(1).hashCode()
                  : result.getLong(column);
          cells += result.wasNull() ? 0 : 1;
          hash = Long.rotateLeft((hash + value) * 0x9E3779B97F4A7C15L, 29);
        }
        sum += hash;
      }
      return new Checksum(rows, cells, sum);
    }
  }
}
