package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.Shortcut;

/**
 * Which rows an early filter or a probe leaves unread. The answer is that without those shortcuts.
 */
class RowsReadTest {
  private static final String MATCH = "ROLLING MATCH m USING (k) ROLL t";

  private static Db open() throws SQLException {
    Db db = Db.open(Db.newUrl());
    db.run(
        "CREATE TABLE l (k INT, t INT, d DATE) AS VALUES (1, 1, DATE '2024-01-01'), (2, 50, DATE"
            + " '2024-01-02'), (-3, 70, NULL), (NULL, 90, NULL)");
    db.run(
        "CREATE TABLE m (k INT, t BIGINT) AS SELECT NULLIF(MOD(x, 10), 0), x FROM SYSTEM_RANGE(1,"
            + " 1000)");
    return db;
  }

  private static void check(String index, String rest, int leftRows, int masterRows)
      throws SQLException {
    String sql = "SELECT * FROM l " + rest;
    List<String> plain;
    System.setProperty(Shortcut.PROPERTY, "left_filters,key_filters,index_probes");
    try (Db db = open()) {
      plain = db.rows(sql);
    } finally {
      System.clearProperty(Shortcut.PROPERTY);
    }
    try (Db db = open()) {
      db.run("CREATE INDEX ON m " + index);
      assertThat(db.rows(sql)).isEqualTo(plain);
      assertThat(db.rows("EXPLAIN ANALYZE " + sql).get(0))
          .contains("leftRows=[" + leftRows + "], masterRows=[" + masterRows + "]");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "l.k = 1|1|100",
        "l.k IN (1, 2)|2|200",
        "l.k = -3|1|0",
        "l.k > 1|1|1000",
        "l.k = l.t|1|1000",
        "l.k IN (2, l.t)|2|1000",
        "d = DATE '2024-01-02' AND m.t > 0|1|1000",
        "(l.t) - 1 = 0|4|1000",
        "l.t - 1 = 0|4|1000",
        "ABS(l.k) = 3|4|1000",
        "l.k = 1 OR m.t = 42|4|1000"
      })
  void aPlainWhereDropsRowsEarly(String where, int leftRows, int masterRows) throws SQLException {
    check("(t)", MATCH + " WHERE " + where, leftRows, masterRows);
  }

  @Test
  void unusedRowsDependOnEveryLeftRow() throws SQLException {
    check("(k, t)", "RIGHT " + MATCH + " WHERE l.k IS NULL", 4, 1000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "(k, t)|USING (k) ROLL t|2", "(k DESC, t)|USING (k) ROLL t|2",
            "(k, t DESC)|USING (k) ROLL t NEAREST|3",
        "(k, t)|USING (k) NULLS NOT DISTINCT ROLL t|1000", "(k, t)|USING (k) ROLL t TAKE 2|1000",
            "(k, t)|ON l.k = m.k AND m.t <> l.t - 8 ROLL t|1000"
      })
  void probesReadOnlyNeighboursWhereThoseAreEnough(String index, String clause, int masterRows)
      throws SQLException {
    check(index, "ROLLING MATCH m " + clause, 4, masterRows);
  }
}
