package org.rollingmatch.benchmarks;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.rollingmatch.benchmarks.Workload.Match;

/**
 * H2, with all rows fetched over JDBC: the clause ({@code ours}), the {@code function}, H2's own
 * correlated {@code subquery} on an index that is already built, and, as the floor, a plain {@code
 * scan} of both tables. We are given the index on lookup alone. Workloads named {@code -file} are
 * in a file database, and the others in memory.
 */
final class SqlSuite implements Suite {
  private static final String INDEX = "CREATE INDEX IF NOT EXISTS by_time ON m (k, t DESC)";

  @Override
  public void run(Bench bench) throws Exception {
    for (Workload workload : bench.chosen(Workloads.standard(bench.scale()))) {
      try (Connection connection = H2Tables.create("mem:", workload)) {
        Checksum expected = Reference.of(workload).checksum();
        boolean lookup = workload.name().equals("lookup");
        if (lookup) {
          H2Tables.execute(connection, INDEX);
        }
        timeOursAndFloor(bench, workload, connection, expected);
        if (bench.wants("subquery")) {
          H2Tables.execute(connection, INDEX);
          String sql = subquery(workload);
          if (lookup) {
            bench.time(
                workload.name(), "subquery", expected, () -> Checksum.ofRows(connection, sql));
          } else {
            bench.timeSlow(
                workload.name(), "subquery", expected, () -> Checksum.ofRows(connection, sql));
          }
        }
      }
    }
    List<Workload> onDisk =
        List.of(
            Workloads.shuffled(bench.scale()).as("shuffled-file", Match.BACK),
            Workloads.clinical(bench.scale()).as("clinical-file", Match.BACK));
    for (Workload workload : bench.chosen(onDisk)) {
      String database = Bench.emptyFolder("sql").resolve("h2").toString();
      try (Connection connection = H2Tables.create(database, workload)) {
        timeOursAndFloor(bench, workload, connection, Reference.of(workload).checksum());
      }
    }
  }

  private static void timeOursAndFloor(
      Bench bench, Workload workload, Connection connection, Checksum expected) throws Exception {
    String name = workload.name();
    bench.time(name, Bench.OURS, expected, () -> Checksum.ofRows(connection, workload.clause()));
    bench.time(name, "function", expected, () -> Checksum.ofRows(connection, workload.function()));
    int masterRows = workload.master().rows();
    long payloads = IntStream.range(0, masterRows).mapToLong(workload.payload()).sum();
    Checksum everyRow = new Checksum(workload.left().rows(), masterRows, payloads);
    bench.time(name, "scan", everyRow, () -> scan(connection));
  }

  private static Checksum scan(Connection connection) throws SQLException {
    Checksum left = Checksum.ofRows(connection, "SELECT k, t FROM l");
    Checksum master = Checksum.ofRows(connection, "SELECT k, t, v FROM m");
    return new Checksum(left.rows(), master.rows(), master.sum());
  }

  /** Ordering by the key too lets H2 stop at the index's first entry. */
  private static String subquery(Workload workload) {
    String choice =
        workload.match() == Match.NEAR
            ? "m.t BETWEEN l.t - %d AND l.t + %d ORDER BY ABS(m.t - l.t), m.t"
                .formatted(Workload.BACK_LIMIT, Workload.FORWARD_LIMIT)
            : "m.t <= l.t ORDER BY m.k, m.t DESC";
    return "SELECT k, t, (SELECT v FROM m WHERE m.k = l.k AND " + choice + " LIMIT 1) FROM l";
  }
}
