package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clause among the rest of Calcite's SQL. */
class LanguageTest {
  private static final String AB = "a ROLLING MATCH b USING (id) ROLL time";
  private static Database database;

  @BeforeAll
  static void open() throws SQLException {
    database = Database.seed();
    database.run(
        "CREATE TABLE c (id INT, name VARCHAR(9))",
        "INSERT INTO c VALUES (1, 'one'), (3, 'three')",
        "CREATE TABLE words (rolling INT, roll INT, back INT, value INT, day INT)",
        "INSERT INTO words VALUES (1, 5, 7, 8, 9)");
  }

  @AfterAll
  static void close() throws SQLException {
    database.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT * FROM AB WHERE id = 1 AND time < 3 ORDER BY time | 1,-1,-,- 1,2,1,A
          SELECT id, COUNT(val) FROM AB GROUP BY id HAVING id > 0 ORDER BY id | 1,3 2,4
          SELECT b.time AS time FROM AB WHERE id = 1 ORDER BY time DESC | - 10 4 1
          SELECT b.time AS time, COUNT(*) FROM AB WHERE id = 2 GROUP BY time ORDER BY 1 | 2,1 5,1 10,2
          SELECT SUM(time) OVER (PARTITION BY id ORDER BY time) FROM AB WHERE id = 1 | -1 1 6 16
          SELECT DISTINCT * FROM AB WHERE time = 16 | 2,16,10,G
          SELECT name, val FROM AB JOIN c ON c.id = a.id AND time = 5 | one,B
          SELECT * FROM AB JOIN c USING (id) WHERE time = 5 | 1,5,4,B,one
          SELECT name, val FROM AB WITH AUDIT JOIN c ON c.id + 1 = a.id + 1 AND b.match_distance = 0 | one,D
          SELECT * FROM c JOIN a USING (id) ROLLING MATCH b USING (id) ROLL time WHERE time = 5 | 1,one,5,4,B
          SELECT name, val FROM c JOIN (AB) ON c.id = a.id WHERE a.time = 5 | one,B
          SELECT name, val FROM c, (AB) WHERE c.id = a.id AND a.time = 5 | one,B
          SELECT name FROM a ROLLING MATCH (b JOIN c ON b.id = c.id) ON a.id = b.id ROLL time WHERE time = 5 ORDER BY 1 | one -
          SELECT b.val, f.val FROM AB ROLLING MATCH b f USING (id) ROLL time FORWARD WHERE id = 1 AND time = 5 | B,C
          SELECT n.val FROM AB ROLLING MATCH b n USING (id) ROLL b.time STRICTLY TO time WHERE id = 1 AND a.time = 5 | A
          SELECT val, rolling, value FROM words ROLLING MATCH b ON rolling = id ROLL roll BACK TO time WITHIN day | B,1,8
          SELECT roll.val FROM a rolling ROLLING MATCH b roll USING (id) ROLL time WHERE rolling.time = 16 | G
          SELECT val FROM a ROLLING MATCH (SELECT * FROM b roll) b ROLL ABS(a.time) TO ABS(time) WITHIN 0 WHERE a.time < 0 | A
          SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND b.id IN (SELECT id FROM c) ROLL time WHERE time = 2 ORDER BY a.id | A -
          SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND a.id IN (SELECT id FROM c) ROLL time WHERE time = 2 ORDER BY a.id | A -
          SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND val NOT IN ('B', 'G') ROLL time WHERE time = 5 ORDER BY a.id | A F
          SELECT val FROM AB WITHIN (SELECT MIN(id) - 1 FROM c) WHERE time = 5 ORDER BY id | - F
          SELECT name, (SELECT MAX(val) FROM a INNER ROLLING MATCH b ON a.id = b.id AND b.id = c.id ROLL time) FROM c ORDER BY 1 | one,D three,-
          SELECT name, (SELECT COUNT(*) FROM a INNER ROLLING MATCH b ON a.id = b.id AND a.time - b.time = c.id ROLL time) FROM c ORDER BY 1 | one,2 three,1
          SELECT name FROM c WHERE EXISTS (SELECT 1 FROM AB WHERE a.id = c.id AND val = 'D') | one
          SELECT val FROM AB WHERE time = 5 AND EXISTS (SELECT 1 FROM c WHERE c.id = b.id) | B
          SELECT val FROM AB WITH AUDIT WHERE time = 5 AND EXISTS (SELECT 1 FROM c WHERE c.id = -b.match_distance) | B
          WITH m AS (SELECT * FROM AB) SELECT x.val, y.time_master FROM m x, m y WHERE x.time = 16 AND y.time = 16 | G,10
          SELECT COUNT(*) FROM AB | 8
          SELECT match_status FROM a ROLLING MATCH (VALUES (3)) AS v (time) ROLL time WITH AUDIT WHERE id = 1 AND time < 6 | NO_CANDIDATE NO_CANDIDATE MATCHED
          SELECT val FROM a ROLLING MATCH (SELECT id, time, val FROM b ORDER BY LOWER(val) DESC) m USING (id) ROLL time WITH AUDIT WHERE time = 16 | H
          SELECT val FROM a ROLLING MATCH (SELECT * FROM (SELECT * FROM b ORDER BY val DESC) WHERE id > 0) m USING (id) ROLL time KEEP LAST WHERE time = 16 | G
          SELECT val FROM a ROLLING MATCH (SELECT * FROM b ORDER BY val DESC LIMIT 3) m USING (id) ROLL time WHERE id = 2 | - F H H
          SELECT val FROM a ASOF JOIN b MATCH_CONDITION (a.time > b.time + 0.5) USING (id) WHERE a.time = 5 ORDER BY id | B E
          SELECT * FROM a ASOF JOIN b USING (id, time) WHERE time = 16 | 2,16,G
          SELECT CAST(time AS BIGINT) FROM AB WHERE val = 'A' AND DATE '2030-01-01' < TIMESTAMP '2030-01-02 00:00:00' | 2
          """)
  void gives(String sql, String rows) throws SQLException {
    assertThat(database.rows(sql.replaceAll("\\bAB\\b", AB))).isEqualTo(rows);
  }

  @Test
  void aStarGivesEveryNameOnce() throws SQLException {
    assertThat(
            database.labels(
                "SELECT * FROM "
                    + AB
                    + " WITH AUDIT ROLLING MATCH b f USING (id) ROLL time FORWARD WITH AUDIT"))
        .isEqualTo(
            "ID,TIME,TIME_MASTER,VAL,MATCH_STATUS,MATCH_DISTANCE,MATCH_DUPLICATES,TIME_MASTER2,"
                + "VAL_MASTER,MATCH_STATUS_MASTER,MATCH_DISTANCE_MASTER,MATCH_DUPLICATES_MASTER");
    assertThat(database.labels("SELECT b.* FROM " + AB + " WITH AUDIT"))
        .isEqualTo("ID,TIME,VAL,MATCH_STATUS,MATCH_DISTANCE,MATCH_DUPLICATES");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          USING (id) ROLL time WITHIN -1              | 22023 | negative.*line 1, column 61
          USING (id) ROLL time WITHIN 1 - 2           | 22023 | negative
          USING (id) ROLL time WITHIN b.time          | 42000 | B.TIME reads a master column
          USING (id) ROLL time WITHIN 1 FORWARD       | 42000 | never looks forward
          USING (id) ROLL time WITHIN INTERVAL '1' DAY | 42804 | must be a number
          USING (id) ROLL time PREFER BACK            | 42000 | NEAREST
          USING (val) ROLL time                       | 42703 | left input has no column VAL
          USING (id) ROLL a.time                      | 42601 | must be a bare column name
          USING (id) ROLL time TO val                 | 42804 | Cannot roll on VAL.*column 57
          USING (id) ROLL time TO a.time              | 42000 | reads a left column
          USING (id) ROLL MAX(a.time) TO time         | 42000 | Aggregate expression is illegal
          USING (id) ROLL time TO nosuch              | 42000 | NOSUCH
          USING (id) ROLL time KEEP UNIQUE            | 21000 | ID = 2 and TIME = 10
          USING (id)                                  | 42601 | ROLL
          ROLL time WITHIN 3.00000000000000000000     | HY000 | overflow
          ROLL time KEEP FIRST BY (1 / (id - 1))      | 22012 | Division by zero
          ON EXISTS (SELECT 1 FROM c WHERE c.id = b.id) ROLL time | 0A000 | outside itself
          ON a.id + b.id IN (SELECT id FROM c) ROLL time | 0A000 | cannot hold a subquery
          """)
  void refuses(String clause, String state, String message) {
    assertThatThrownBy(() -> database.rows("SELECT * FROM a ROLLING MATCH b " + clause))
        .hasMessageFindingMatch(message)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(state));
  }

  @Test
  void parametersKeepTheirPlacesAndTheirValues() throws SQLException {
    String sql =
        "SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND val <> ? ROLL time NEAREST"
            + " WITHIN ? FORWARD AND ? BACK WHERE a.id = ? ORDER BY a.time";
    assertThat(database.rows(sql, "D", 2, new BigDecimal("0.99999999999999999999"), 1))
        .isEqualTo("A B C -");
    assertThatThrownBy(() -> database.rows(sql, "D", -2, 1, 1)).hasMessageContaining("negative");
  }

  @Test
  void aParameterLimitsATimeAsText() throws SQLException {
    String sql =
        "SELECT m.t FROM (VALUES TIME '10:00:00') l (t) ROLLING MATCH (VALUES TIME '09:58:00') m"
            + " (t) ROLL t WITHIN ?";
    assertThat(database.rows(sql, "2 minutes")).isEqualTo("09:58:00");
    assertThat(database.rows(sql, "119 seconds")).isEqualTo("-");
    assertThatThrownBy(() -> database.rows(sql, 3)).hasMessageContaining("INTERVAL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          CAST('a' AS CHAR(3))        | CAST('a' AS CHAR(5))
          CAST('a' AS CHAR(3))        | CAST('a' AS VARCHAR(5))
          CAST('a ' AS VARCHAR(3))    | CAST('a' AS VARCHAR(5))
          CAST(1 AS TINYINT)          | CAST(1 AS BIGINT)
          1.0                         | 1.000
          1                           | 1.5
          1                           | 1e0
          1                           | '1'
          DATE '2030-01-01'           | TIMESTAMP '2030-01-01 00:00:00'
          DATE '2030-01-01'           | TIMESTAMP '2030-01-01 00:00:01'
          x'0a'                       | x'0a'
          TRUE                        | TRUE
          """)
  void keysAreEqualWhenCalciteSaysSo(String left, String master) throws SQLException {
    String inputs =
        "FROM (VALUES (%s, 1), (NULL, 1)) l (k, t) %%s (VALUES (%s, 1), (NULL, 1)) m (k, t) %%s"
            .formatted(left, master);
    assertThat(
            database.rows(
                "SELECT COUNT(*) " + inputs.formatted("INNER ROLLING MATCH", "USING (k) ROLL t")))
        .isEqualTo(database.rows("SELECT COUNT(*) " + inputs.formatted("JOIN", "ON l.k = m.k")));
  }

  @Test
  void aLiteralFinerThanCalcitesTimesIsRefused() throws SQLException {
    String sql =
        "WITH m (t) AS (VALUES TIME '10:00:00.%s') SELECT COUNT(m.t) FROM"
            + " (VALUES TIME '10:00:00.000') l (t) ROLLING MATCH m ROLL t";
    assertThat(database.rows(sql.formatted("001000"))).isEqualTo("0");
    assertThatThrownBy(() -> database.rows(sql.formatted("000900")))
        .hasMessageContainingAll("milliseconds", "jdbc:rollingmatch:h2:", "column 23");
  }

  @Test
  void zonedTimestampsRollByInstant() throws SQLException {
    String zoned = "TIMESTAMP WITH TIME ZONE '2030-01-01 %s'";
    assertThat(
            database.rows(
                ("SELECT n, match_distance FROM (VALUES %s) l (t) ROLLING MATCH"
                        + " (VALUES (%s, 'early'), (%s, 'late')) m (t, n) ROLL t WITH AUDIT")
                    .formatted(
                        zoned.formatted("12:00:00 UTC"),
                        zoned.formatted("13:00:00 GMT+02:00"),
                        zoned.formatted("11:00:00 GMT-02:00"))))
        .isEqualTo("early,-3600.000");
  }

  @Test
  void aStatementWarnsOnceForEachExecution() throws SQLException {
    try (Statement statement = database.calcite.createStatement()) {
      statement.executeQuery("SELECT val FROM " + AB);
      SQLWarning warning = statement.getWarnings();
      assertThat(warning.getMessage()).contains("2 left rows", "B has 2 rows", "KEEP FIRST");
      assertThat((Object) warning.getNextWarning()).isNull();
      statement.executeQuery("SELECT val FROM " + AB + " KEEP FIRST");
      assertThat((Object) statement.getWarnings()).isNull();
    }
  }

  @Test
  void theParseTreeWritesItselfBack() throws SqlParseException {
    SqlParser.Config config =
        SqlParser.config().withParserFactory(RollingMatchValidator.PARSER_FACTORY);
    String sql =
        "SELECT * FROM A LEFT ROLLING MATCH B USING (K) ROLL T STRICTLY NEAREST TO U WITHIN 1 BACK"
            + " AND 2 FORWARD PREFER FORWARD ENDS NONE KEEP LAST BY (X DESC NULLS FIRST, Y) WITH"
            + " AUDIT INNER ASOF JOIN C MATCH_CONDITION T >= V ON K = J";
    assertThat(SqlParser.create(sql, config).parseQuery().toString().replace("`", ""))
        .isEqualToNormalizingWhitespace(sql);
  }
}
