package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.ConcurrentUpdates;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Results;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.TinyBudget;

/** What holds on every database server. */
abstract class ServerContract extends WritingContract {
  /** NONE stands for auto-commit. */
  private static final int[] LEVELS = {
    Connection.TRANSACTION_NONE,
    Connection.TRANSACTION_READ_COMMITTED,
    Connection.TRANSACTION_REPEATABLE_READ,
    Connection.TRANSACTION_SERIALIZABLE
  };

  abstract Dialect dialect();

  abstract Set<Feature> features();

  /** Checks against the server's own correlated subquery, with values read in place and carried. */
  void agreesWithTheSubquery(String columns, String on, String keepBy) throws SQLException {
    String select = "SELECT l.n, " + columns + " FROM l ";
    List<String> expected =
        db.rows(
            select
                + "LEFT JOIN m ON m.n = (SELECT m.n FROM m WHERE %s AND m.t <= l.t ORDER BY m.t DESC, %s NULLS LAST, m.n LIMIT 1) ORDER BY l.n"
                    .formatted(on, keepBy));
    for (String master : List.of("m", "(SELECT * FROM m ORDER BY n) m")) {
      String sql =
          select
              + "ROLLING MATCH %s ON %s ROLL t KEEP FIRST BY (%s) ORDER BY l.n"
                  .formatted(master, on, keepBy);
      assertThat(db.rows(sql)).as(sql).isEqualTo(expected);
      TinyBudget.run(() -> assertThat(db.rows(sql)).as(sql).isEqualTo(expected));
    }
  }

  /** Makes l and m, with one row for each value, and the columns n, t and k. */
  void createKeys(String leftType, String leftValues, String masterType, String masterValues)
      throws SQLException {
    for (String[] table :
        new String[][] {{"l", leftType, leftValues}, {"m", masterType, masterValues}}) {
      db.run("CREATE TABLE %s (n INT, t INT, k %s)".formatted(table[0], table[1]));
      int n = 0;
      for (String value : (table[2] + ";NULL").split(";")) {
        db.run("INSERT INTO %s VALUES (%d, 0, %s)".formatted(table[0], n++, value));
      }
    }
  }

  void checkKeys(String leftType, String leftValues, String masterType, String masterValues)
      throws SQLException {
    createKeys(leftType, leftValues, masterType, masterValues);
    agreesWithTheSubquery("l.k, m.n, m.k", "l.k = m.k", "m.n");
    agreesWithTheSubquery("m.n", "l.k IS NOT DISTINCT FROM m.k", "m.n");
    agreesWithTheSubquery("m.n", "m.n >= l.n", "m.k");
  }

  /** A column has the same values and type whether it is selected plainly, looked up or carried. */
  void checkValues(String type, String values) throws SQLException {
    createKeys("INT", "1", type, values);

    List<String> plain = described("SELECT m.k FROM m");
    for (String master : List.of("m", "(SELECT * FROM m) m")) {
      String from = " FROM m l ROLLING MATCH " + master + " USING (n) ROLL t";
      assertThat(described("SELECT m.k" + from + " ORDER BY l.n")).isEqualTo(plain);
      assertThat(db.rows("SELECT m.k" + from + " STRICTLY"))
          .hasSize(plain.size() - 1)
          .containsOnly("null");
    }
  }

  private List<String> described(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      ResultSetMetaData type = result.getMetaData();
      String name = type.getColumnTypeName(1) + " " + type.getPrecision(1) + " " + type.getScale(1);
      return Stream.concat(Stream.of(name), Results.rows(result).stream()).toList();
    }
  }

  @Test
  void agreesWithTheNestedLoop() throws SQLException {
    check(0, Integer.getInteger("scenarios", 100));
    TinyBudget.run(() -> check(1_000_000, 1_000_020));
  }

  /** In the caller's READ COMMITTED transaction, as in each odd scenario, values are carried. */
  private void check(int from, int to) throws SQLException {
    for (int seed = from; seed < to; seed++) {
      connection.setAutoCommit(seed % 2 == 0);
      JdbcCheck.clause(connection, dialect(), Scenario.random(seed, features()));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a ROLLING MATCH b", "deep_a a ROLLING MATCH deep_b b"})
  void readsBothInputsAtOneMoment(String from) throws SQLException {
    // Two further columns of b make the server look its rows up again by their ids.
    String sql =
        "SELECT a.version, b.version + b.t - b.t FROM %s USING (id) ROLL a.t + 0 TO b.t + 0 WITHIN 0"
            .formatted(from);
    for (int level : LEVELS) {
      String fresh = newUrl();
      try (Db reader = Db.open(fresh);
          Db writer = Db.open(fresh)) {
        Connection reading = reader.connection();
        if (level != Connection.TRANSACTION_NONE) {
          reading.setTransactionIsolation(level);
          reading.setAutoCommit(false);
        }
        ConcurrentUpdates.check(reading, writer.connection(), sql, 10);
      }
    }
  }

  /** The second key is one that only the server can compare. */
  @ParameterizedTest
  @ValueSource(strings = {"c.id = a.id", "ARRAY[c.id] = ARRAY[a.id]"})
  void readsAChainAtOneMoment(String key) throws SQLException {
    String sql =
        "SELECT b.version, c.version FROM a ROLLING MATCH b USING (id) ROLL t ROLLING MATCH b c ON %s ROLL a.t TO c.t"
            .formatted(key);
    String fresh = newUrl();
    try (Db reader = Db.open(fresh);
        Db writer = Db.open(fresh)) {
      reader.connection().setAutoCommit(false);
      ConcurrentUpdates.check(reader.connection(), writer.connection(), sql, 20);
    }
  }

  @Test
  void threadsThatShareTheConnectionLoseNoInsert() throws Exception {
    db.run("CREATE TABLE log (n INT)");
    AtomicBoolean matching = new AtomicBoolean(true);
    AtomicInteger acknowledged = new AtomicInteger();
    Callable<Void> inserts =
        () -> {
          try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO log VALUES (1)")) {
            while (matching.get()) {
              acknowledged.addAndGet(insert.executeUpdate());
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(3);
    List<Future<Void>> writers = Stream.generate(() -> threads.submit(inserts)).limit(3).toList();
    try {
      for (int run = 0; run < 20; run++) {
        assertThat(db.rows(VALUES)).isEqualTo(ANSWER);
        // This one's transaction is rolled back.
        assertThatThrownBy(() -> db.rows("SELECT 1 / (a.id - 1) " + MATCH))
            .isInstanceOf(SQLException.class);
      }
    } finally {
      matching.set(false);
      threads.shutdown();
    }
    for (Future<Void> writer : writers) {
      writer.get();
    }
    assertThat(acknowledged).hasPositiveValue();
    assertThat(db.rows("SELECT count(*) FROM log")).containsExactly(acknowledged.toString());
  }

  @Test
  void explainWaitsForTheMatchesOfOtherThreads() throws Exception {
    Callable<Void> explaining =
        () -> {
          for (int run = 0; run < 15; run++) {
            assertThat(db.rows("EXPLAIN " + VALUES).get(0)).contains("MergeScanMatch");
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      for (Future<Void> each : threads.invokeAll(Collections.nCopies(4, explaining))) {
        each.get();
      }
    } finally {
      threads.shutdown();
    }
  }

  @Test
  void aConnectionClosedDuringAMatchGivesAnSqlException() throws Exception {
    for (int run = 0; run < 5; run++) {
      Db other = Db.open(url);
      AtomicInteger matches = new AtomicInteger();
      FutureTask<Void> matching =
          new FutureTask<>(
              () -> {
                while (true) {
                  other.rows(VALUES);
                  matches.incrementAndGet();
                }
              });
      new Thread(matching).start();
      while (matches.get() <= run && !matching.isDone()) {
        Thread.sleep(1);
      }
      other.close();
      assertThatThrownBy(matching::get).hasCauseInstanceOf(SQLException.class);
    }
  }

  @Test
  void anIndexDoesNotChangeWhoWins() throws SQLException {
    db.run("CREATE TABLE m (t INT, n INT)");
    db.run("INSERT INTO m SELECT 0, 3000 - x FROM " + numbers(3_000) + " n");
    db.run("CREATE INDEX by_n ON m (n, t)");
    db.run("ANALYZE");
    String sql = "SELECT DISTINCT m.n FROM a ROLLING MATCH m ON m.n < 5 ROLL a.id TO t KEEP ";
    assertThat(db.rows(sql + "FIRST")).containsExactly("4");
    assertThat(db.rows(sql + "LAST")).containsExactly("0");
  }

  @Test
  void matchesViewsCtesAndEarlierMatches() throws SQLException {
    db.run("CREATE VIEW backwards AS SELECT * FROM b ORDER BY val DESC");
    assertThat(
            db.rows(
                """
                WITH late AS (SELECT * FROM a WHERE time > 5)
                SELECT p.val, q.val, r.val FROM late
                ROLLING MATCH b p USING (id) ROLL time
                ROLLING MATCH backwards q USING (id) ROLL time
                ROLLING MATCH (SELECT a.id, a.time, b.val %s STRICTLY) r ON r.id = p.id ROLL p.time TO r.time
                ORDER BY late.id, late.time
                """
                    .formatted(MATCH)))
        .containsExactly("D D C", "G H F", "G H F");
  }

  @Test
  void servesMoreRowsThanOneArrayHolds() throws SQLException {
    db.run(
        "CREATE TABLE big AS SELECT x, CAST(x AS VARCHAR) AS label FROM " + numbers(70_000) + " n");
    assertThat(
            db.rows(
                "SELECT count(*) FROM (SELECT * FROM big) l ROLLING MATCH big m ROLL x STRICTLY"
                    + " WHERE CAST(m.label AS INT) + 1 = CAST(l.label AS INT)"))
        .containsExactly("69999");
  }

  @Test
  void walksFarForAPairThatPasses() throws SQLException {
    assertThat(
            db.rows(
                "SELECT m.x FROM a ROLLING MATCH %s m ON MOD(m.x, 5000) = a.id OR a.id < 0 ROLL 9999 TO x ORDER BY a.id"
                    .formatted(numbers(9_999))))
        .containsExactly("5001", "5001", "5001", "5001", "5002", "5002", "5002", "5002");
  }

  @Test
  void aMistakeLeavesTheCallersTransactionUsable() throws SQLException {
    connection.setAutoCommit(false);
    db.run("INSERT INTO b VALUES (1, -5, 'Z')");
    for (String rest : List.of(" WITHIN nosuch", " KEEP UNIQUE", " WITHIN 1 / (a.id - 1)")) {
      assertThatThrownBy(() -> db.rows("SELECT * " + MATCH + rest))
          .isInstanceOf(SQLException.class);
    }
    assertThat(db.rows(VALUES)).startsWith("Z");
  }

  @Test
  void explainsItsPlan() throws SQLException {
    db.run("ANALYZE");
    assertThat(db.rows("EXPLAIN " + VALUES).get(0))
        .contains("MergeScanMatch")
        .containsPattern("rows=.8.");
  }

  @Test
  void leavesTheIsolationLevelAsItWas() throws SQLException {
    assertThat(db.rows(VALUES)).isEqualTo(ANSWER);
    assertThatThrownBy(() -> db.rows("SELECT 1 / (a.id - 1) " + MATCH))
        .isInstanceOf(SQLException.class);
    assertThat(connection.getTransactionIsolation())
        .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
    assertThat(connection.getAutoCommit()).isTrue();
  }
}
