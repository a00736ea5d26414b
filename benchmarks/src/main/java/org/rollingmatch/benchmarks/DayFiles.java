package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/**
 * The workload {@code ticks} as a user holds it: the files {@code trades(id, k, t, size)} and
 * {@code quotes(k, t, v)}, with text keys and timestamps, as DuckDB writes them by default.
 */
final class DayFiles {
  private DayFiles() {}

  /** Writes both files into a new folder. The extension is that of Parquet or CSV. */
  static Path write(String extension, double scale) throws IOException, SQLException {
    Path folder = Bench.emptyFolder("day-" + extension);
    try (Connection connection = DuckDb.withHash();
        Statement statement = connection.createStatement()) {
      String start = "TIMESTAMP '2024-01-02 09:30:00'";
      statement.execute(
          "COPY (SELECT i AS id, 'S' || (h(i, 4) %% 1000) AS k, %s + to_milliseconds(50 * i + h(i, 5) %% 50) AS t, h(i, 3) %% 1000 AS size FROM range(%d) r(i)) TO %s"
              .formatted(
                  start,
                  Workloads.rows(1_000_000, scale),
                  DuckDb.quote(folder.resolve("trades." + extension))));
      statement.execute(
          "COPY (SELECT 'S' || (h(j, 1) %% 1000) AS k, %s + to_milliseconds(10 * j + h(j, 2) %% 10) AS t, h(j, 3) %% 1000000 AS v FROM range(%d) r(j)) TO %s"
              .formatted(
                  start,
                  Workloads.rows(5_000_000, scale),
                  DuckDb.quote(folder.resolve("quotes." + extension))));
    }
    return folder;
  }
}
