package org.rollingmatch.benchmarks;

import java.sql.Connection;
import java.sql.DriverManager;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Statements on tables of one row, whose time is all planning: many columns, and many matches. */
final class LongStatements {
  private LongStatements() {}

  /** Times a star of 64 columns for each of so many matches, and a chain of the matches. */
  static void time(Bench bench, String contender, int matches) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:h2:mem:")) {
      H2Tables.execute(connection, "CREATE TABLE a (k INT, t INT) AS VALUES (1, 1)");
      H2Tables.execute(connection, "CREATE TABLE b (k INT, t INT, v INT) AS VALUES (1, 1, 7)");
      H2Tables.execute(
          connection, "CREATE TABLE w AS SELECT b.*" + repeat(", 0 c%d", 64 * matches) + " FROM b");
      time(
          bench,
          "wide-star",
          contender,
          connection,
          "SELECT v FROM (SELECT * FROM a ROLLING MATCH w USING (k) ROLL t)");
      time(
          bench,
          "chain",
          contender,
          connection,
          "SELECT COALESCE(NULL"
              + repeat(", m%d.v", matches)
              + ") v FROM a"
              + repeat(" ROLLING MATCH b m%d ON a.k = m%<d.k ROLL a.t TO m%<d.t", matches));
    }
  }

  private static void time(
      Bench bench, String name, String contender, Connection connection, String sql)
      throws Exception {
    if (bench.wantsWorkload(name) && bench.wants(contender)) {
      Checksum expected = Checksum.ofRows(connection, "SELECT v FROM b");
      // A new text each time, so that no plan is reused.
      bench.time(
          name,
          contender,
          expected,
          () -> Checksum.ofRows(connection, sql + " -- " + System.nanoTime()));
    }
  }

  private static String repeat(String format, int times) {
    return IntStream.range(0, times).mapToObj(format::formatted).collect(Collectors.joining());
  }
}
