package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins, IN and EXISTS into a match on an H2 server. */
class H2ServerJoinTest {
  private static final String MATCH =
      "a ROLLING MATCH b ON a.study = b.study AND a.subj = b.subj ROLL t";
  private static final String QUERY =
      "(SELECT a.id, a.study, a.subj, a.p, b.q, b.code, b.val FROM " + MATCH + ")";
  private static final String JOIN =
      "SELECT dm.id, m.val FROM dm LEFT JOIN " + QUERY + " m ON m.code = dm.code";

  private final String url = Servers.newH2Url();
  private Db db;

  /** Functions for the server, which runs in this JVM. */
  public static final class Functions {
    private static volatile Callable<?> action = () -> true;

    private Functions() {}

    /** The bytes that the session's thread has allocated, which it does for each row it reads. */
    public static long allocated() {
      return ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    }

    public static boolean act() throws Exception {
      return action.call() != null;
    }
  }

  @BeforeEach
  void open() throws SQLException {
    db = Db.open(url);
    for (String name : List.of("allocated", "act")) {
      db.run("CREATE ALIAS %s FOR '%s.%1$s'".formatted(name, Functions.class.getName()));
    }
    fill(db, 60);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  /** Each study is the same, p and q tell rows apart only together, and some rows do not match. */
  private static void fill(Db db, int rows) throws SQLException {
    for (String table : List.of("a", "b", "dm")) {
      db.run("DROP TABLE IF EXISTS " + table);
      db.run(
          """
          CREATE TABLE %s AS SELECT CAST(x AS INT) id, 'S1' study, 'u' || x subj,
            NULLIF('c' || x, 'c9') code, MOD(x, %d) p, x / %2$d q, 5 t, x * 2 val
          FROM SYSTEM_RANGE(1, %d) r(x) WHERE MOD(x, %d) > 0\
          """
              .formatted(table, (int) Math.sqrt(rows), rows, 5 + table.charAt(0) - 'a'));
    }
  }

  private static Stream<String> spelt(String... statements) {
    return Stream.of(statements).map(sql -> sql.replace("$M", MATCH).replace("$Q", QUERY));
  }

  static Stream<String> withIn() {
    return spelt(
        "SELECT id FROM dm WHERE id IN (SELECT a.id FROM $M WHERE b.val > 8)",
        "SELECT id FROM dm WHERE (study, code) NOT IN (SELECT a.study, b.code FROM $M"
            + " WHERE b.code > '')",
        "WITH m AS $Q SELECT id, code = ANY (SELECT code FROM m) FROM dm",
        "WITH m AS $Q SELECT id FROM m WHERE id IN (SELECT val FROM m)",
        "SELECT m.val FROM $Q m WHERE m.id IN (SELECT id FROM dm)");
  }

  static Stream<String> searches() {
    return Stream.concat(
        withIn(),
        spelt(
            JOIN,
            "SELECT id FROM dm WHERE EXISTS (SELECT 1 FROM $M"
                + " WHERE a.study = dm.study AND a.subj = dm.subj AND b.val > 8)",
            "SELECT id FROM dm WHERE NOT EXISTS (SELECT 1 FROM $Q m WHERE m.code = dm.code)",
            "SELECT id FROM dm WHERE p IN (SELECT a.p FROM $M WHERE b.code = dm.code)",
            "SELECT id, (SELECT b.val FROM $M WHERE a.id = dm.id + 1) FROM dm",
            "SELECT * FROM dm LEFT JOIN $Q m ON dm.study = m.study AND dm.subj = m.subj",
            "SELECT * FROM dm JOIN $Q m ON (dm.study, dm.code) = (m.study, m.code)",
            "SELECT * FROM dm, $Q m WHERE m.val = dm.id",
            "SELECT * FROM dm NATURAL JOIN $Q m",
            "WITH m AS $Q SELECT * FROM dm LEFT JOIN m ON m.p = dm.p AND m.q = dm.q",
            "WITH m(x, y) AS (SELECT a.id, b.code FROM $M), n AS (SELECT * FROM m)"
                + " SELECT * FROM dm LEFT JOIN n ON y IS NOT DISTINCT FROM dm.subj",
            "WITH m AS $Q SELECT * FROM dm LEFT JOIN m x ON x.id = dm.id"
                + " LEFT JOIN m y ON y.code = dm.code",
            "SELECT * FROM dm LEFT JOIN (SELECT b.code k, COUNT(*) FROM $M GROUP BY b.code) m(k, n)"
                + " ON k = dm.code",
            "SELECT * FROM dm LEFT JOIN (SELECT b.code AS k FROM $M UNION ALL SELECT a.subj FROM"
                + " $M) m ON k = dm.code",
            "SELECT * FROM $M JOIN dm ON dm.study = a.study AND dm.code = b.code",
            "SELECT a.id, b.val - LAG(b.val) OVER (ORDER BY a.id) FROM $M",
            "SELECT a.id, b.val, ROWNUM() FROM $M",
            "WITH m AS $Q SELECT m.val, RANK() OVER (ORDER BY dm.id) FROM dm LEFT JOIN m ON m.code"
                + " = dm.code",
            "SELECT * FROM $M RIGHT JOIN dm ON dm.id = a.id",
            "SELECT * FROM dm LEFT JOIN ($M) ON dm.p = a.p AND dm.q = b.q",
            "SELECT * FROM $Q x LEFT JOIN $Q y USING (study, subj)",
            "SELECT l.id, dm.val FROM (" + JOIN + ") l ROLLING MATCH dm USING (id) ROLL val"));
  }

  @ParameterizedTest
  @MethodSource("searches")
  void givesTheRowsOfEmbeddedH2(String sql) throws SQLException {
    try (Db embedded = Db.open(Db.newUrl())) {
      fill(embedded, 60);
      List<String> expected = embedded.rows(sql);
      assertThat(expected).isNotEmpty();
      assertThat(db.rows(sql)).containsExactlyInAnyOrderElementsOf(expected);
      db.run("SET LAZY_QUERY_EXECUTION TRUE");
      assertThat(db.rows(sql)).containsExactlyInAnyOrderElementsOf(expected);
      db.connection().setAutoCommit(false);
      assertThat(db.rows(sql)).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @ParameterizedTest
  @MethodSource("searches")
  void isLinear(String sql) throws SQLException {
    assertThat(work(sql, 3_000)).isLessThan(15 * work(sql, 300));
  }

  @ParameterizedTest
  @MethodSource("withIn")
  void inIsLinearInTheUsersTransaction(String sql) throws SQLException {
    db.connection().setAutoCommit(false);
    assertThat(work(sql, 3_000)).isLessThan(15 * work(sql, 300));
  }

  private long work(String sql, int rows) throws SQLException {
    fill(db, rows);
    long before = Long.parseLong(db.rows("CALL allocated()").get(0));
    db.rows(sql);
    return Long.parseLong(db.rows("CALL allocated()").get(0)) - before;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CHAR(5)",
        "VARCHAR_IGNORECASE",
        "NUMERIC(9, 2)",
        "DOUBLE",
        "ENUM('3', '1', '2')",
        "CLOB",
        "JSON"
      })
  void comparesAsAJoinOfTablesDoes(String type) throws SQLException {
    db.run(
        "CREATE TABLE k AS SELECT id, t, CAST(CAST(NULLIF(MOD(id, 4), 0) AS VARCHAR) AS %s) v FROM a"
            .formatted(type));
    for (String sql :
        List.of(
            "SELECT k.id, m.id, m.v FROM k LEFT JOIN %s m ON m.v = k.v",
            "SELECT id, v IN (SELECT v FROM %s m WHERE id < 3) FROM k")) {
      for (String master : List.of("k", "(SELECT * FROM k) k")) {
        String match = "(SELECT k.* FROM a ROLLING MATCH %s USING (id) ROLL t)".formatted(master);
        assertThat(db.rows(sql.formatted(match)))
            .containsExactlyInAnyOrderElementsOf(db.rows(sql.formatted("k")));
      }
    }
  }

  static Stream<String> changes() {
    return spelt(
        "UPDATE dm SET val = (SELECT -b.val FROM $M WHERE b.code = dm.code)",
        "DELETE FROM dm WHERE code IN (SELECT b.code FROM $M)",
        "MERGE INTO dm USING ("
            + JOIN
            + ") j ON j.id = dm.id WHEN MATCHED THEN UPDATE SET t = j.val",
        "CREATE TABLE made AS " + JOIN,
        "CREATE TABLE made AS SELECT id FROM dm WHERE code IN (SELECT b.code FROM $M)");
  }

  @ParameterizedTest
  @MethodSource("changes")
  void writesWhatEmbeddedH2Does(String change) throws SQLException {
    String changed = change.startsWith("CREATE") ? "TABLE made" : "TABLE dm";
    try (Db embedded = Db.open(Db.newUrl());
        Db other = Db.open(url)) {
      fill(embedded, 60);
      embedded.run(change);
      db.run(change);
      assertThat(other.rows(changed)).containsExactlyInAnyOrderElementsOf(embedded.rows(changed));
    }
    assertThat(leftOver()).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("searches")
  void leavesTheUsersTransactionOpen(String sql) throws SQLException {
    Connection connection = db.connection();
    connection.setAutoCommit(false);
    db.run("INSERT INTO dm (id) VALUES (-1)");
    Savepoint savepoint = connection.setSavepoint();
    db.run("INSERT INTO dm (id) VALUES (-2)");
    db.rows(sql);
    assertThat(leftOver()).isEmpty();
    String added = "SELECT id FROM dm WHERE id < 0";
    try (Db other = Db.open(url)) {
      assertThat(db.rows(added)).containsExactly("-1", "-2");
      assertThat(other.rows(added)).isEmpty();
      connection.rollback(savepoint);
      connection.commit();
      assertThat(other.rows(added)).containsExactly("-1");
    }
  }

  @Test
  void leavesNothingAfterSuccessFailureAndCancel() throws SQLException {
    assertThat(db.rows(JOIN)).isNotEmpty();
    assertThat(leftOver()).isEmpty();
    assertThatThrownBy(() -> db.rows(JOIN + " WHERE 1 / (dm.id - 3) < 5"))
        .hasMessageContaining("zero");
    assertThat(leftOver()).isEmpty();
    try (Statement statement = db.connection().createStatement()) {
      Functions.action =
          () -> {
            statement.cancel();
            return true;
          };
      assertThatThrownBy(
              () -> statement.executeQuery(JOIN + " CROSS JOIN SYSTEM_RANGE(1, 99999) WHERE act()"))
          .isInstanceOfSatisfying(
              SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("57014"));
    }
    assertThat(leftOver()).isEmpty();
    assertThat(db.connection().getAutoCommit()).isTrue();
  }

  @Test
  void keepsOneSnapshotAndLetsOthersChangeTheCatalog() throws SQLException {
    List<String> expected = db.rows(JOIN);
    try (Db other = Db.open(url)) {
      Functions.action =
          () -> {
            other.run("DELETE FROM b; CREATE TABLE IF NOT EXISTS added (x INT)");
            return true;
          };
      assertThat(db.rows(JOIN + " WHERE act()")).isEqualTo(expected);
      assertThat(db.rows("TABLE added")).isEmpty();
    }
  }

  @Test
  void dropsItsTableLaterIfAnotherSessionHoldsTheCatalog() throws SQLException {
    List<String> expected = db.rows(JOIN);
    db.run("SET LOCK_TIMEOUT 1");
    try (Db other = Db.open(url)) {
      other.connection().setAutoCommit(false);
      other.run("CREATE LOCAL TEMPORARY TABLE held (x INT PRIMARY KEY) TRANSACTIONAL");
      assertThat(db.rows(JOIN)).isEqualTo(expected);
      assertThat(leftOver()).isNotEmpty();
    }
    db.rows("SELECT 1 FROM " + MATCH);
    assertThat(leftOver()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"r", "rw"})
  void needsOnlyTheRightToSelect(String access, @TempDir Path folder) throws SQLException {
    try (Db owner = Db.open("jdbc:rollingmatch:h2:" + folder.resolve("db"))) {
      fill(owner, 60);
      owner.run("CREATE USER reader PASSWORD 'pw'; GRANT SELECT ON a, b, dm TO reader");
    }
    String file = Servers.h2(folder.resolve("db").toString());
    try (Db reader = Db.open(file + ";USER=reader;PASSWORD=pw;ACCESS_MODE_DATA=" + access)) {
      for (String sql : searches().toList()) {
        assertThat(reader.rows(sql)).as(sql).containsExactlyInAnyOrderElementsOf(db.rows(sql));
      }
    }
  }

  /** The session's variables and temporary tables. */
  private List<String> leftOver() throws SQLException {
    return db.rows(
        "SELECT STATE_KEY FROM INFORMATION_SCHEMA.SESSION_STATE WHERE STATE_KEY <> 'SCHEMA'");
  }
}
