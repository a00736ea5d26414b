package org.rollingmatch.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.ConcurrentUpdates;
import org.rollingmatch.testkit.Results;

/** How the function behaves within a statement, a transaction and a server's other sessions. */
public class FunctionExecutionTest {
  private static final AtomicInteger ROWS_READ = new AtomicInteger();
  private static final String COUNTED =
      "ROLLING_MATCH('a', 'b', 'id', 't', 'wh=TICK(id)', 'keep=FIRST')";
  private static final String ENDLESS =
      "SELECT COUNT(*) FROM ROLLING_MATCH('a', '(SELECT 1 AS id, X AS t FROM SYSTEM_RANGE(1,"
          + " 9000000000000) WHERE NOT TICK(1))', 'id', 't')";

  /** Counts a master row that is read. */
  public static boolean tick(int unused) {
    ROWS_READ.incrementAndGet();
    return true;
  }

  private static Db counting(String url) throws SQLException {
    Db db = Db.withTables(url);
    db.run("CREATE ALIAS TICK FOR '" + FunctionExecutionTest.class.getName() + ".tick'");
    ROWS_READ.set(0);
    return db;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";AUTOCOMMIT=OFF", ";LAZY_QUERY_EXECUTION=TRUE"})
  void matchesOnceOnTheRightOfALeftJoin(String settings) throws SQLException {
    String sql =
        "SELECT m.val FROM SYSTEM_RANGE(1, 10000) r LEFT JOIN " + COUNTED + " m ON m.id = r.x";
    try (Db db = counting(Db.newUrl() + settings);
        PreparedStatement statement = db.connection().prepareStatement(sql)) {
      assertThat(Results.rows(statement.executeQuery())).hasSize(10_001).startsWith("p", "p", "r");
      assertThat(ROWS_READ).hasValue(3);

      db.run("UPDATE b SET val = 'new' WHERE id = 2");
      assertThat(Results.rows(statement.executeQuery())).startsWith("p", "p", "new");
      assertThat(ROWS_READ).hasValue(6);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"id = 2", "id < 3", "id IN (2, 3)"})
  void aConditionOnAnIndexedColumnLosesNoRow(String condition) throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      db.run("CREATE TABLE l AS SELECT 2 AS id, 11 AS t");
      db.run("CREATE TABLE m (id INT, t INT, val VARCHAR(1))");
      db.run("INSERT INTO m VALUES (1, 4, 'B'), (2, 10, 'G'), (2, 2, 'E'), (2, 10, 'H')");
      db.run("CREATE INDEX ON m (id, t, val DESC)");
      assertThat(
              db.rows("SELECT val FROM ROLLING_MATCH('l', 'm', 'id', 't', 'wh=" + condition + "')"))
          .containsExactly("G");
    }
  }

  @Test
  void readsNoRowForColumnsOrAnEmptyProbe() throws SQLException {
    try (Db db = counting(Db.newUrl())) {
      db.run("CREATE VIEW v AS SELECT * FROM (SELECT * FROM " + COUNTED + ")");
      assertThat(db.rows("SELECT * FROM v WHERE 1 = 0")).isEmpty();
      assertThat(db.rows("SELECT * FROM " + COUNTED + " LIMIT 0")).isEmpty();
      assertThat(ROWS_READ).hasValue(0);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";LAZY_QUERY_EXECUTION=TRUE"})
  void takesParametersOnlyWhereTheyKeepTheColumns(String settings) throws SQLException {
    try (Db db = Db.withTables(Db.newUrl() + settings)) {
      String sql = "SELECT * FROM (SELECT val FROM ROLLING_MATCH('a', 'b', 'id', 't', ?))";
      assertThat(db.rows(sql, "roll_back_limit=1")).containsExactly("p", "null", "r");
      assertThat(db.rows(sql, "keep=LAST")).containsExactly("q", "q", "r");
      assertThatThrownBy(() -> db.rows(sql, "var=other val"))
          .hasMessageContaining("cannot come from a ?");
      assertThat(
              db.rows(
                  "SELECT * FROM ROLLING_MATCH('a', 'b', 'id', 't', 'var=val', 'strict=' || ?)",
                  "Y"))
          .containsExactly("1 5 p", "1 9 p", "2 5 null");
    }
  }

  @Test
  void appliesTheCallersRights() throws SQLException {
    String url = Db.newUrl();
    try (Db admin = Db.withTables(url)) {
      admin.run("CREATE USER reader PASSWORD ''; GRANT SELECT ON a TO reader");
      try (Db db = new Db(DriverManager.getConnection(url, "reader", ""))) {
        String sql = "SELECT val FROM ROLLING_MATCH('a', 'b', 'id', 't')";
        assertThatThrownBy(() -> db.rows(sql)).hasMessageContaining("Not enough rights");
        admin.run("GRANT SELECT ON b TO reader");
        assertThat(db.rows(sql)).containsExactly("p", "p", "r");
      }
    }
  }

  @Test
  void stopsOnTimeoutAndOnCancel() throws Exception {
    try (Db db = counting(Db.newUrl());
        Statement statement = db.connection().createStatement()) {
      CompletableFuture<Void> canceling =
          CompletableFuture.runAsync(
              () -> Results.cancelWhen(statement, () -> ROWS_READ.get() > 0));
      assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
          .hasFieldOrPropertyWithValue("SQLState", "57014");
      canceling.get();
      statement.setQueryTimeout(1);
      assertThatThrownBy(() -> statement.executeQuery(ENDLESS))
          .hasFieldOrPropertyWithValue("SQLState", "57014");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROLLING_MATCH('a', 'b', 'id', 't')",
        "ROLLING_MATCH('deep_a', 'deep_b', 'id', 't')",
        "ROLLING_MATCH('a', '(SELECT id, t, version_master AS version FROM ROLLING_MATCH(''b'',"
            + " ''b'', ''id'', ''t''))', 'id', 't')"
      })
  void readsBothInputsAtOneMoment(String call) throws Exception {
    String url = Db.newUrl();
    try (Db db = Db.open(url);
        Connection writer = DriverManager.getConnection(url)) {
      ConcurrentUpdates.check(
          db.connection(), writer, "SELECT version, version_master FROM " + call, 300);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'strict=N'",
        "'strict=Y', 'keep=LAST'",
        "'rolltype=FORWARD', 'keep_by=n DESC'",
        "'rolltype=NEAREST', 'roll_back_limit=2'",
        "'ends=FIRST', 'strict=Y'",
        "'rolltype=FORWARD', 'strict=Y', 'audit=Y'"
      })
  void probesAnIndexWithTheResultOfAScan(String options) throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      db.run(
          "CREATE TABLE a (id INT, t BIGINT) AS SELECT MOD(X, 7), X * 37 - 90 FROM SYSTEM_RANGE(0,"
              + " 40)");
      db.run("INSERT INTO a VALUES (1, NULL), (1, 0), (1, 990)");
      db.run(
          "CREATE TABLE b (id INT, t INT, n INT) AS SELECT MOD(X, 6), NULLIF(MOD(X * 7, 199), 5) *"
              + " 5, X FROM SYSTEM_RANGE(1, 5000)");
      String sql = "SELECT * FROM ROLLING_MATCH('a', 'b', 'id', 't', " + options + ")";
      List<String> scanned = db.rows(sql);
      db.run("CREATE INDEX ON b (id, t); CREATE INDEX ON b (id, t DESC)");
      assertThat(db.rows(sql)).isEqualTo(scanned);
    }
  }
}
