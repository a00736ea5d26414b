package org.rollingmatch.benchmarks;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/**
 * PostgreSQL, with all rows fetched over JDBC: the clause ({@code ours}) against the server's own
 * {@code lateral} subquery on an index that is already built. Workloads named {@code -text} have a
 * text payload, which the server looks up by row id; an integer one is carried.
 */
final class PostgresqlSuite implements Suite {
  private static final String SCHEMA = "rolling_match_benchmark";

  @Override
  public void run(Bench bench) throws Exception {
    List<Workload> workloads = new ArrayList<>(Workloads.standard(bench.scale()));
    workloads.add(Workloads.shuffled(bench.scale()).as("shuffled-text", Workload.Match.BACK));
    String url = requireNonNull(System.getenv("POSTGRESQL_URL"), "POSTGRESQL_URL is not set");
    Properties settings = new Properties();
    settings.setProperty("reWriteBatchedInserts", "true");
    settings.setProperty("currentSchema", SCHEMA);
    // One execution of lookup is mostly planning, which is compiled only after hundreds of them.
    bench.warmUpFor(Duration.ofSeconds(5));
    for (Workload workload : bench.chosen(workloads)) {
      try (Connection connection =
          DriverManager.getConnection(url.replaceFirst("jdbc:", "jdbc:rollingmatch:"), settings)) {
        H2Tables.execute(connection, "CREATE SCHEMA " + SCHEMA);
        try {
          time(bench, workload, connection);
        } finally {
          H2Tables.execute(connection, "DROP SCHEMA " + SCHEMA + " CASCADE");
        }
      }
    }
  }

  private static void time(Bench bench, Workload workload, Connection connection) throws Exception {
    String name = workload.name();
    H2Tables.fill(connection, workload);
    if (name.endsWith("-text")) {
      H2Tables.execute(connection, "ALTER TABLE m ALTER v TYPE text");
    }
    H2Tables.execute(connection, "CREATE INDEX ON m (k, t)");
    H2Tables.execute(connection, "VACUUM ANALYZE l, m");
    Checksum expected = Reference.of(workload).checksum();
    bench.time(name, Bench.OURS, expected, () -> Checksum.ofRows(connection, workload.clause()));
    bench.time(name, "lateral", expected, () -> Checksum.ofRows(connection, lateral(workload)));
  }

  private static String lateral(Workload workload) {
    String choice =
        workload.match() == Workload.Match.NEAR
            ? "m.t BETWEEN l.t - %d AND l.t + %d ORDER BY ABS(m.t - l.t), m.t"
                .formatted(Workload.BACK_LIMIT, Workload.FORWARD_LIMIT)
            : "m.t <= l.t ORDER BY m.t DESC";
    return "SELECT l.k, l.t, m.v FROM l LEFT JOIN LATERAL (SELECT v FROM m WHERE m.k = l.k AND "
        + choice
        + " LIMIT 1) m ON TRUE";
  }
}
