package org.rollingmatch.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import org.h2.tools.Server;

/**
 * Everyday SQL around a match that could take quadratic time. Each statement runs on the same rows
 * at two sizes, and must give the checksum that DuckDB gives.
 */
final class Cliffs {
  /** Where a statement runs. */
  private enum Place {
    EMBEDDED,
    SPILLED,
    SERVER,
    FILES,
    FILES_SPILLED
  }

  /** {@code reference} is the SQL that gives the same rows in DuckDB. */
  private record Cliff(String name, Place place, String sql, String reference) {
    Cliff(String name, Place place, String sql) {
      this(
          name,
          place,
          sql,
          sql.replace(MATCH, IN_DUCKDB).replace(FUNCTION, IN_DUCKDB).replace(" own ", " l "));
    }
  }

  private static final String COLUMNS = "SELECT l.study, l.id, l.k, l.t, m.v FROM l ";
  private static final String MATCH = "(" + COLUMNS + "ROLLING MATCH m USING (k) ROLL t)";
  private static final String FUNCTION = "ROLLING_MATCH('l', 'm', 'k', 't')";
  private static final String IN_DUCKDB =
      "(" + COLUMNS + "ASOF LEFT JOIN m ON l.k = m.k AND l.t >= m.t)";

  private static final String TWO_COLUMNS =
      "SELECT x.v FROM l d LEFT JOIN " + MATCH + " x ON x.study = d.study AND x.id = d.id";
  private static final String BY_MASTER =
      "SELECT x.id v FROM m d LEFT JOIN " + MATCH + " x ON x.v = d.v";

  /** Half of these rows are later than the whole master. */
  private static final String STALE = "(SELECT study, 2 * t AS t FROM l) a";

  private static final List<Cliff> ALL =
      List.of(
          new Cliff("h2-scan", Place.EMBEDDED, "SELECT id v FROM l UNION ALL SELECT v FROM m"),
          new Cliff("join-two-columns", Place.EMBEDDED, TWO_COLUMNS),
          new Cliff("join-master-column", Place.EMBEDDED, BY_MASTER),
          new Cliff("join-spilled", Place.SPILLED, BY_MASTER),
          new Cliff("function-inner", Place.EMBEDDED, TWO_COLUMNS.replace(MATCH, FUNCTION)),
          new Cliff(
              "limit-as-condition",
              Place.EMBEDDED,
              "SELECT m.v FROM "
                  + STALE
                  + " ASOF LEFT JOIN m ON a.study = m.study AND a.t >= m.t AND a.t - m.t <= 2",
              "SELECT CASE WHEN a.t - m.t <= 2 THEN m.v END v FROM "
                  + STALE
                  + " ASOF LEFT JOIN m ON a.t >= m.t"),
          new Cliff(
              "server-in",
              Place.SERVER,
              "SELECT v FROM m WHERE v IN (SELECT v FROM " + MATCH + " x)"),
          new Cliff(
              "server-exists",
              Place.SERVER,
              "SELECT v FROM m d WHERE EXISTS (SELECT 1 FROM " + MATCH + " x WHERE x.v = d.v)"),
          new Cliff("server-join", Place.SERVER, TWO_COLUMNS),
          new Cliff("files-join", Place.FILES, TWO_COLUMNS),
          new Cliff("files-master-column", Place.FILES, BY_MASTER),
          new Cliff(
              "files-own-tables",
              Place.FILES,
              "SELECT b.t v FROM own a JOIN own b ON b.study = a.study AND b.id = a.id"),
          new Cliff(
              "files-subquery", Place.FILES, "SELECT t v FROM l WHERE t > (SELECT AVG(t) FROM m)"),
          new Cliff(
              "files-cross-distinct",
              Place.FILES,
              "SELECT l.t v FROM l CROSS JOIN (SELECT DISTINCT study FROM m) s"),
          new Cliff(
              "files-sort-spilled",
              Place.FILES_SPILLED,
              "SELECT v FROM " + MATCH + " x ORDER BY t, v"),
          new Cliff(
              "files-group-spilled",
              Place.FILES_SPILLED,
              "SELECT MAX(v) v FROM " + MATCH + " x GROUP BY t"),
          new Cliff(
              "files-window-spilled",
              Place.FILES_SPILLED,
              "SELECT MAX(v) OVER (PARTITION BY k) v FROM " + MATCH + " x"),
          new Cliff(
              "files-window-join",
              Place.FILES,
              "SELECT r.t v FROM l JOIN (SELECT t, ROW_NUMBER() OVER (ORDER BY t) n FROM l) r ON"
                  + " r.n = l.id"));

  private Cliffs() {}

  /** Times each statement on so many rows a side. */
  static void time(Bench bench, String contender, int rows) throws Exception {
    List<Cliff> chosen = ALL.stream().filter(cliff -> bench.wantsWorkload(cliff.name)).toList();
    if (chosen.isEmpty() || !bench.wants(contender)) {
      return;
    }
    Path folder = Bench.emptyFolder("cliffs");
    Server server = Server.createTcpServer("-tcpPort", "0").start();
    String database = "mem:cliffs" + rows;
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Connection embedded = DriverManager.getConnection("jdbc:rollingmatch:h2:" + database);
        Connection remote =
            DriverManager.getConnection(
                "jdbc:rollingmatch:h2:tcp://127.0.0.1:" + server.getPort() + "/" + database)) {
      fill(duckDb, embedded, folder, rows);
      for (Cliff cliff : chosen) {
        Checksum expected = Checksum.ofAggregate(duckDb, cliff.reference);
        bench.time(
            cliff.name,
            contender,
            expected,
            () -> {
              // H2 answers a text that it has seen from its last result.
              String sql = cliff.sql + " /* " + System.nanoTime() + " */";
              return switch (cliff.place) {
                case EMBEDDED -> Checksum.ofRows(embedded, sql);
                case SPILLED ->
                    GrowthSuite.withBudget(1 << 20, () -> Checksum.ofRows(embedded, sql));
                case SERVER -> Checksum.ofAggregate(remote, sql);
                case FILES -> onFiles(folder, sql);
                case FILES_SPILLED -> GrowthSuite.withBudget(1 << 20, () -> onFiles(folder, sql));
              };
            });
      }
    } finally {
      server.stop();
    }
  }

  /** One study, 20 rows for each key, and no two rows of a table at one time. */
  private static void fill(Connection duckDb, Connection h2, Path folder, int rows)
      throws SQLException {
    H2Tables.execute(h2, "RUNSCRIPT FROM 'classpath:rolling-match.sql'");
    for (String table : List.of("l", "m")) {
      String id = table.equals("l") ? "id" : "v";
      String file = "'" + folder.resolve(table + ".csv").toString().replace("'", "''") + "'";
      H2Tables.execute(
          duckDb,
          "CREATE TABLE %s AS SELECT 'S1' study, range + 1 AS %s, hash(range, '%1$s') %% %d k, range * 7919 %% %d t FROM range(%4$d)"
              .formatted(table, id, rows / 20 + 1, rows));
      H2Tables.execute(duckDb, "COPY " + table + " TO " + file);
      H2Tables.execute(
          h2,
          "CREATE TABLE %s (study VARCHAR, %s INT, k INT, t BIGINT) AS SELECT * FROM CSVREAD(%s)"
              .formatted(table, id, file));
    }
  }

  private static Checksum onFiles(Path folder, String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
      if (sql.contains(" own ")) {
        H2Tables.execute(connection, "CREATE TABLE own AS TABLE l");
      }
      return Checksum.ofRows(connection, sql);
    }
  }
}
