package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** NULL keys, rows, names and subqueries in the statement around a match. */
class StatementTest {
  private static final String MATCH = "a ROLLING MATCH b USING (k) ROLL t";
  private static final String AUDITED = "a ROLLING MATCH s USING (k) ROLL t WITH AUDIT";

  private final Database database;

  StatementTest() throws SQLException {
    database =
        new Database(
            "CREATE TABLE a (n INT, k INT, x INT, t INT)",
            "INSERT INTO a VALUES (1, 1, NULL, 5), (2, 2, 2, 5), (3, NULL, NULL, 5)",
            "CREATE TABLE b (k INT, x INT, t INT, v INT)",
            "INSERT INTO b VALUES (1, NULL, 1, 10), (2, 2, 1, 20), (NULL, NULL, 1, 30)",
            "CREATE TABLE c (ck INT)",
            "INSERT INTO c VALUES 2, 2, 4",
            "CREATE TABLE s AS SELECT k, t, 'own' AS match_status FROM b");
  }

  @AfterEach
  void close() throws SQLException {
    database.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          (a.k, a.x) = (b.k, b.x)                    | - 20 -
          (b.k, (a.x, 1)) = (a.k, (b.x, 1))          | - 20 -
          (a.k, a.x) = (b.k, b.x) OR a.n = 9         | - 20 -
          (a.k, a.x) IS NOT DISTINCT FROM (b.k, b.x) | 10 20 30
          (a.k, a.x) IS DISTINCT FROM (b.k, b.x)     | 20 10 10
          (a.k, a.x) <> (b.k, b.x)                   | 20 10 -
          (a.k, a.x) >= (b.k, b.x)                   | - 10 -
          (a.k, a.x) < (b.k, 2.5)                    | 20 20 -
          """)
  void rowsAreComparedFieldByField(String condition, String expected) throws SQLException {
    assertThat(database.rows("SELECT v FROM a ROLLING MATCH b ON " + condition + " ROLL t"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT n FROM %s WHERE (a.k, a.x) >= (b.k, b.x)                           | 2
          SELECT n FROM %s WHERE EXISTS (SELECT 1 FROM c WHERE ck = k)              | 2
          SELECT n FROM %s WHERE EXISTS (SELECT 1 FROM b WHERE k = 2)               | 1 2 3
          SELECT (SELECT COUNT(*) FROM c WHERE ck < t) FROM %s                      | 3 3 3
          SELECT z FROM %s, LATERAL (SELECT COUNT(*) z FROM c WHERE ck = a.k) l     | 0 2 0
          SELECT ck, v FROM c, LATERAL (SELECT * FROM a WHERE k = ck) %s            | 2,20 2,20
          """)
  void theStatementIsThatOfAJoin(String sql, String expected) throws SQLException {
    assertThat(database.rows(sql.formatted(MATCH)).split(" "))
        .containsExactlyInAnyOrder(expected.split(" "));
  }

  @Test
  void aStatementCarriesBothWarningsOnce() throws SQLException {
    database.run("INSERT INTO b VALUES (2, 2, 1, 21)");
    try (Statement statement = database.calcite.createStatement()) {
      String sql = "SELECT b.v, d.t FROM " + MATCH + " ASOF LEFT JOIN s d USING (k, t)";
      assertThat(Database.rows(statement.executeQuery(sql))).isEqualTo("10,1 20,1 -,-");
      SQLWarning first = statement.getWarnings();
      assertThat(first.getMessage()).contains("duplicate");
      assertThat(first.getNextWarning().getMessage()).contains("key K", "NULLS NOT DISTINCT");
      assertThat((Object) first.getNextWarning().getNextWarning()).isNull();
    }
  }

  @Test
  void anAsofJoinSaysWhatNullKeysMean() throws SQLException {
    assertThat(database.rows("SELECT v FROM a ASOF JOIN b USING (k, t) NULLS NOT DISTINCT"))
        .isEqualTo("10 20 30");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROLLING MATCH b USING (k, t) ROLL t",
        "ROLLING MATCH b ON b.t IS NOT DISTINCT FROM a.t ROLL a.t TO b.t",
        "ROLLING MATCH b ON (a.k, a.t) = (b.k, b.t) ROLL t",
        "ROLLING MATCH (SELECT CAST(t AS DOUBLE) t FROM b) b USING (t) ROLL t",
        "ASOF JOIN b ON a.t = b.t AND a.t >= b.t"
      })
  void rollValuesCannotBeAKey(String match) {
    assertThatThrownBy(() -> database.rows("SELECT n FROM a " + match))
        .hasMessageContaining("T is both a key and the roll value");
  }

  @Test
  void withoutToAColumnInParenthesesIsNotBare() throws SQLException {
    String sql = "SELECT v FROM a ROLLING MATCH b USING (k) ROLL (t)";
    assertThatThrownBy(() -> database.rows(sql))
        .hasMessageStartingWith("ROLL (T) must be a bare column name");
    assertThat(database.rows(sql + " TO (t)")).isEqualTo("10 20 -");
  }

  @Test
  void aStarGivesTheMastersOwnStatusAndTheAudits() throws SQLException {
    assertThat(database.labels("SELECT * FROM " + AUDITED))
        .endsWith("MATCH_STATUS,MATCH_STATUS_MASTER,MATCH_DISTANCE,MATCH_DUPLICATES");
    assertThat(database.labels("SELECT * FROM s " + AUDITED))
        .contains("MATCH_STATUS_MASTER,MATCH_STATUS_MASTER2,");
    assertThat(database.labels("SELECT s.* FROM " + AUDITED))
        .isEqualTo("K,T,MATCH_STATUS,MATCH_STATUS,MATCH_DISTANCE,MATCH_DUPLICATES");
    assertThat(
            database.rows(
                "SELECT s.* FROM a INNER ROLLING MATCH s ON a.k = s.k AND match_status = 'own'"
                    + " ROLL t WITH AUDIT"))
        .isEqualTo("1,1,own,MATCHED,-4,0 2,1,own,MATCHED,-4,0");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT match_status FROM %s",
        "SELECT n FROM %s WHERE s.match_status = 'MATCHED'",
        "SELECT n FROM %s ORDER BY s.match_status",
        "SELECT n FROM %s JOIN c ON s.match_status = 'MATCHED'",
        "SELECT n FROM %s WHERE EXISTS (SELECT 1 FROM c WHERE match_status = 'MATCHED')"
      })
  void namingTheMastersOwnStatusIsAmbiguous(String sql) {
    assertThatThrownBy(() -> database.rows(sql.formatted(AUDITED)))
        .hasMessageContainingAll("WITH AUDIT adds MATCH_STATUS", "Rename")
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("42702"));
  }
}
