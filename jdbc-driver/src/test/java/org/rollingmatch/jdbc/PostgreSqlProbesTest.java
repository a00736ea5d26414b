package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.ScenarioSql;

/**
 * Index probes on PostgreSQL give the rows of a scan, and are chosen only where an index answers
 * them.
 */
@Tag("postgresql")
class PostgreSqlProbesTest {
  private static final String MATCH =
      "SELECT l.k, l.t, m.v FROM l ROLLING MATCH m USING (k) ROLL t ";
  private static final Pattern MASTER_ROWS = Pattern.compile("masterRows=\\[(\\d+)]");

  private Db db;

  @BeforeEach
  void open() throws SQLException {
    db = Db.open(Servers.newPostgreSqlUrl());
    db.run(
        "CREATE TABLE l (k int, t int); INSERT INTO l VALUES (1, 55), (2, 0), (3, 100), (99, 5),"
            + " (4, NULL), (5, 9999)");
    db.run(
        "CREATE TABLE m AS SELECT x % 20 AS k, x / 40 * 10 + 10 AS t, 'v' || x AS v, x % 3 = 0 AS"
            + " ok FROM generate_series(0, 19999) x");
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  /** The master's further rows have no roll value, so only RIGHT and FULL would give them. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void agreeWithTheNestedLoop(boolean closestOnly) throws SQLException {
    Set<Feature> features = Feature.postgresql();
    features.remove(Feature.LARGE_TABLES);
    if (closestOnly) {
      features.removeAll(
          Set.of(Feature.THROUGH, Feature.MASTER_TERMS, Feature.TWO_SIDED_TERMS, Feature.WINDOWS));
    }
    int scenarios = Integer.getInteger("scenarios", 80);
    int probed = 0;
    db.run("SET enable_sort = off");
    for (int seed = 0; seed < scenarios; seed++) {
      Scenario scenario = Scenario.random(seed, features);
      ScenarioSql.Query query = new ScenarioSql(scenario, Dialect.POSTGRESQL).clause();
      if (query.sql().matches("(?s).*\\b(RIGHT|FULL)\\b.*")) {
        continue;
      }
      JdbcCheck.load(db.connection(), Dialect.POSTGRESQL, scenario);
      db.run("INSERT INTO mst (mid) SELECT -x FROM generate_series(1, 1500) x");
      String keys = List.of("", "k1, ", "k2 DESC, k1, ").get(scenario.keys().size());
      db.run(
          "CREATE INDEX ON mst ("
              + keys
              + (seed % 3 == 0 ? "t DESC NULLS FIRST)" : "t)")
              + "; ANALYZE lft, mst");
      db.connection().setAutoCommit(seed % 2 == 0);
      String plan = db.rows("EXPLAIN " + query.sql(), query.parameters().toArray()).get(0);
      probed += plan.contains("IndexProbes") ? 1 : 0;
      JdbcCheck.clause(db.connection(), scenario, query);
      db.connection().setAutoCommit(true);
    }
    assertThat(probed).isBetween(scenarios / 4, scenarios - 1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "BACK",
        "FORWARD",
        "NEAREST WITHIN 3",
        "STRICTLY BACK",
        "STRICTLY BACK ENDS FIRST",
        "STRICTLY FORWARD ENDS LAST WITH AUDIT",
        "BACK WITHIN 2 KEEP LAST WITH AUDIT"
      })
  void readOnlyTheNeighbours(String options) throws SQLException {
    String query = "SELECT * FROM l ROLLING MATCH m USING (k) ROLL t " + options;
    List<String> scanned = db.rows(query);
    index("m (k, t)");
    assertThat(db.rows(query)).isEqualTo(scanned);
    assertThat(masterRowsRead(query)).isLessThan(40);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "m (t, k)|USING (k) ROLL t|false",
        "m (t)|USING (k) ROLL t|false",
        "m (k)|USING (k) ROLL t|false",
        "m (k, ok, t)|USING (k) ROLL t|false",
        "m (k, t DESC, v)|USING (k) ROLL t|true",
        "m (t)|ROLL t|true",
        "m (k, t)|ON l.k = m.k AND m.ok ROLL t|false",
        "m (k, t) WHERE ok|USING (k) ROLL t|false",
        "m (k, t) WHERE ok|ON l.k = m.k AND m.ok ROLL t|true",
        "m (k, ok, t)|ON l.k = m.k AND m.ok = TRUE ROLL t|true",
        "m ((k + 1), t)|ON l.k = m.k + 1 ROLL t|true",
        "m (k, t)|USING (k) ROLL l.t - 20 BACK TO m.t|true",
        "m (k, t)|USING (k) ROLL l.t + 0.5 BACK TO m.t|false",
        "m (k, t)|USING (k) ROLL l.t + CAST(random() * 0 AS int) BACK TO m.t|false",
        "m (k, t)|USING (k) ROLL t TAKE 2|false",
        "m (k, t)|ON l.k = m.k AND l.t <> m.t ROLL t|false"
      })
  void needAnIndexThatAnswersThemAtOnce(String index, String clause, boolean neighbours)
      throws SQLException {
    String query = "SELECT l.k, m.t, m.v FROM l ROLLING MATCH m " + clause;
    List<String> scanned = db.rows(query);
    index(index);
    assertThat(db.rows(query)).isEqualTo(scanned);
    assertThat(masterRowsRead(query) < 400).isEqualTo(neighbours);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ROLLING MATCH m USING (k) ROLL t WITHIN 20 MEASURES (COUNT(*) AS n, MAX(v) AS v)|2000",
        "ROLLING MATCH m USING (k) ROLL t NEAREST TAKE 3 WITH AUDIT|2000",
        "ROLLING MATCH m USING (k) ROLL l.t BACK TO m.t THROUGH m.t + 3|2000",
        "ROLLING MATCH m ON l.k = m.k AND m.ok ROLL t|667",
        "RIGHT ROLLING MATCH m USING (k) ROLL t|20000"
      })
  void readOnlyTheLeftsKeysForOtherMatches(String match, int masterRows) throws SQLException {
    String query =
        "SELECT * FROM (SELECT * FROM l WHERE k IN (1, 3) UNION ALL VALUES (3, 70)) l " + match;
    List<String> scanned = db.rows(query);
    index("m (k)");
    assertThat(db.rows(query)).isEqualTo(scanned);
    assertThat(masterRowsRead(query)).isEqualTo(masterRows);
  }

  @Test
  void giveWayToAScanIfTheLeftWasUnderestimated() throws SQLException {
    db.run(
        "CREATE FUNCTION many() RETURNS SETOF l ROWS 1 LANGUAGE plpgsql AS $$ BEGIN RETURN QUERY"
            + " SELECT x % 20, x FROM generate_series(1, 5000) x; END $$");
    String query = MATCH.replace("FROM l", "FROM many() l");
    List<String> scanned = db.rows(query);
    index("m (k, t)");
    assertThat(db.rows("EXPLAIN " + query).get(0)).contains("IndexProbes");
    assertThat(db.rows(query)).isEqualTo(scanned);
    assertThat(masterRowsRead(query)).isEqualTo(20_000);
  }

  @Test
  void findANullKeyThatMayMatch() throws SQLException {
    String query = MATCH.replace("(k)", "(k) NULLS NOT DISTINCT");
    db.run("INSERT INTO m VALUES (NULL, 1, 'no key')");
    index("m (k, t)");
    assertThat(masterRowsRead(query)).isLessThan(40);
    db.run("INSERT INTO l VALUES (NULL, 2)");
    assertThat(db.rows(query + "WHERE l.k IS NULL")).singleElement().asString().endsWith("no key");
  }

  @Test
  void computeAVolatileLeftOnce() throws SQLException {
    db.run("CREATE SEQUENCE s INCREMENT 100 START 100");
    index("m (k, t)");
    String query =
        "SELECT l.t, m.t FROM (SELECT k, CAST(nextval('s') AS int) AS t FROM l WHERE k < 4) l"
            + " ROLLING MATCH m USING (k) ROLL t";
    assertThat(db.rows("EXPLAIN " + query).get(0)).contains("IndexProbes");
    assertThat(db.rows(query)).isEqualTo(db.rows("VALUES (100, 100), (200, 200), (300, 300)"));
  }

  @Test
  void computeAVolatileTermOfTheMasterOnce() throws SQLException {
    db.run("CREATE SEQUENCE s");
    index("m (k, ok, t)");
    String query =
        "SELECT m.v FROM l ROLLING MATCH m ON l.k = m.k AND m.ok = (SELECT nextval('s') = 1) ROLL t"
            + " WHERE l.t = 55";
    assertThat(db.rows(query)).containsExactly("v141");
    assertThat(db.rows("SELECT last_value FROM s")).containsExactly("1");
  }

  @Test
  void areWrittenAlikeInALocaleWithOtherDigits() throws SQLException {
    index("m (k, t)");
    Locale before = Locale.getDefault(Locale.Category.FORMAT);
    Locale.setDefault(Locale.Category.FORMAT, Locale.forLanguageTag("ar-EG"));
    try {
      assertThat(masterRowsRead(MATCH)).isLessThan(40);
    } finally {
      Locale.setDefault(Locale.Category.FORMAT, before);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void serveAChainAndPartitions(boolean autoCommit) throws SQLException {
    db.run(
        "CREATE TABLE p (LIKE m) PARTITION BY RANGE (t); CREATE TABLE p1 PARTITION OF p FOR VALUES"
            + " FROM (0) TO (60); CREATE TABLE p2 PARTITION OF p DEFAULT; INSERT INTO p SELECT *"
            + " FROM m");
    String query =
        "WITH few AS (SELECT * FROM l) SELECT l.k, p.v, m.v, n.v FROM few l ROLLING MATCH p USING"
            + " (k) ROLL t NEAREST ROLLING MATCH m ON m.k = l.k ROLL l.t FORWARD TO m.t ROLLING"
            + " MATCH m n ON n.k = l.k ROLL p.t STRICTLY BACK TO n.t";
    List<String> scanned = db.rows(query);
    index("m (k, t)");
    index("p (k, t)");
    db.connection().setAutoCommit(autoCommit);
    assertThat(db.rows(query)).isEqualTo(scanned);
    assertThat(masterRowsRead(query)).isLessThan(40);
  }

  private void index(String definition) throws SQLException {
    db.run("CREATE INDEX ON " + definition + "; ANALYZE");
  }

  /** By the first match. */
  private int masterRowsRead(String query) throws SQLException {
    String plan = db.rows("EXPLAIN ANALYZE " + query).get(0);
    return Integer.parseInt(MASTER_ROWS.matcher(plan).results().findFirst().orElseThrow().group(1));
  }
}
