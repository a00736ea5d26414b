package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A condition on a subquery, CTE or view keeps those of its rows that it keeps of a stored copy.
 */
class H2DetoursTest {
  @TempDir private Path folder;

  static Stream<String> queries() {
    return Stream.of(
        "SELECT * FROM f QUALIFY ROW_NUMBER() OVER (ORDER BY n) < 5",
        "SELECT * FROM f WINDOW w AS (ORDER BY n) QUALIFY RANK() OVER w < 5 ORDER BY n + d",
        "SELECT * FROM f QUALIFY RANK() OVER (ORDER BY n) < 5 ORDER BY n LIMIT 3",
        "SELECT * FROM f QUALIFY RANK() OVER (ORDER BY n) < 3 UNION ALL SELECT * FROM f QUALIFY"
            + " RANK() OVER (ORDER BY n DESC) < 3 ORDER BY n",
        "WITH g AS (TABLE f) SELECT * FROM g QUALIFY RANK() OVER (ORDER BY n) < 5",
        "SELECT * FROM f QUALIFY RANK() OVER (ORDER BY n) < 5 UNION SELECT f.* FROM f JOIN f g ON"
            + " f.n = g.n + 8",
        "SELECT * FROM f INTERSECT SELECT f.* FROM f, f g QUALIFY DENSE_RANK() OVER (ORDER BY f.n)"
            + " < 5",
        "(SELECT * FROM f QUALIFY RANK() OVER (ORDER BY n) < 5)",
        "SELECT * FROM f WHERE ROWNUM() < 5",
        "SELECT ROWNUM() n, d FROM f",
        "SELECT * FROM f UNION SELECT * FROM f ORDER BY n LIMIT 4",
        "TABLE f UNION ALL TABLE f ORDER BY n OFFSET 5 ROWS",
        "(SELECT * FROM f) EXCEPT (SELECT * FROM f WHERE n > 7) ORDER BY n FETCH FIRST 4 ROWS ONLY",
        "(SELECT * FROM f INTERSECT SELECT * FROM f) ORDER BY n LIMIT 4",
        "(SELECT * FROM f UNION SELECT * FROM f ORDER BY n LIMIT 4) UNION ALL SELECT 20, 0");
  }

  @ParameterizedTest
  @MethodSource("queries")
  void onFiles(String query) throws Exception {
    Files.writeString(folder.resolve("filed.view.sql"), query);
    try (Db db = open("jdbc:rollingmatch:files:" + folder, query)) {
      for (String table : List.of("(" + query + ")", "cte", "v", "filed")) {
        check(db, query, table, "SELECT * FROM %s q WHERE d = 0");
        check(db, query, table, "SELECT * FROM f LEFT JOIN %s q ON q.d = f.d AND q.n >= 3");
        check(
            db, query, table, "SELECT * FROM %s q ROLLING MATCH f USING (d) ROLL n WHERE q.d = 0");
      }
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void withAMatchOnH2(String query) throws SQLException {
    for (String url : List.of(Db.newUrl(), Servers.newH2Url())) {
      try (Db db = open(url, query)) {
        for (String table : List.of("(" + query + ")", "cte", "v")) {
          check(
              db,
              query,
              table,
              "SELECT * FROM %s q ROLLING MATCH f USING (d) ROLL n WHERE q.d = 0");
          check(db, query, table, "SELECT * FROM f ROLLING MATCH %s q ON q.d = 0 ROLL n");
        }
        db.run("CREATE VIEW over_v AS SELECT * FROM v");
        for (String table : List.of("cte", "v", "public.v", "over_v", "(TABLE v)")) {
          check(
              db,
              query,
              table,
              "SELECT * FROM f ROLLING MATCH f m ROLL n LEFT JOIN %s q ON q.d = m.d");
          check(
              db,
              query,
              table,
              "SELECT * FROM (SELECT * FROM %s q WHERE d = 0) q ROLLING MATCH f ROLL n");
          check(
              db,
              query,
              table,
              "SELECT m.n, q.n FROM f JOIN %s q ON q.d = f.d ROLLING MATCH f m ROLL q.n TO m.n");
          check(
              db,
              query,
              table,
              "SELECT m.n FROM f ROLLING MATCH f m ROLL n WHERE EXISTS (SELECT 1 FROM %s AS q (x,"
                  + " y) WHERE y = m.d AND x >= m.n)");
        }
        check(
            db,
            query,
            "v",
            "SELECT m.n, %1$s.* FROM f ROLLING MATCH f m ROLL n JOIN %1$s ON %1$s.n = m.n WHERE"
                + " %1$s.d = 0");
        String ofMatch =
            query.replaceFirst("FROM f", "FROM (SELECT m.* FROM f ROLLING MATCH f m ROLL n) f");
        check(
            db,
            query,
            "(" + ofMatch + ")",
            "SELECT * FROM %s q ROLLING MATCH f ROLL n WHERE q.n >= 3");
      }
    }
  }

  private static Db open(String url, String query) throws SQLException {
    Db db = Db.open(url);
    db.run(
        "CREATE TABLE f (n BIGINT, d BIGINT) AS SELECT x, MOD(x, 3) FROM SYSTEM_RANGE(1, 9) r(x)");
    db.run("CREATE TABLE copy AS " + query);
    db.run("CREATE VIEW v AS " + query);
    return db;
  }

  private static void check(Db db, String query, String table, String outer) throws SQLException {
    String sql =
        (table.equals("cte") ? "WITH cte AS (" + query + ") " : "") + outer.formatted(table);
    List<String> expected = db.rows(outer.formatted("copy"));
    assertThat(expected).isNotEmpty();
    assertThat(db.rows(sql)).as(sql).containsExactlyInAnyOrderElementsOf(expected);
  }

  @Test
  void aFailureInsideH2IsAnSqlException() throws SQLException {
    try (Db db = open(Db.newUrl(), "TABLE f")) {
      String input =
          "SELECT q.* FROM f LEFT JOIN (SELECT * FROM f LIMIT 5) q ON (q.n, q.d) IN (COALESCE((f.n,"
              + " f.d), NULL), (f.d, f.n))";
      assertThatThrownBy(() -> db.rows(input))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("General error");
      assertThatThrownBy(() -> db.rows("SELECT * FROM (" + input + ") l ROLLING MATCH f ROLL n"))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("General error");
    }
  }

  @Test
  void aMatchMayEndTheQueryThatIsFenced() throws SQLException {
    try (Db db = open(Db.newUrl(), "TABLE f")) {
      String match = "SELECT m.* FROM f ROLLING MATCH f m ROLL n";
      assertThat(
              db.rows(
                  "SELECT n FROM ("
                      + match
                      + " QUALIFY RANK() OVER (ORDER BY f.n) < 5) WHERE d = 0"))
          .containsExactly("3");
      assertThat(
              db.rows(
                  "SELECT n FROM ("
                      + match
                      + " UNION "
                      + match
                      + " ORDER BY 1 LIMIT 4) WHERE d = 0"))
          .containsExactly("3");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      value = {
        "SELECT n FROM f WHERE (n, n * 0.5) IN ((3, 1.5), (5, 2.6), ROW(8, 4));3 8",
        "SELECT n FROM f WHERE (CAST(n AS DOUBLE), '0' || d) IN ((1, '01'), (2, '2'), (3, 'x'));1",
        "SELECT n FROM f WHERE (n, n * 0.5) NOT IN ((3, 1.5), (5, 2.6)) AND n BETWEEN 3 AND 6;4 5"
            + " 6",
        "SELECT n FROM f WHERE ((n, n * 0.5) = (3, 1.5)) OR (n, n * 0.5) = (5, 2.6);3",
        "SELECT n FROM f WHERE (n, n * 0.5) IN ((ABS(3), 1.5), (ABS(5), 2.6));3",
        "SELECT n FROM f WHERE (n, d) NOT IN (SELECT n, d FROM f WHERE n > 2);1 2",
        "SELECT n FROM f WHERE NOT EXISTS (SELECT 1 WHERE (n, NULLIF(d, 0)) IN (SELECT n, d FROM"
            + " f));3 6 9",
        "SELECT n FROM f WHERE (n, d) IN ((d, 1), (2, n));1 2",
        "SELECT q.n FROM f LEFT JOIN (SELECT * FROM f LIMIT 5) q ON (q.n, q.d) IN ((f.n, 1), (0,"
            + " f.n)) WHERE f.n < 3;1 null",
        "SELECT q.n FROM (SELECT * FROM f LIMIT 5) q JOIN f ON q.n = f.n WHERE (q.n, q.d) IN ((1,"
            + " 1), (ABS(5), 2), (7, 1));1 5",
        "SELECT m.n FROM f ROLLING MATCH f m ON (m.n, m.n * 0.5) IN ((3, 1.5), (5, 2.6)) ROLL n"
            + " WHERE (f.n, f.n * 0.5) IN ((7, 3.5), (9, 4.6));3",
        "SELECT d FROM f INTERSECT (SELECT d FROM f ORDER BY n LIMIT 7) ORDER BY 1;0 1 2",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 3 AND ROWNUM() <"
            + " 9) TABLE r;1 2 3",
        "SELECT n FROM f WHERE n = (SELECT g.n FROM f g WHERE g.d = f.d UNION SELECT 99 ORDER BY 1"
            + " LIMIT 1);1 2 3",
        "SELECT n FROM f WHERE n IS DISTINCT FROM (SELECT f.n UNION SELECT 8 ORDER BY 1 LIMIT 1);9"
      })
  void otherQueriesGiveTheRightRows(String sql, String rows) throws SQLException {
    try (Db db = open("jdbc:rollingmatch:files:" + folder, "TABLE f")) {
      assertThat(String.join(" ", db.rows(sql))).isEqualTo(rows);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(n, NULLIF(d, 0)) NOT IN ((1, 1), (2, 2))",
        "(n, d) NOT IN (SELECT n, NULLIF(d, 0) FROM f WHERE n < 4)",
        "NOT (n, NULLIF(d, 0)) IN ((1, 1), (2, 2))",
        "NOT (n = 9 OR ((n, NULLIF(d, 0)) IN (SELECT 1, 1)))"
      })
  void notInOnRowsWithNullsIsRefused(String condition) throws SQLException {
    try (Db db = open("jdbc:rollingmatch:files:" + folder, "TABLE f")) {
      for (String from : List.of("f", "f ROLLING MATCH (SELECT 1 AS x) m ROLL n TO x")) {
        assertThatThrownBy(() -> db.rows("SELECT n FROM " + from + " WHERE " + condition))
            .isInstanceOf(SQLException.class)
            .hasMessageStartingWith("NOT IN on several columns met a NULL")
            .hasMessageNotContaining("KNOWN");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "ROWNUM()"})
  void aStatementThatIsNestedTooDeeplyIsRefused(String value) throws SQLException {
    String sql = "SELECT * FROM (".repeat(20_000) + "SELECT " + value + ")".repeat(20_000);
    try (Db db = open("jdbc:rollingmatch:files:" + folder, "TABLE f")) {
      assertThatThrownBy(() -> db.rows(sql))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("Store a part of it");
      assertThat(db.rows("SELECT COUNT(*) FROM f")).containsExactly("9");
    }
  }
}
