package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The SQL of {@code files:} URLs, where it is not H2's own. */
class FilesSqlTest {
  @TempDir Path folder;
  private Db db;

  @BeforeEach
  void open() throws IOException, SQLException {
    Files.writeString(folder.resolve("t.csv"), "a,b,d1,d2\n7,2,2014-01-01,2014-01-15\n");
    Files.writeString(folder.resolve("l.csv"), "id,x\n1,p\n2,q\n");
    Files.writeString(folder.resolve("r.csv"), "id,y\n2,r\n3,s\n");
    db = Db.open("jdbc:rollingmatch:files:" + folder);
  }

  @AfterEach
  void close() throws SQLException {
    db.close();
  }

  private String rows(String sql, Object... parameters) throws SQLException {
    StringJoiner all = new StringJoiner("; ");
    try (PreparedStatement statement = db.connection().prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      ResultSet rows = statement.executeQuery();
      while (rows.next()) {
        StringJoiner row = new StringJoiner(" ");
        for (int c = 1; c <= rows.getMetaData().getColumnCount(); c++) {
          row.add(
              rows.getObject(c) instanceof BigDecimal number
                  ? number.stripTrailingZeros().toPlainString()
                  : String.valueOf(rows.getString(c)));
        }
        all.add(row.toString());
      }
    }
    return all.toString();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 7 / 2, 1 / 1024, a / 1024, 1 / (1 / 2), -a / -b, a * 3 / b / 2 FROM t | 3.5 0.0009765625 0.0068359375 2 3.5 5.25
          SELECT a / 3, a / '2', a::BIGINT / b::SMALLINT FROM t | 2.33333333333333333333 3.5 3.5
          SELECT TRUNC(9223372036854775806 / 9223372036854775807), TRUNC(9223372036854775807 / 2) | 0 4611686018427387903
          SELECT SUM(a) FILTER (WHERE a / b > 3) / COUNT(*), MAX(a) / (SELECT MAX(b) FROM t) FROM t | 7 3.5
          SELECT TOP 1 a / COUNT(*) OVER () / b, CASE WHEN a > 0 THEN (a) / 2 END / 2 FROM t | 3.5 1.75
          SELECT h, '1/2' FROM (SELECT a /* a/b */ / b h FROM t) WHERE h BETWEEN 13 / 4 AND 15 / 4 | 3.5 1/2
          WITH c AS (SELECT a / b h FROM t) SELECT h, COUNT(*) FROM c GROUP BY 1 | 3.5 1
          SELECT x, y FROM l ROLLING MATCH r ROLL (l.id + 4) / 2 TO r.id WITHIN 1 / 2 | p r; q s
          SELECT y FROM ROLLING_MATCH(CONCAT('(SELECT 5 /', ' 2 id)'), '(SELECT id - 0.6 id, y FROM r)', '', 'id') | s
          SELECT LOWER(x) z, COUNT(*) FROM l GROUP BY 1 ORDER BY 1 | p 1; q 1
          SELECT *, COUNT(*) FROM l ROLLING MATCH r ROLL id GROUP BY 1, 2, 3, 4 | 1 p null null 1; 2 q 2 r 1
          SELECT * FROM (SELECT 9 k, l.*, COUNT(*) FROM l GROUP BY 1, 2, 3) | 9 1 p 1; 9 2 q 1
          SELECT id, x FROM l RIGHT JOIN r USING (id) WHERE id > 0 ORDER BY id DESC | 3 null; 2 q
          SELECT id + 1, COUNT(*) FROM l LEFT JOIN r USING (id) JOIN l m USING (id) GROUP BY id ORDER BY -id | 3 1; 2 1
          SELECT -id AS id FROM l LEFT JOIN r USING (id) ORDER BY id | -2; -1
          SELECT id, y FROM (SELECT * FROM l) JOIN r USING (id) JOIN (SELECT y FROM r) USING (y) | 2 r
          SELECT id * 0 id, COUNT(*) FROM l LEFT JOIN r USING (id) GROUP BY id | 0 2
          SELECT id, z.y FROM (SELECT *, 1 t FROM l) a RIGHT ROLLING MATCH (SELECT *, 0 t FROM r) b USING (id) ROLL t LEFT JOIN r z USING (id) ORDER BY id | 2 r; 3 s
          SELECT id + 1 FROM l ASOF FULL JOIN r USING (id) LEFT JOIN l z USING (id) WHERE id <> 2 ORDER BY -id | 4; 2
          SELECT id, z.y FROM l ASOF ANTI JOIN r ON l.id > r.id JOIN r z USING (id) | 2 r
          SELECT id, n FROM l ROLLING MATCH r ROLL l.id TO r.id MEASURES (COUNT(*) AS n) JOIN r z USING (id) | 2 1
          SELECT id, z.x FROM l ROLLING MATCH r ROLL id FORWARD JOIN l z USING (id) ORDER BY id | 1 p; 2 q
          SHOW TABLES | l FILES; r FILES; t FILES
          show columns from L | id INTEGER YES  NULL; x CHARACTER VARYING YES  NULL
          """)
  void answers(String sql, String expected) throws SQLException {
    assertThat(rows(sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CAST(X AS DOUBLE) / 3",
        "X / CAST(3 AS REAL)",
        "CAST(X AS REAL) / CAST(3 AS SMALLINT)",
        "CAST(X AS NUMERIC(5, 2)) / 3",
        "CAST(X AS DECFLOAT(9)) / 3",
        "INTERVAL '7' DAY / X",
        "INTERVAL '1:30' HOUR TO MINUTE / INTERVAL '1' HOUR",
        "TIME '10:00:00' / X"
      })
  void otherTypesDivideAsInH2(String expression) throws SQLException {
    String sql = "SELECT " + expression + " FROM SYSTEM_RANGE(2, 2)";
    try (Db h2 = Db.open(Db.newUrl());
        ResultSet expected = h2.connection().createStatement().executeQuery(sql);
        ResultSet actual = db.connection().createStatement().executeQuery(sql)) {
      assertThat(expected.next() && actual.next()).isTrue();
      assertThat(actual.getObject(1)).isEqualTo(expected.getObject(1));
      assertThat(actual.getMetaData().getColumnTypeName(1))
          .isEqualTo(expected.getMetaData().getColumnTypeName(1));
      assertThat(actual.getMetaData().getPrecision(1))
          .isEqualTo(expected.getMetaData().getPrecision(1));
    }
  }

  @Test
  void parametersBatchesAndUpdatesDivideExactly() throws SQLException {
    assertThat(rows("SELECT ? / 2, a / ?, ? / ?, a / ? FROM t", 7, 2, 1, 4, 2.5))
        .isEqualTo("3.5 3.5 0.25 2.8");
    assertThat(rows("SELECT l.id / ? FROM l ROLLING MATCH r ROLL id WITHIN ? / 2", 2, 1))
        .isEqualTo("0.5; 1");
    try (Statement statement = db.connection().createStatement()) {
      statement.addBatch("CREATE TABLE w AS SELECT a, a / b h FROM t");
      statement.addBatch("UPDATE w SET h = h + a / 4");
      assertThat(statement.executeBatch()).containsExactly(0, 1);
    }
    assertThat(rows("SELECT h FROM w")).isEqualTo("5.25");
  }

  @Test
  void bareUsingColumnsAndPositionsGoWithParametersInSubqueries() throws SQLException {
    assertThat(
            rows(
                "SELECT id FROM (SELECT * FROM l WHERE id > ?) s JOIN r USING (id) WHERE id < ?",
                0,
                9))
        .isEqualTo("2");
    assertThat(
            rows(
                "WITH s AS (SELECT id FROM l WHERE id > ?) SELECT *, COUNT(*) FROM s GROUP BY 1",
                1))
        .isEqualTo("2 1");
  }

  @Test
  void aViewDividesByTheTypesThatAFileHasNow() throws IOException, SQLException {
    db.run("CREATE VIEW v AS SELECT a / b h FROM t");
    Files.writeString(folder.resolve("t.csv"), "a,b\n1,0.25\n");
    assertThat(rows("TABLE v")).isEqualTo("4");
    Files.writeString(folder.resolve("t.csv"), "a,b\n1,8\n");
    assertThat(rows("TABLE v")).isEqualTo("0.125");
  }

  @Test
  void labelsAndErrorsShowTheUsersText() throws SQLException {
    assertThat(db.labels("SELECT a / b, a/b half FROM t")).containsExactly("a / b", "HALF");
    assertThatThrownBy(() -> db.run("SELECT a / b FROM t WHER x"))
        .hasMessageContaining("SELECT a / b FROM t WHER [*]x")
        .hasMessageNotContaining("CASE");
  }

  @Test
  void aTableIsReplacedOnlyByOneThatWasMade() throws SQLException {
    db.run("CREATE OR REPLACE TABLE w AS SELECT id FROM l");
    db.run("CREATE VIEW v AS SELECT id FROM w");
    db.run("CREATE OR REPLACE TABLE w AS SELECT w.id + 1 id FROM w ROLLING MATCH r ROLL id");
    assertThatThrownBy(() -> db.run("CREATE OR REPLACE TABLE w AS SELECT 1 / (id - 3) FROM w"))
        .hasMessageContaining("Division by zero");
    assertThat(rows("TABLE v")).isEqualTo("2; 3");
    assertThat(rows("SHOW TABLES")).isEqualTo("l FILES; r FILES; t FILES; V PUBLIC; W PUBLIC");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT d2 - d1 + 1 FROM t | DATEDIFF(DAY, d1, d2) | SELECT DATEDIFF(DAY, d1, d2) + 1 FROM t | 15
          SELECT (d2 - d1) / 7 FROM t | DATEDIFF(DAY, d1, d2) | SELECT DATEDIFF(DAY, d1, d2) / 4 FROM t | 3.5
          SELECT n / 365.25 FROM (SELECT d2 - d1 n FROM t) | DATEDIFF | SELECT ROUND(DATEDIFF(DAY, d1, d2) / 365.25, 2) FROM t | 0.04
          SELECT 1.5 * (d2 - d1) FROM t | DATEDIFF | SELECT 1.5 * DATEDIFF(DAY, d1, d2) FROM t | 21
          SELECT a FROM t WHERE 9 < d2 - d1 | DATEDIFF | SELECT a FROM t WHERE 9 < DATEDIFF(DAY, d1, d2) | 7
          SELECT d1 + a / 2 FROM t | DATEADD(DAY, n, d) | SELECT DATEADD(DAY, TRUNC(a / 2), d1) FROM t | 2014-01-04
          SELECT DATEADD(DAY, a / 2, d1) FROM t | TRUNC(a / b) | SELECT DATEADD(DAY, TRUNC(a / 2), d1) FROM t | 2014-01-04
          SELECT LEFT('abcdef', (a / 2) + 1) FROM t | TRUNC(a / b) | SELECT LEFT('abcdef', TRUNC(a / 2) + 1) FROM t | abcd
          SELECT x FROM l LIMIT 3 / 2 | TRUNC(a / b) | SELECT x FROM l LIMIT TRUNC(3 / 2) | p
          SELECT a / b % 2 FROM t | MOD(TRUNC(a / b), n) | SELECT MOD(TRUNC(a / b), 2) FROM t | 1
          SELECT '01JAN2014'd | DATE '2014-01-01' | SELECT DATE '2014-01-01' | 2014-01-01
          SELECT MISSING(a) FROM t | IS NULL | SELECT a IS NULL FROM t | FALSE
          SELECT INPUT(x, ddmmyy10.) FROM l | PARSEDATETIME | SELECT CAST(PARSEDATETIME('31/01/2014', 'dd/MM/yyyy') AS DATE) | 2014-01-31
          proc sql; SELECT 1; quit; | Leave out PROC SQL | SELECT 1 | 1
          SELECT d1 + INTERVAL 5 DAY FROM t | n * INTERVAL '1' | SELECT d1 + 5 * INTERVAL '1' DAY FROM t | 2014-01-06
          SELECT a, COUNT(*) FROM t GROUP BY ALL | GROUP BY 1 | SELECT a, COUNT(*) FROM t GROUP BY 1 | 7 1
          SELECT x, y FROM l FULL JOIN r USING (id) | UNION ALL | SELECT x, y FROM l LEFT JOIN r ON l.id = r.id UNION ALL SELECT x, y FROM r LEFT JOIN l ON l.id = r.id WHERE l.id IS NULL | p null; q r; null s
          COPY (SELECT a FROM t) TO 'out.csv' | EXPORT | SELECT a FROM t | 7
          CALL CSVWRITE('out.csv', 'SELECT a FROM t') | EXPORT | SELECT a FROM t | 7
          """)
  void aHabitGetsAdviceThatWorks(String habit, String advice, String followed, String expected)
      throws SQLException {
    assertThatThrownBy(() -> db.run(habit)).hasMessageContaining(advice);
    assertThat(rows(followed)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 1 FROM l ROLLING MATCH (SELECT id FROM r GROUP BY ALL) g ROLL id | GROUP BY 1
          SELECT 1 FROM (SELECT a, d2 - d1 + 1 FROM t) s ROLLING MATCH r ROLL a TO id | DATEDIFF
          SELECT 1 FROM l ROLLING MATCH r ON MISSING(y) ROLL id | IS NULL
          SELECT 1 FROM l ROLLING MATCH r ROLL id MEASURES (MAX(PUT(y)) AS m) | CAST(x AS VARCHAR)
          SELECT 1 FROM t ROLLING MATCH t u ROLL d1 WITHIN INTERVAL 5 DAY | INTERVAL '5' SECOND
          SELECT 1 FROM t ROLLING MATCH t u ROLL d1 WITHIN INTERVAL '5 days' | INTERVAL '5' SECOND
          SELECT x FROM l ROLLING MATCH r ROLL id GROUP BY ALL | GROUP BY 1
          """)
  void aHabitInAMatchGetsItsAdviceToo(String habit, String advice) {
    assertThatThrownBy(() -> db.run(habit)).hasMessageContainingAll(advice, "(line 1, column");
    assertThatThrownBy(() -> db.connection().prepareStatement(habit).execute())
        .hasMessageContaining(advice);
    assertThatThrownBy(() -> db.run("CREATE VIEW v AS " + habit)).hasMessageContaining(advice);
  }

  @Test
  void aQuotientHasItsDigitsWhetherOrNotTheFileHasAFraction() throws Exception {
    for (String other : List.of("2", "2.5")) {
      Files.writeString(folder.resolve("lab.csv"), "aval,base\n4,3\n1," + other + "\n");
      assertThat(db.rows("SELECT ROUND(100 * (aval - base) / base, 15) FROM lab WHERE base = 3"))
          .containsExactly("33.333333333333333");
      assertThat(
              db.rows("SELECT ROUND(aval / 3.0, 6), ROUND(? / base, 6) FROM lab WHERE base = 3", 1))
          .containsExactly("1.333333 0.333333");
    }
  }
}
