package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rollingmatch.core.memory.MemoryBudget;

/**
 * Shuffled rows from Parquet to three sums. In {@code limited}, each side has 50,000,000 rows, and
 * each contender runs once in a JVM of its own, whose start is on the clock: ours in a heap of 512
 * MB, and DuckDB with that memory limit. {@code cost} has a fifth of the rows, and compares a
 * budget of 64 MB ({@code ours}) with one that holds everything ({@code in-memory}); and so do
 * {@code hot-window} and {@code take}.
 */
final class SpillSuite implements Suite {
  private static final String OURS =
      Checksum.aggregate("SELECT m.v FROM l ROLLING MATCH m USING (k) ROLL t");

  /** About ten rows in each window, and no key: one that is as hot as can be. */
  private static final String HOT =
      Checksum.aggregate(
          "SELECT m.v FROM l ROLLING MATCH m ROLL t WITHIN 70000 MEASURES (MIN(v) AS v)");

  private static final String TAKE =
      Checksum.aggregate("SELECT m.v FROM l ROLLING MATCH m USING (k) ROLL t TAKE 3");

  @Override
  public void run(Bench bench) throws Exception {
    if (bench.wantsWorkload("limited")) {
      Path folder = write(Workloads.rows(50_000_000, bench.scale()));
      Set<Checksum> answers = new HashSet<>();
      for (String contender : List.of(Bench.OURS, DuckDb.NAME)) {
        if (bench.wants(contender)) {
          long start = System.nanoTime();
          answers.add(ChildJvm.checksum("512m", SpillSuite.class, contender, folder.toString()));
          bench.add("limited", contender, (System.nanoTime() - start) / 1e6);
        }
      }
      if (answers.size() > 1) {
        throw new IllegalStateException("the answers differ: " + answers);
      }
    }
    if (bench.wantsWorkload("cost")) {
      Path folder = write(Workloads.rows(10_000_000, bench.scale()));
      compareBudgets(bench, "cost", folder, OURS, duckDb(folder));
    }
    for (Map.Entry<String, String> job :
        List.of(Map.entry("hot-window", HOT), Map.entry("take", TAKE))) {
      if (bench.wantsWorkload(job.getKey())) {
        Path folder = write(Workloads.rows(10_000_000, bench.scale()));
        compareBudgets(
            bench, job.getKey(), folder, job.getValue(), within("4g", folder, job.getValue()));
      }
    }
  }

  private static void compareBudgets(
      Bench bench, String workload, Path folder, String sql, Checksum expected) throws Exception {
    bench.time(workload, Bench.OURS, expected, () -> within("64m", folder, sql));
    bench.time(workload, "in-memory", expected, () -> within("4g", folder, sql));
  }

  /** The rows of {@link Workloads#shuffled}. */
  private static Path write(int rows) throws IOException, SQLException {
    Path folder = Bench.emptyFolder("spill");
    try (Connection connection = DuckDb.withHash();
        Statement statement = connection.createStatement()) {
      String copy = "COPY (SELECT %s FROM range(%d) r(i)) TO %s";
      statement.execute(
          copy.formatted(
              "h(i, 4) % 10000 AS k, 1000 * h(i, 5) + h(i, 7) % 1000 AS t",
              rows, DuckDb.quote(folder.resolve("l.parquet"))));
      statement.execute(
          copy.formatted(
              "h(i, 1) % 10000 AS k, 1000 * h(i, 2) + h(i, 6) % 1000 AS t, h(i, 3) % 1000000 AS v",
              rows, DuckDb.quote(folder.resolve("m.parquet"))));
    }
    return folder;
  }

  private static Checksum within(String budget, Path folder, String sql) throws SQLException {
    System.setProperty(MemoryBudget.PROPERTY, budget);
    try {
      return ours(folder, sql);
    } finally {
      System.clearProperty(MemoryBudget.PROPERTY);
    }
  }

  private static Checksum ours(Path folder, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
      return Checksum.ofRow(connection, sql);
    }
  }

  private static Checksum duckDb(Path folder) throws SQLException {
    try (Connection connection = DriverManager.getConnection(DuckDb.URL);
        Statement statement = connection.createStatement()) {
      statement.execute(
          "SET memory_limit = '512MiB'; SET temp_directory = "
              + DuckDb.quote(folder.resolve("duckdb")));
      return Checksum.ofAggregate(
          connection,
          "SELECT m.v FROM %s l ASOF LEFT JOIN %s m ON l.k = m.k AND l.t >= m.t"
              .formatted(
                  DuckDb.quote(folder.resolve("l.parquet")),
                  DuckDb.quote(folder.resolve("m.parquet"))));
    }
  }

  /** The child JVM, given a file for the checksum, the contender and the folder. */
  public static void main(String[] args) throws IOException, SQLException {
    Path folder = Path.of(args[2]);
    (args[1].equals(Bench.OURS) ? ours(folder, OURS) : duckDb(folder)).write(Path.of(args[0]));
  }
}
