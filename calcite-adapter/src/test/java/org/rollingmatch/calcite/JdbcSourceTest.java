package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where Calcite's JDBC adapter would change a value, a match is right or refuses. */
class JdbcSourceTest {
  private static final String DIRECT_URL = "jdbc:rollingmatch:h2:";
  private static final String MATCH = "SELECT m.v FROM l ROLLING MATCH m USING (k) ROLL t";

  private static Database tables(String columns, String left, String master) throws SQLException {
    return new Database(
        "CREATE TABLE l (" + columns + ")",
        "CREATE TABLE m (" + columns + ", v VARCHAR(9))",
        "INSERT INTO l VALUES " + left,
        "INSERT INTO m VALUES " + master);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        MATCH,
        "SELECT m.v FROM l ASOF JOIN m ON l.k = m.k AND l.t >= m.t",
        "SELECT m.v FROM l ROLLING MATCH m ON l.t >= m.t ROLL k",
        "SELECT m.v FROM l ROLLING MATCH m USING (t) ROLL k",
        "SELECT m.v FROM l ROLLING MATCH m ROLL k KEEP LAST BY (t)",
        "SELECT m.v FROM (VALUES 1) l (k) ROLLING MATCH (SELECT * FROM m ORDER BY t) m ROLL k",
        "SELECT z.n FROM l ROLLING MATCH m ROLL k ROLLING MATCH"
            + " (VALUES (TIMESTAMP '2030-01-01 00:00:00', 1)) z (t, n) ROLL m.t TO z.t",
        "SELECT m.v FROM (SELECT k, MAX(t) OVER () AS t FROM l) l ROLLING MATCH"
            + " (VALUES (TIMESTAMP '2030-01-01 00:00:00', 1)) m (t, v) ROLL t"
      })
  void aTradeNeverGetsTheLaterQuote(String sql) throws SQLException {
    try (Database database =
        tables(
            "k INT, t TIMESTAMP(6)",
            "(1, '2030-01-01 10:00:00.000600')",
            "(1, '2030-01-01 10:00:00.000900', 'later'), (1, '2030-01-01 10:00:00.000500',"
                + " 'earlier')")) {
      assertThatThrownBy(() -> database.rows(sql))
          .isInstanceOf(SQLException.class)
          .hasMessageContainingAll("10:00:00.000", "milliseconds", DIRECT_URL);
    }
  }

  private static Database withMicroseconds() throws SQLException {
    return tables(
        "k INT, t INT, seen TIMESTAMP(6), history TIMESTAMP(6) ARRAY",
        "(1, 2, '2030-01-01 10:00:00.000001', ARRAY[TIMESTAMP '2030-01-01 10:00:00.000001'])",
        "(1, 1, '2030-01-01 10:00:00.000001', NULL, 'x')");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT l.seen FROM l ROLLING MATCH m ROLL t",
        "SELECT m.seen FROM l ROLLING MATCH m ROLL t",
        "SELECT l.history FROM l ROLLING MATCH m ROLL t",
        "SELECT z.seen FROM l ROLLING MATCH m ROLL t JOIN l z ON z.k = m.k"
      })
  void microsecondsThatTheClauseDoesNotReadAreNotCutEither(String sql) throws SQLException {
    try (Database database = withMicroseconds()) {
      assertThatThrownBy(() -> database.rows(sql))
          .hasMessageContainingAll("10:00:00.000001", "milliseconds", DIRECT_URL);
    }
  }

  @Test
  void microsecondsThatStayInTheSourceAreNoReasonToRefuse() throws SQLException {
    try (Database database = withMicroseconds()) {
      assertThat(
              database.rows(
                  "SELECT v FROM l ROLLING MATCH m ON m.seen IS NOT NULL ROLL t"
                      + " WHERE l.seen > TIMESTAMP '2030-01-01 10:00:00'"))
          .isEqualTo("x");
      assertThat(database.rows(MATCH + " JOIN l z ON z.k = m.k WHERE z.seen IS NOT NULL"))
          .isEqualTo("x");
    }
  }

  @Test
  void aParameterIsNotCutToMilliseconds() throws SQLException {
    try (Database database = withMicroseconds()) {
      Timestamp time = Timestamp.valueOf("2030-01-01 10:00:00.0005");
      assertThatThrownBy(() -> database.rows(MATCH + " WHERE l.seen > ?", time))
          .hasMessageContainingAll("10:00:00.0005", DIRECT_URL);
    }
  }

  @Test
  void datesAndTimesReachASourceAsParameters() throws SQLException {
    try (Database database =
        tables(
            "k DATE, t TIMESTAMP, c TIME",
            "('2030-01-01', '2030-01-01 10:00:00', '10:00:00')",
            "('2030-01-01', '2030-01-01 09:00:00', NULL, 'x')")) {
      String sql = MATCH + " WHERE k = ? AND t = ? AND l.c = ?";
      Date day = Date.valueOf("2030-01-01");
      Timestamp time = Timestamp.valueOf("2030-01-01 10:00:00");
      assertThat(database.rows(sql, day, time, Time.valueOf("10:00:00"))).isEqualTo("x");
      assertThat(database.rows(sql, day, time, Time.valueOf("10:00:01"))).isEmpty();
    }
  }

  @Test
  void aTableBesideAMatchIsReadAsItsInputsAre() throws SQLException {
    try (Database database =
        tables("k INT, t TIMESTAMP", "(1, '1582-10-10 00:00:00')", "(1, '1500-01-01', 'x')")) {
      assertThat(database.rows(MATCH + " JOIN l z ON z.t = l.t")).isEqualTo("x");
    }
  }

  @Test
  void noConditionChangesWhoWinsInAViewOfTheSource() throws SQLException {
    try (Database database = Database.seed()) {
      database.run(
          "ALTER TABLE b ADD note INT",
          "CREATE INDEX ON b (id, time, val DESC)",
          "CREATE VIEW v AS SELECT * FROM b");
      String sql =
          "SELECT val, note FROM a ROLLING MATCH v ON a.id = v.id%s ROLL time WHERE time = 16%s";
      assertThat(database.rows(sql.formatted("", ""))).isEqualTo("G,-");
      assertThat(database.rows(sql.formatted("", " AND a.id = 2"))).isEqualTo("G,-");
      assertThat(database.rows(sql.formatted(" AND v.id = 2", ""))).isEqualTo("G,-");
    }
  }

  @Test
  void aTermOnAViewGuardsTheValuesThatAreComputedFromIt() throws SQLException {
    try (Database database = tables("k INT, t INT", "(2, 5)", "(0, 1, 'zero'), (2, 1, 'two')")) {
      database.run("CREATE VIEW w AS SELECT * FROM m");
      assertThat(
              database.rows("SELECT v FROM l ROLLING MATCH w ON l.k = 4 / w.k AND w.k <> 0 ROLL t"))
          .isEqualTo("two");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          l.k > 'M'                 | Zed abc
          l.k BETWEEN 'Z' AND 'b'   | Zed abc
          l.k <> 'x' AND l.k <= 'b' | Zed abc
          l.k IN ('abc', 'x')       | abc
          """)
  void theSourcesOrderOfTextLosesNoMatch(String condition, String expected) throws SQLException {
    try (Database database =
        new Database(
            "SET COLLATION ENGLISH",
            "CREATE TABLE m (k VARCHAR(5), t INT)",
            "INSERT INTO m VALUES ('Zed', 1), ('abc', 1)")) {
      assertThat(
              database.rows(
                  "SELECT m.k FROM (VALUES (CAST('Zed' AS VARCHAR(5)), 2), ('abc', 2)) l (k, t)"
                      + " ROLLING MATCH m USING (k) ROLL t WHERE "
                      + condition))
          .isEqualTo(expected);
    }
  }

  @Test
  void timesInAClockChangeAndOldDatesAreNotShifted() throws SQLException {
    try (Database database =
        tables(
            "k INT, t TIMESTAMP",
            "(1, '2024-03-10 02:30:00'), (2, '1582-10-10 00:00:00')",
            "(1, '2024-03-10 01:00:00', 'before'), (1, '2024-03-10 03:15:00', 'after'),"
                + " (2, '1582-10-04 00:00:00', 'before'), (2, '1582-10-15 00:00:00', 'after')")) {
      assertThat(database.rows(MATCH)).isEqualTo("before before");
    }
  }

  @Test
  void anIndexDoesNotChangeTheStoredOrder() throws SQLException {
    try (Database database = Database.seed()) {
      database.run("CREATE INDEX ON b (id, time, val DESC)");
      for (String master : List.of("b", "(SELECT * FROM b ORDER BY id, time) b")) {
        assertThat(
                database.rows(
                    "SELECT val FROM (SELECT * FROM a ORDER BY id, time) a ROLLING MATCH "
                        + master
                        + " USING (id) ROLL time WHERE id = 2"))
            .isEqualTo("E F G G");
      }
    }
  }

  @Test
  void aSubqueryInOnDoesNotChangeTheStoredOrder() throws SQLException {
    try (Database database = Database.seed()) {
      database.run("CREATE TABLE c (val VARCHAR(1) PRIMARY KEY)", "INSERT INTO c VALUES 'G', 'H'");
      for (String wanted : List.of("SELECT val FROM c", "VALUES 'H', 'G'")) {
        String sql =
            "SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND val IN (%s) ROLL time KEEP %s"
                + " WHERE time = 16";
        assertThat(database.rows(sql.formatted(wanted, "FIRST"))).isEqualTo("G");
        assertThat(database.rows(sql.formatted(wanted, "LAST"))).isEqualTo("H");
      }
    }
  }

  @Test
  void storingAMatchInTheSourceIsRefused() throws SQLException {
    try (Database database = tables("k INT, t INT", "(1, 2)", "(1, 1, 'x')")) {
      assertThatThrownBy(() -> database.rows("INSERT INTO m (v) " + MATCH))
          .hasMessageContaining(DIRECT_URL);
    }
  }

  @Test
  void aViewOfTheSourceIsReadAsItComes() throws SQLException {
    try (Database database = Database.seed()) {
      database.run("CREATE VIEW v AS SELECT * FROM b ORDER BY val DESC");
      assertThat(
              database.rows(
                  "SELECT val FROM a ROLLING MATCH v USING (id) ROLL time WHERE time > 10"))
          .isEqualTo("H");
    }
  }

  @Test
  void aKeyThatIgnoresCaseIsRefusedUnlessTheQueryFoldsIt() throws SQLException {
    try (Database database =
        tables("k VARCHAR_IGNORECASE(5), t INT", "('a', 2)", "('A', 1, 'x')")) {
      assertThatThrownBy(() -> database.rows(MATCH)).hasMessageContainingAll("L.K", DIRECT_URL);
      assertThat(database.rows("SELECT v FROM l ROLLING MATCH m ON UPPER(l.k) = UPPER(m.k) ROLL t"))
          .isEqualTo("x");
    }
  }

  @Test
  void aCollationThatIgnoresCaseIsRefused() throws SQLException {
    try (Database database =
        new Database(
            "SET COLLATION ENGLISH STRENGTH SECONDARY",
            "CREATE TABLE l (k VARCHAR(5), t INT)",
            "CREATE TABLE m (k VARCHAR(5), t INT, v INT)")) {
      assertThatThrownBy(() -> database.rows(MATCH)).hasMessageContaining(DIRECT_URL);
    }
  }

  @Test
  void aCollationThatOnlySortsDifferentlyLosesNoRow() throws SQLException {
    try (Database database =
        new Database(
            "SET COLLATION ENGLISH",
            "CREATE TABLE l (k VARCHAR(5), t INT)",
            "INSERT INTO l VALUES ('a', 2), ('B', 2), ('c', 2)",
            "CREATE TABLE m AS SELECT k, 1 AS t, k AS v FROM l WHERE k <> 'a'")) {
      assertThat(
              database.rows(
                  "SELECT m.v, n.k FROM (SELECT * FROM l ORDER BY k, t) l ROLLING MATCH"
                      + " (SELECT * FROM m ORDER BY k, t) m USING (k) ROLL t"
                      + " JOIN (VALUES 'B', 'a', 'c') n (k) ON n.k = l.k ORDER BY m.v"))
          .isEqualTo("B,B c,c -,a");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"KEEP FIRST BY (v)", "CHOOSE BY (v)", "MEASURES (MIN(v) AS v)"})
  void anOrderByCollationIsRefused(String option) throws SQLException {
    String sql = "SELECT v FROM (VALUES 2) l (t) ROLLING MATCH m ROLL t " + option;
    String table = "CREATE TABLE m (t INT, v VARCHAR(1)) AS VALUES (1, 'a'), (1, 'B')";
    try (Database plain = new Database(table);
        Database collated = new Database("SET COLLATION ENGLISH", table)) {
      assertThat(plain.rows(sql)).isEqualTo("B");
      assertThatThrownBy(() -> collated.rows(sql)).hasMessageContainingAll("M.V", DIRECT_URL);
    }
  }

  @Test
  void textOfASourceRollsOnlyWithoutACollation() throws SQLException {
    String sql = "SELECT v FROM (VALUES 'c') l (w) ASOF JOIN m ON w >= v";
    String table = "CREATE TABLE m (v VARCHAR(1)) AS VALUES 'a', 'B'";
    try (Database plain = new Database(table);
        Database collated = new Database("SET COLLATION ENGLISH", table)) {
      assertThat(plain.rows(sql)).isEqualTo("a");
      assertThatThrownBy(() -> collated.rows(sql)).hasMessageContainingAll("M.V", DIRECT_URL);
    }
  }

  @Test
  void aJoinInTheSourceKeepsItsOrderBy() throws SQLException {
    try (Database database =
        tables("k INT, t INT", "(2, 1), (3, 1), (1, 1)", "(1, 1, 'x'), (2, 1, 'y')")) {
      assertThat(
              database.rows(
                  "SELECT k, t, t FROM l WHERE t >= ALL (SELECT m.t FROM m JOIN l o ON o.k = m.k)"
                      + " ORDER BY 1, 2, 3"))
          .isEqualTo("1,1,1 2,1,1 3,1,1");
      assertThat(
              database.rows(
                  "SELECT m.t, m.t, l.k FROM l, (m LEFT JOIN l o ON o.k = m.k + 7) WHERE m.k = 1"
                      + " ORDER BY 1, 2, 3"))
          .isEqualTo("1,1,1 1,1,2 1,1,3");
    }
  }

  @Test
  void paddedKeysMatchEachOtherButNotUnpaddedOnes() throws SQLException {
    try (Database database = tables("k CHAR(5), t INT", "('a', 2)", "('a', 1, 'a')")) {
      database.run("CREATE TABLE s AS SELECT CAST(k AS CHAR(2)) AS k, t, v FROM m");
      assertThat(database.rows(MATCH)).isEqualTo("a");
      assertThat(database.rows("SELECT v FROM l ROLLING MATCH s USING (k) ROLL t")).isEqualTo("a");
      assertThatThrownBy(() -> database.rows("SELECT v FROM l ROLLING MATCH m ON l.k = v ROLL t"))
          .hasMessageContainingAll("padding", DIRECT_URL);
    }
  }

  @Test
  void decimalsThatCalciteTakesForWholeNumbersAreNotRounded() throws SQLException {
    try (Database database =
        new Database(
            "CREATE TABLE l (k DECFLOAT, t DECFLOAT)",
            "INSERT INTO l VALUES (1.01, 0.6), (1.005, 0.6)",
            "CREATE TABLE m (k DECIMAL(9, 2), t DECFLOAT, v VARCHAR(9))",
            "INSERT INTO m VALUES (1.01, 0.5, 'earlier'), (1.01, 0.9, 'later')")) {
      assertThat(database.rows(MATCH)).isEqualTo("earlier -");
    }
  }

  @Test
  void uuidKeysMatch() throws SQLException {
    String id = "'123e4567-e89b-12d3-a456-426614174000'";
    try (Database database = tables("k UUID, t INT", "(" + id + ", 2)", "(" + id + ", 1, 'x')")) {
      assertThat(database.rows(MATCH)).isEqualTo("x");
    }
  }

  @Test
  void aKeyOfAnUnknownTypeIsRefused() throws SQLException {
    try (Database database = tables("k ENUM('a'), t INT", "('a', 2)", "('a', 1, 'x')")) {
      assertThatThrownBy(() -> database.rows(MATCH)).hasMessageContaining(DIRECT_URL);
    }
  }

  @Test
  void zonedTimesOfASourceAreRefused() throws SQLException {
    try (Database database =
        tables(
            "k INT, t TIMESTAMP WITH TIME ZONE",
            "(1, '2030-01-01 12:00:00+00')",
            "(1, '2030-01-01 13:00:00+02', 'earlier'), (1, '2030-01-01 11:00:00-02', 'later')")) {
      assertThatThrownBy(() -> database.rows(MATCH)).hasMessageContainingAll("L.T", DIRECT_URL);
    }
  }
}
