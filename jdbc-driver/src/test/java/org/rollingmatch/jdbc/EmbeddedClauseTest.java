package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.embedded.EmbeddedH2;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;
import org.rollingmatch.testkit.ConcurrentUpdates;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Results;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.ScenarioSql;
import org.rollingmatch.testkit.TinyBudget;

/** The clause on an embedded H2: parameters, transactions, rights, plans and what is read. */
public class EmbeddedClauseTest {
  private static final String MATCH = " FROM a ROLLING MATCH b USING (id) ROLL time ";
  private static final String SEED_BACK = "null A B D E F G G";
  private static final AtomicInteger ROWS_READ = new AtomicInteger();

  /** Counts a row that is read. */
  public static boolean tick(int unused) {
    ROWS_READ.incrementAndGet();
    return true;
  }

  private static String joined(List<String> rows) {
    return String.join(" ", rows);
  }

  @Test
  void parametersStandAnywhere() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      String sql =
          "WITH l AS (SELECT id, time + ? AS time FROM a) SELECT ? || val FROM l ROLLING MATCH"
              + " (SELECT * FROM b WHERE val <> ?) m ON l.id = m.id AND m.time <> l.time - ? ROLL"
              + " l.time + ? TO m.time WITHIN ? KEEP LAST BY (m.time * ?) WHERE l.id = ? LIMIT ?";
      assertThat(db.rows(sql, 1, "=", "G", 1, 0, 7, 1, 2, 4))
          .containsExactly("null", "=E", "=F", "=H");
      assertThat(db.rows(sql, 0, "+", "H", 1, 0.5, 0.5, 1, 2, 3)).containsExactly("+E", "+F", "+G");
      assertThat(
              db.rows(
                  "SELECT val FROM (SELECT ? id, ? time) x ROLLING MATCH b USING (id) ROLL time",
                  1,
                  5.5))
          .containsExactly("B");
      assertThat(joined(db.rows("SELECT val" + MATCH + "WITHIN ?2 WHERE id = ?1", 2, null)))
          .isEqualTo("E F G G");
      assertThatThrownBy(() -> db.rows("SELECT val" + MATCH + "WITHIN ? WHERE FALSE", -1))
          .hasMessageContaining("negative");
    }
  }

  @Test
  void aRepeatedStatementSeesNewRowsParametersAndColumns() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl());
        PreparedStatement statement =
            db.connection().prepareStatement("SELECT (SELECT COUNT(val)" + MATCH + "WITHIN ?)")) {
      for (int limit : List.of(0, 1, 0)) {
        statement.setInt(1, limit);
        assertThat(Results.rows(statement.executeQuery())).containsExactly(limit == 0 ? "4" : "6");
      }
      db.run("INSERT INTO b VALUES (1, -1, 'Z')");
      assertThat(Results.rows(statement.executeQuery())).containsExactly("5");
      db.run("ALTER TABLE b DROP COLUMN val; ALTER TABLE b ADD COLUMN val INT");
      assertThat(Results.rows(statement.executeQuery())).containsExactly("0");
    }
  }

  @Test
  void aRepeatedStatementSeesAVariableChangeItsType() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl());
        PreparedStatement statement =
            db.connection().prepareStatement("SELECT COUNT(val)" + MATCH + "WITHIN @gap")) {
      assertThatThrownBy(statement::executeQuery).hasMessageContaining("@gap was never set");
      db.run("SET @gap = NULL");
      assertThat(Results.rows(statement.executeQuery())).containsExactly("7");
      db.run("SET @gap = 0.5");
      assertThat(Results.rows(statement.executeQuery())).containsExactly("4");
      db.run("SET @gap = INTERVAL '1' DAY");
      assertThatThrownBy(statement::executeQuery).hasMessageContaining("must be a number");
    }
  }

  @Test
  void aRepeatedStatementIsNotPlannedAgain() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      EmbeddedH2 database = (EmbeddedH2) ((MatchConnection) db.connection()).database();
      ParsedStatement text =
          ParsedStatement.find("SELECT val" + MATCH, database.dialect()).orElseThrow();
      EmbeddedH2.Plan first = database.take(text, List.of(), new Cancellation(0));
      database.giveBack(text, first);
      db.run("INSERT INTO a VALUES (1, 1)");
      assertThat(db.rows(text.sql())).hasSize(9);
      assertThat(database.take(text, List.of(), new Cancellation(0))).isSameAs(first);
    }
  }

  @Test
  void labelsShowNoInternalName() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      assertThat(db.labels("SELECT *" + MATCH + "WITH AUDIT"))
          .containsExactly(
              "ID",
              "TIME",
              "TIME_MASTER",
              "VAL",
              "MATCH_STATUS",
              "MATCH_DISTANCE",
              "MATCH_DUPLICATES");
      db.run(
          "CREATE TABLE c AS SELECT time + 1 n, b.time, MAX(b.time), (SELECT MIN(val)"
              + MATCH
              + ")"
              + MATCH
              + "GROUP BY n, b.time");
      assertThat(db.labels("SELECT * FROM c"))
          .containsExactly("N", "TIME", "MAX(b.time)", "(SELECT MIN(val)" + MATCH + ")");
    }
  }

  @Test
  void commitsNothingAndLeavesNothing() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      db.connection().setAutoCommit(false);
      db.run("UPDATE b SET val = LOWER(val)");
      assertThat(joined(db.rows("SELECT val" + MATCH)))
          .isEqualTo(SEED_BACK.toLowerCase(Locale.ROOT));
      assertThatThrownBy(() -> db.rows("SELECT val" + MATCH + "KEEP UNIQUE"))
          .hasMessageContaining("UNIQUE");
      assertThat(
              db.rows(
                  "SELECT table_name FROM information_schema.tables WHERE table_schema = 'PUBLIC'"))
          .containsExactlyInAnyOrder("A", "B");
      db.connection().rollback();
      assertThat(joined(db.rows("SELECT val" + MATCH))).isEqualTo(SEED_BACK);
      assertThat(MemoryBudget.shared().reserved()).isZero();
    }
  }

  @Test
  void runsOnAReadOnlyDatabaseForAUserWhoMayOnlySelect(@TempDir Path folder) throws SQLException {
    String url = "jdbc:rollingmatch:h2:" + folder.resolve("db");
    try (Db db = Db.withTables(url)) {
      db.run(
          "CREATE USER reader PASSWORD ''; GRANT SELECT ON a, b TO reader; CREATE TABLE hidden AS"
              + " TABLE b");
    }
    try (Db db = Db.open(url + ";ACCESS_MODE_DATA=r;USER=reader;PASSWORD=")) {
      assertThat(joined(db.rows("SELECT val" + MATCH))).isEqualTo(SEED_BACK);
      TinyBudget.run(() -> assertThat(joined(db.rows("SELECT val" + MATCH))).isEqualTo(SEED_BACK));
      assertThatThrownBy(() -> db.rows("SELECT 1 FROM a ROLLING MATCH hidden USING (id) ROLL time"))
          .hasMessageContaining("Not enough rights");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT a.version, b.version FROM a ROLLING MATCH b USING (id) ROLL t |
          SELECT a.version, b.version FROM a ROLLING MATCH b USING (id) ROLL t | ;LAZY_QUERY_EXECUTION=TRUE
          SELECT l.version, m.version FROM deep_a l ROLLING MATCH deep_b m USING (id) ROLL t |
          SELECT a.version, c.version FROM a ROLLING MATCH b USING (id) ROLL t ROLLING MATCH deep_b c USING (id) ROLL t |
          """)
  void readsBothInputsAtOneMoment(String query, String settings) throws SQLException {
    String url = Db.newUrl();
    try (Db db = Db.open(url + Objects.toString(settings, ""));
        Connection writer = DriverManager.getConnection(url)) {
      ConcurrentUpdates.check(db.connection(), writer, query, 500);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", ";LAZY_QUERY_EXECUTION=TRUE"})
  void anInputMayReadOneViewTwice(String settings) throws SQLException {
    try (Db db = Db.open(Db.newUrl() + settings)) {
      db.run("CREATE TABLE n AS SELECT x AS t FROM SYSTEM_RANGE(1, 4)");
      db.run("CREATE VIEW v AS SELECT t FROM n");
      String twice = "(SELECT t FROM v WHERE t + 0 IN (SELECT t FROM v) GROUP BY t)";
      assertThat(
              db.rows(
                  "SELECT a.t, b.t FROM "
                      + twice
                      + " a ROLLING MATCH "
                      + twice
                      + " b ROLL t STRICTLY BACK"))
          .containsExactly("1 null", "2 1", "3 2", "4 3");
    }
  }

  @Test
  void readsOnlyWhatTheStatementNeeds() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      db.run("CREATE ALIAS TICK FOR '" + EmbeddedClauseTest.class.getName() + ".tick'");
      String counted =
          "SELECT val FROM a ROLLING MATCH b ON a.id = b.id ROLL time KEEP FIRST BY (TICK(b.id)) ";
      ROWS_READ.set(0);
      db.labels(counted);
      db.rows("EXPLAIN " + counted);
      db.rows(counted + "LIMIT 0");
      db.rows(counted + "WHERE 1 = 0");
      db.rows("SELECT * FROM (" + counted + ") t WHERE 1 <> 1");
      assertThat(ROWS_READ).hasValue(0);
      assertThat(joined(db.rows(counted + "WHERE a.id = ?", 2))).isEqualTo("E F G G");
      assertThat(ROWS_READ).hasValue(4);
      db.rows(
          "SELECT (SELECT COUNT(*) FROM ("
              + counted
              + ") t WHERE t.val < CHAR(x)) FROM SYSTEM_RANGE(65, 90)");
      assertThat(ROWS_READ).hasValue(4 + 8);
    }
  }

  @Test
  void aFailedSpillLeavesTheConnectionWhole(@TempDir Path folder) throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      db.connection().setAutoCommit(false);
      db.run("DELETE FROM a WHERE id = 2");
      System.setProperty(SpillFile.PROPERTY, folder.resolve("missing").toString());
      TinyBudget.run(
          () ->
              assertThatThrownBy(() -> db.run("INSERT INTO a SELECT id, b.time" + MATCH))
                  .hasMessageContaining("missing")
                  .hasFieldOrPropertyWithValue("SQLState", "58030"));
      assertThat(joined(db.rows("SELECT val" + MATCH))).isEqualTo("null A B D");
    } finally {
      System.clearProperty(SpillFile.PROPERTY);
    }
  }

  /** The master's further rows have a key that no left row has, so they change only the cost. */
  @Test
  void indexProbesAgreeWithTheNestedLoop() throws SQLException {
    Set<Feature> features =
        Feature.allBut(
            Feature.THROUGH,
            Feature.MASTER_TERMS,
            Feature.TWO_SIDED_TERMS,
            Feature.WINDOWS,
            Feature.LARGE_TABLES);
    int probed = 0;
    try (Db db = Db.open(Db.newUrl())) {
      for (int seed = 0; seed < 300; seed++) {
        Scenario scenario = Scenario.random(seed, features);
        JdbcCheck.load(db.connection(), Dialect.H2, scenario);
        db.run("INSERT INTO mst (mid) SELECT -x FROM SYSTEM_RANGE(1, 1500)");
        String keys = List.of("", "k1, ", "k2 DESC, k1, ").get(scenario.keys().size());
        db.run("CREATE INDEX ON mst (" + keys + (seed % 2 == 0 ? "t)" : "t DESC)"));
        ScenarioSql.Query query = new ScenarioSql(scenario, Dialect.H2).clause();
        String plan = db.rows("EXPLAIN " + query.sql(), query.parameters().toArray()).get(0);
        assertThat(plan).startsWith("MergeScanMatch");
        probed += plan.contains("IndexProbes") ? 1 : 0;
        JdbcCheck.clause(db.connection(), scenario, query);
      }
    }
    assertThat(probed).isBetween(100, 299);
  }

  @Test
  void aNullAmongManyKeysMatchesOnlyWhenAsked() throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      db.run(
          "CREATE TABLE n AS SELECT NULLIF(x, 69999) * 1000003 AS k, x FROM SYSTEM_RANGE(1,"
              + " 70000)");
      String sql =
          "SELECT COUNT(*) FROM n a ROLLING MATCH n b USING (k) NULLS %s ROLL x WHERE a.x = b.x";
      assertThat(db.rows(sql.formatted("DISTINCT"))).containsExactly("69999");
      assertThat(db.rows(sql.formatted("NOT DISTINCT"))).containsExactly("70000");
    }
  }

  @Test
  void theChoiceOfPathFollowsTheRowCounts() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      db.run("CREATE INDEX ON b (id, time)");
      String explain = "EXPLAIN SELECT val" + MATCH;
      assertThat(db.rows(explain).get(0)).contains("MergeScanMatch").doesNotContain("IndexProbes");
      db.run("INSERT INTO b SELECT 3, x, 'x' FROM SYSTEM_RANGE(1, 1000)");
      assertThat(db.rows(explain).get(0)).contains("MergeScanMatch", "IndexProbes");
      assertThat(db.rows("EXPLAIN ANALYZE SELECT val" + MATCH).get(0)).contains("masterRows=[7]");
      assertThat(db.rows("EXPLAIN ANALYZE SELECT val" + MATCH + " LIMIT 0").get(0))
          .endsWith("Not run");
      assertThat(joined(db.rows("SELECT val" + MATCH))).isEqualTo(SEED_BACK);
    }
  }
}
