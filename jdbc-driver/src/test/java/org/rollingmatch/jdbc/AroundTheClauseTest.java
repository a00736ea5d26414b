package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Results;

/** Statements around a match on an embedded H2 that H2 optimizes in some special way. */
class AroundTheClauseTest {
  private static final String MATCH = " FROM a ROLLING MATCH b USING (id) ROLL time ";

  private Db db;

  @BeforeEach
  void open() throws SQLException {
    db = Db.withTables(Db.newUrl());
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id IN (1, 2)",
        "id = 1 OR id = 2",
        "id = ANY(ARRAY[2, 1])",
        "id IN (SELECT id FROM b)",
        "id + 0 IN (1, 2, 3, 4, 5, 6, 7)",
        "id IN (7, 6, 5, 4, 3, 2, 1)"
      })
  void aSearchForSeveralValuesGivesEachRowOnce(String condition) throws SQLException {
    assertThat(db.rows("SELECT id, COUNT(*)" + MATCH + "WHERE " + condition + " GROUP BY id"))
        .containsExactlyInAnyOrder("1 4", "2 4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT MAX(val) FROM a ROLLING MATCH b ON a.id = b.id AND val LIKE ? ROLL time",
        "SELECT MAX(val) FROM a ROLLING MATCH b ON a.id = b.id AND val REGEXP ? ROLL time",
        "SELECT MAX(val) FROM a ROLLING MATCH b ON a.id = b.id AND (val LIKE ? OR a.id < 0) ROLL"
            + " time",
        "SELECT MAX(val) FROM b ROLLING MATCH a USING (id) ROLL time WHERE val LIKE ?"
      })
  void eachExecutionUsesItsOwnPattern(String sql) throws SQLException {
    try (PreparedStatement statement = db.connection().prepareStatement(sql)) {
      for (String pattern : List.of("A", "E", "A")) {
        statement.setString(1, pattern);
        assertThat(Results.rows(statement.executeQuery())).containsExactly(pattern);
      }
    }
    assertThat(db.rows(sql, "F")).containsExactly("F");
  }

  @Test
  void aTemporaryTableMadeAgainIsReadAgain() throws SQLException {
    for (String value : List.of("old", "new")) {
      db.run("CREATE LOCAL TEMPORARY TABLE m AS SELECT -5 AS time, '" + value + "' AS val");
      assertThat(db.rows("SELECT DISTINCT val FROM a ROLLING MATCH m ROLL time"))
          .containsExactly(value);
      db.run("DROP TABLE m");
    }
  }

  @Test
  void aVariableMayChangeItsType() throws SQLException {
    String sql =
        "SELECT val FROM (SELECT @t AS time) l ROLLING MATCH b ON id = 1 ROLL time FORWARD";
    db.run("CALL @t := 4");
    assertThat(db.rows(sql)).containsExactly("B");
    db.run("CALL @t := CAST(4.25 AS DOUBLE)");
    assertThat(db.rows(sql)).containsExactly("C");
  }

  @Test
  void columnAliasesMaySwapTheNamesOfAnIndex() throws SQLException {
    db.run("CREATE TABLE m AS SELECT x AS up, 5000 - x AS down FROM SYSTEM_RANGE(1, 5000)");
    db.run("CREATE INDEX ON m (up); CREATE INDEX ON m (down); ANALYZE");
    assertThat(
            db.rows(
                "SELECT m.up FROM (SELECT 7 AS down) l ROLLING MATCH m m(down, up) ROLL down"
                    + " STRICTLY"))
        .containsExactly("4994");
  }

  @Test
  void aSecondExecutionDoesNotGoOnWithTheFirstOnesSearch() throws SQLException {
    db.run("CREATE INDEX ON a (id)");
    String sql =
        "SELECT o.id, o.time FROM a o WHERE o.id IN (SELECT id"
            + MATCH
            + ") FETCH FIRST 5 ROWS ONLY";
    try (PreparedStatement statement = db.connection().prepareStatement(sql)) {
      for (int run = 0; run < 2; run++) {
        assertThat(Results.rows(statement.executeQuery()))
            .containsExactly("1 -1", "1 2", "1 5", "1 10", "2 2");
      }
    }
    assertThat(db.rows(sql)).startsWith("1 -1");
  }
}
