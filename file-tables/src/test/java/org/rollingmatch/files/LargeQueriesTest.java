package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MemoryBudget;

/**
 * Sorts, groups, windows and joins give the rows of a plain H2, in its order, whether none, some or
 * all of their work goes to disk.
 */
class LargeQueriesTest {
  private static final int ROWS = 1500;
  private static final List<String> BUDGETS = List.of("1g", "200k", "0");

  @TempDir static Path path;
  private static Connection plain;

  @BeforeAll
  static void write() throws Exception {
    Random random = new Random(11);
    StringBuilder text = new StringBuilder("id,k,s,x,d\n");
    for (int id = 1; id <= ROWS; id++) {
      String k = random.nextInt(20) == 0 ? "" : String.valueOf(random.nextInt(400));
      String s = List.of("", "a", "b", "é").get(random.nextInt(4));
      text.append(
          id
              + ","
              + k
              + ","
              + s
              + ","
              + random.nextInt(50)
              + ".25,"
              + LocalDate.ofEpochDay(random.nextInt(99))
              + "\n");
    }
    Path file = Files.writeString(path.resolve("t.csv"), text);
    plain = DriverManager.getConnection("jdbc:h2:mem:");
    run(
        plain,
        "CREATE TABLE t (id INT, k INT, s VARCHAR, x NUMERIC(4, 2), d DATE) AS SELECT * FROM"
            + " CSVREAD('"
            + file
            + "', NULL, 'UTF-8')");
    run(plain, "CREATE TABLE own AS TABLE t");
    run(
        plain,
        "CREATE VIEW ranked AS SELECT id, k, RANK() OVER (PARTITION BY k ORDER BY x) r FROM t");
  }

  @AfterAll
  static void close() throws SQLException {
    plain.close();
  }

  @AfterEach
  void allMemoryIsGivenBack() {
    System.clearProperty(MemoryBudget.PROPERTY);
    assertThat(MemoryBudget.shared().reserved()).isZero();
  }

  private static List<String> run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? Folder.rows(statement.getResultSet()) : List.of();
    }
  }

  private static Folder open(String budget) throws SQLException {
    System.setProperty(MemoryBudget.PROPERTY, budget);
    Folder folder = new Folder(path, "");
    folder.rows("CREATE TABLE own AS TABLE t");
    folder.rows(
        "CREATE VIEW ranked AS SELECT id, k, RANK() OVER (PARTITION BY k ORDER BY x) r FROM t");
    return folder;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM t ORDER BY k",
        "SELECT id FROM t ORDER BY s DESC NULLS FIRST, k NULLS LAST, x + 1 DESC",
        "SELECT id, k FROM own ORDER BY k DESC, id OFFSET 700 ROWS FETCH FIRST 30 ROWS ONLY",
        "SELECT id FROM t ORDER BY x, id OFFSET 9999 ROWS",
        "SELECT DISTINCT s, d FROM t ORDER BY d DESC",
        "SELECT id, ROWNUM() FROM t WHERE s = 'a' ORDER BY x",
        "SELECT id + 1 FROM (SELECT * FROM t ORDER BY d, id LIMIT 99) WHERE k > 9",
        "SELECT k, s, COUNT(*), SUM(x), MIN(d), MAX(_ROWID_) FROM t GROUP BY k, s",
        "SELECT k + 1, k + 1 j, COUNT(*) FILTER (WHERE s = 'a') FROM t WHERE x > 3 GROUP BY k + 1"
            + " HAVING MAX(x) > 20 ORDER BY 3 DESC",
        "SELECT LISTAGG(id), MEDIAN(x), COUNT(DISTINCT s), ARRAY_AGG(d ORDER BY id DESC) FROM own"
            + " GROUP BY k",
        "SELECT a.id, SUM(b.x), MAX(b._ROWID_ * b.k) FROM t a LEFT JOIN t b ON b.k = a.id GROUP BY"
            + " a.id",
        "SELECT k, (SELECT MAX(id) FROM t i WHERE i.id = t.k), SUM(x) FROM t GROUP BY k ORDER BY"
            + " SUM(x), k LIMIT 50",
        "SELECT n, COUNT(*) FROM (SELECT id / 2.0 h, COUNT(*) n FROM t GROUP BY h) GROUP BY n",
        "SELECT k, COUNT(*) FROM t WHERE id < 0 GROUP BY k",
        "SELECT id, LAG(x) OVER w, SUM(x) OVER (w ROWS 2 PRECEDING), COUNT(*) OVER (PARTITION BY s,"
            + " k) FROM t WINDOW w AS (PARTITION BY k ORDER BY d)",
        "SELECT id, s FROM t WHERE x > 2 QUALIFY ROW_NUMBER() OVER (PARTITION BY k, s ORDER BY x"
            + " DESC) = 1 ORDER BY d",
        "SELECT id, CASE s WHEN 'a' THEN COUNT(*) OVER (PARTITION BY d) END, SUM(x) OVER (PARTITION"
            + " BY k) FROM t",
        "SELECT id, COUNT(*) OVER (PARTITION BY d) IN (SELECT id FROM t WHERE id > 15), SUM(x) OVER"
            + " (PARTITION BY k) FROM t",
        "SELECT k, SUM(COUNT(*)) OVER (ORDER BY k) FROM t GROUP BY k ORDER BY 2 DESC",
        "SELECT * FROM ranked WHERE r = 2",
        "SELECT a.id, b.id FROM own a LEFT JOIN own b ON b.k = a.k AND b.s = a.s",
        "SELECT a.id, b.id FROM t a LEFT JOIN own b ON b.x = CAST(a.x AS DOUBLE) AND b.s IS NOT"
            + " DISTINCT FROM a.s AND b.k = a.id",
        "SELECT id FROM t WHERE id < 300 AND EXISTS (SELECT 1 FROM own WHERE own.k = t.id AND own.d"
            + " > t.d)",
        "SELECT t.id, r.id FROM t LEFT JOIN ranked r ON r.k = t.k AND r.r = 1 WHERE t.id < 60",
        "SELECT t.id, g.n, LAG(g.n) OVER (ORDER BY t.id) FROM t LEFT JOIN (SELECT k, COUNT(*) n"
            + " FROM own GROUP BY k) g ON g.k = t.k WHERE t.id < 200 AND g.n IS DISTINCT FROM 3",
        "SELECT t.id, g.id, ROWNUM() FROM t LEFT JOIN (SELECT * FROM own) g ON g.k IS NOT DISTINCT"
            + " FROM t.k AND g.x = CAST(t.x AS DOUBLE) AND g.id <> ROWNUM() WHERE t.id < 200",
        "SELECT t.id, g.id, h.id, COUNT(*) OVER () FROM t LEFT JOIN ((SELECT * FROM own WHERE id <"
            + " 99) g JOIN (SELECT * FROM t WHERE id < 99) h ON h.x = g.x) ON g.id = t.k WHERE t.id"
            + " < 20",
        "SELECT a.id, b.id, RANK() OVER (ORDER BY b.x) FROM (SELECT * FROM t WHERE id < 200) a,"
            + " (SELECT * FROM own WHERE id < 200) b WHERE b.id = a.k AND b.s IS NULL ORDER BY 1,"
            + " 2",
        "SELECT t.id, g.id FROM t JOIN (SELECT * FROM own ORDER BY x, id LIMIT 300) g ON g.k = t.k"
            + " AND g.s IN ('a', 'b') WHERE t.id < 200 ORDER BY 1, 2",
        "SELECT a.id, b.id FROM t a LEFT JOIN t b ON b.k = CAST(a.x AS DOUBLE) - 0.25 * MOD(a.id,"
            + " 2) AND b.s = a.s WHERE a.id < 200",
        "SELECT a.id, b.* FROM t a LEFT JOIN own b ON UPPER(b.s) IS NOT DISTINCT FROM UPPER(a.s)"
            + " AND a.k = b.k + 1 AND b._ROWID_ > 50 WHERE a.id < 200",
        "SELECT a.id, b.id FROM t a LEFT JOIN t b ON b.k + a.id = a.k + 7 AND (b.k = a.x OR b.s ="
            + " a.s) WHERE a.id < 99",
        "SELECT a.id, b.id FROM t a LEFT JOIN t b ON b.k <> 7 AND a.k <> 9 AND 99.0 / (b.k - 7) ="
            + " 99.0 / (a.k - 9) WHERE a.id < 400",
        "SELECT id, (SELECT b.id FROM own b WHERE b.k = a.x - 0.25 ORDER BY _ROWID_ DESC LIMIT 1)"
            + " FROM t a WHERE id < 99",
        "SELECT id FROM t a WHERE id < 200 AND EXISTS (SELECT 1 FROM t b WHERE b.k + a.id = a.k + 9"
            + " AND b.k * 2 = a.id * 2.0)",
        "SELECT a.s, SUM(b.x), MAX(b._ROWID_) FROM t a JOIN t b ON b.id + 1 = a.k + 2 WHERE a.id <"
            + " 200 GROUP BY a.s",
        "SELECT a.id, b.id FROM t a LEFT JOIN (SELECT * FROM own) b ON b.k = a.x - 0.25 AND b.s IN"
            + " ('a', 'b') WHERE a.id < 99 ORDER BY 1, 2",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 200) SELECT id, n"
            + " FROM t LEFT JOIN r ON n = k WHERE id < 99",
        "WITH g AS (SELECT s, AVG(x) m FROM t GROUP BY s) SELECT id, g.m, h.m FROM t LEFT JOIN g ON"
            + " g.s = t.s LEFT JOIN g h ON h.s > g.s WHERE id < 99",
        "SELECT id, n FROM t LEFT JOIN (SELECT k, 10 / (k - 7.0) n FROM t WHERE id < 999) q ON q.k"
            + " = t.k WHERE t.k > 300",
        "SELECT id, q.s FROM t CROSS JOIN (SELECT DISTINCT s FROM t) q WHERE x > (SELECT AVG(x)"
            + " FROM t) ORDER BY 1, 2",
        "WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT id FROM r JOIN own ON id = n + 1 WHERE n"
            + " < 30) TABLE r"
      })
  void givesTheRowsOfPlainH2(String sql) throws Exception {
    List<String> expected = run(plain, sql);
    for (String budget : BUDGETS) {
      try (Folder folder = open(budget);
          PreparedStatement twice = folder.database.connection().prepareStatement(sql)) {
        assertThat(Folder.rows(twice.executeQuery())).as(budget).isEqualTo(expected);
        assertThat(Folder.rows(twice.executeQuery())).as(budget).isEqualTo(expected);
      }
    }
  }

  @Test
  void aKeptCopyNeverOutlivesAChangeOrAParameter() throws Exception {
    String sql =
        "SELECT SUM(n) FROM t JOIN (SELECT k, COUNT(*) n FROM own WHERE x > ? GROUP BY k) g ON g.k"
            + " = t.k JOIN own b ON b.id = t.id";
    try (Folder folder = open("0");
        PreparedStatement sum = folder.database.connection().prepareStatement(sql)) {
      for (int round = 0; round < 3; round++) {
        folder.rows(
            "DELETE FROM own WHERE id IN (SELECT id FROM t WHERE MOD(id, 5) = " + round + ")");
        sum.setInt(1, 10 * round);
        String oracle =
            sql.replace("?", String.valueOf(10 * round))
                .replace("own", "(SELECT * FROM t WHERE MOD(id, 5) > " + round + ")");
        assertThat(Folder.rows(sum.executeQuery())).isEqualTo(run(plain, oracle));
      }
    }
  }

  @Test
  void statementsThatWriteGetTheSameRows() throws Exception {
    String grouped = "SELECT k, SUM(x) n FROM t GROUP BY k ORDER BY n";
    try (Folder folder = open("0")) {
      folder.rows("CREATE TABLE sums AS " + grouped);
      folder.rows("INSERT INTO sums " + grouped);
      assertThat(folder.rows("TABLE sums"))
          .isEqualTo(run(plain, "(" + grouped + ") UNION ALL (" + grouped + ")"));
      folder.rows("UPDATE own SET k = (SELECT COUNT(*) FROM own o WHERE o.k = own.k)");
      assertThat(folder.rows("SELECT k FROM own"))
          .isEqualTo(run(plain, "SELECT COUNT(k) OVER (PARTITION BY k) FROM t"));
    }
  }

  @Test
  void aSortedResultScrollsAndOutlivesOtherStatements() throws Exception {
    try (Folder folder = open("0")) {
      ResultSet rows =
          folder
              .database
              .connection()
              .createStatement(ResultSet.TYPE_SCROLL_INSENSITIVE, ResultSet.CONCUR_READ_ONLY)
              .executeQuery("SELECT id FROM t ORDER BY id DESC");
      assertThat(folder.rows("SELECT id FROM t ORDER BY id + 0 LIMIT 1")).containsExactly("1");
      assertThat(rows.last() && rows.getRow() == ROWS && rows.absolute(2)).isTrue();
      assertThat(rows.getInt(1)).isEqualTo(ROWS - 1);
    }
  }

  /** A scan for each outer row would visit over two million. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "own a JOIN own b ON b.k = a.k AND b.s = a.s",
        "own a, own c, own b WHERE b.id = a.id AND c.id = b.id",
        "t a LEFT JOIN (SELECT *, RANK() OVER (ORDER BY id) r FROM t) b ON b.r = a.id",
        "t a LEFT JOIN (SELECT s, MAX(id) id FROM t GROUP BY s) b ON b.s = a.s",
        "t a LEFT JOIN (SELECT * FROM t) b ON b.id = a.id QUALIFY ROW_NUMBER() OVER () = 1",
        "t a LEFT JOIN (SELECT * FROM t ORDER BY x LIMIT 9999) b ON b.id = a.id",
        "(SELECT * FROM t) a JOIN (SELECT * FROM own) b ON b.id = a.id WHERE ROWNUM() > 0",
        "t a LEFT JOIN t b ON b.id = CAST(a.id AS DOUBLE)",
        "t a LEFT JOIN own b ON b.s = a.s AND b.id = a.id * 1.0",
        "t a LEFT JOIN (SELECT * FROM t) b ON b.s = a.s AND b.id = a.id * 1.0",
        "t a JOIN own b ON UPPER(b.s || b.id) = UPPER(a.s || a.id)",
        "t a LEFT JOIN ROLLING_MATCH('t', 'own', 'k', 'd', 'keep=FIRST', 'var=x',"
            + " 'null_keys=MATCH') b ON b.s = a.s AND b.id = a.id"
      })
  void aJoinVisitsFewRowsForEachResult(String from) throws Exception {
    for (String budget : BUDGETS) {
      try (Folder folder = open(budget)) {
        String plan = folder.rows("EXPLAIN ANALYZE SELECT COUNT(*) FROM " + from).get(0);
        assertThat(
                Pattern.compile("scanCount: (\\d+)")
                    .matcher(plan)
                    .results()
                    .map(count -> Integer.parseInt(count.group(1))))
            .as(plan)
            .isNotEmpty()
            .allMatch(count -> count < 10 * ROWS);
      }
    }
  }
}
