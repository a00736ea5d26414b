package org.rollingmatch.h2;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.engine.Constants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.testkit.TinyBudget;

/** Values pass through as they are, and keys are equal when H2's own {@code =} says so. */
class FunctionValuesTest {
  private static final List<String> VALUES =
      List.of(
          "CAST('b' AS ENUM('a', 'b'))",
          "CAST(ROW(1, 'x') AS ROW(n INT, s VARCHAR))",
          "ARRAY[ARRAY[TIMESTAMP '2024-03-10 02:30:00', NULL]]",
          "CAST(ARRAY['b'] AS ENUM('a', 'b') ARRAY)",
          "JSON '{\"a\": [1]}'",
          "CAST('23:59:59.999999999' AS TIME(9))",
          "TIME WITH TIME ZONE '10:00:00+05:30'",
          "CAST('9999-12-31 23:59:59.999999999' AS TIMESTAMP(9))",
          "TIMESTAMP WITH TIME ZONE '1500-02-28 00:00:00-08:00'",
          "CAST(REPEAT('long ', 5000) AS CLOB)",
          "CAST(STRINGTOUTF8(REPEAT('x', 9000)) AS BLOB)",
          "CAST('-Infinity' AS DECFLOAT)",
          "CAST(1.50 AS NUMERIC(5, 2))",
          "CAST('a' AS CHAR(4))",
          "CAST('Ab' AS VARCHAR_IGNORECASE)",
          "CAST(-9223372036854775808 AS BIGINT)",
          "CAST(0.1 AS REAL)",
          "CAST('NaN' AS DOUBLE PRECISION)",
          "CAST(-7 AS TINYINT)",
          "INTERVAL '-1 02:03:04.000000005' DAY TO SECOND",
          "CAST('POINT (1 2)' AS GEOMETRY)",
          "CAST('00000000-0000-0000-0000-000000000001' AS UUID)",
          "X'00ff'",
          "TRUE");

  @Test
  void everyTypePassesThrough(@TempDir Path folder) throws Exception {
    try (Db db = Db.open("jdbc:h2:" + folder.resolve("types"))) {
      String columns =
          IntStream.range(0, VALUES.size())
              .mapToObj(i -> VALUES.get(i) + " AS c" + i)
              .collect(Collectors.joining(", "));
      db.run("CREATE TABLE v AS SELECT 1 AS t, " + columns);
      String direct = "SELECT a.*, b.* EXCEPT (b.t) FROM v a, v b";
      String matched = "SELECT * FROM ROLLING_MATCH('v', 'v', '', 't')";
      assertThat(types(db, matched)).isEqualTo(types(db, direct));
      assertThat(db.rows(matched)).isEqualTo(db.rows(direct));
      TinyBudget.run(() -> assertThat(db.rows(matched)).isEqualTo(db.rows(direct)));
    }
  }

  private static List<String> types(Db db, String sql) throws SQLException {
    try (PreparedStatement statement = db.connection().prepareStatement(sql)) {
      ResultSetMetaData columns = statement.getMetaData();
      List<String> types = new ArrayList<>();
      for (int c = 1; c <= columns.getColumnCount(); c++) {
        types.add(
            columns.getColumnTypeName(c) + columns.getPrecision(c) + "," + columns.getScale(c));
      }
      return types;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          NUMERIC(5,1)             | NUMERIC(6,2)        | 1, 1.5, 100
          INT                      | BIGINT              | 1, 2, 3
          BIGINT                   | DOUBLE PRECISION    | 9007199254740993, 9007199254740992, 1
          REAL                     | NUMERIC(5,1)        | 0.1, 0.5, 3
          REAL                     | DOUBLE PRECISION    | 0.1, 0.5, 'NaN'
          DECFLOAT                 | INT                 | 10, 1.5, 2
          VARCHAR                  | INT                 | '01', '1', '2'
          CHAR(3)                  | CHAR(5)             | 'a', 'a ', 'A'
          CHAR(3)                  | VARCHAR             | 'a', 'a ', 'A'
          VARCHAR                  | VARCHAR             | 'a', 'a ', 'A', 'á', 'B'
          VARCHAR_IGNORECASE       | VARCHAR             | 'a', 'A', 'b', 'ß'
          VARCHAR                  | CLOB                | 'a', 'A'
          ENUM('a', 'b')           | VARCHAR             | 'a', 'b'
          ENUM('a', 'b')           | ENUM('b', 'a')      | 'a', 'b'
          DATE                     | TIMESTAMP           | '2024-03-10', TIMESTAMP '2024-03-10 02:30:00'
          TIMESTAMP                | TIMESTAMP           | '9999-03-10', '2024-03-10 02:30:00'
          TIMESTAMP WITH TIME ZONE | TIMESTAMP           | '2024-01-01 12:00:00Z', '2024-01-01 07:00:00-05'
          INTERVAL DAY             | INTERVAL HOUR       | INTERVAL '1' DAY, INTERVAL '25' HOUR
          BINARY(2)                | VARBINARY           | X'01', X'0100'
          UUID                     | VARCHAR             | 'ffffffff-0000-0000-0000-00000000000A'
          INT ARRAY                | BIGINT ARRAY        | ARRAY[1, 2], ARRAY[1, NULL], ARRAY[1]
          """)
  void keysAreEqualWhenH2SaysSo(String leftType, String masterType, String values)
      throws Exception {
    for (String collation : List.of("OFF", "ENGLISH STRENGTH PRIMARY")) {
      try (Db db = Db.open(Db.newUrl())) {
        db.run("SET COLLATION " + collation);
        db.run("CREATE TABLE a (k " + leftType + ", t INT DEFAULT 99)");
        db.run("CREATE TABLE b (k " + masterType + ", n INT GENERATED ALWAYS AS IDENTITY)");
        for (String value : values.split(", (?![^\\[]*\\])", -1)) {
          db.run(
              "INSERT INTO a (k) VALUES (" + value + "); INSERT INTO b (k) VALUES (" + value + ")");
        }
        List<String> expected = db.rows("SELECT (SELECT MAX(n) FROM b WHERE a.k = b.k) FROM a");
        String sql =
            "SELECT n FROM ROLLING_MATCH('a', 'b', 'k', 't=n', 'var=n', 'null_keys=DISTINCT')";
        assertThat(db.rows(sql)).isEqualTo(expected).anyMatch(n -> !n.equals("null"));
        TinyBudget.run(() -> assertThat(db.rows(sql)).isEqualTo(expected));
      }
    }
  }

  /** H2 leaves the first row of a recursive CTE in its own type, not its column's. */
  @ParameterizedTest
  @CsvSource({
    "-1, BIGINT",
    "-1, DOUBLE PRECISION",
    "-1, DECFLOAT",
    "-1, NUMERIC",
    "DATE '2020-01-01', TIMESTAMP"
  })
  void aKeyMayLackItsColumnsType(String first, String type) throws Exception {
    try (Db db = Db.open(Db.newUrl())) {
      assumeTheDriversH2(db);
      String key = "CAST(" + first + " AS " + type + ")";
      db.run("CREATE TABLE b AS SELECT " + key + " AS k, 0 AS t, 'x' AS v");
      String left =
          ("(WITH RECURSIVE r(k, t) AS (SELECT %s, 1 UNION ALL"
                  + " SELECT %s, t + 1 FROM r WHERE t < 2) SELECT * FROM r)")
              .formatted(first, key);
      assertThat(
              db.rows(
                  "SELECT v FROM ROLLING_MATCH('" + left.replace("'", "''") + "', 'b', 'k', 't')"))
          .containsExactly("x", "x");
    }
  }

  /** H2 gives no type to the elements of an array that a subquery makes. */
  @Test
  void aRollValueWithoutATypeAsksForACast() throws Exception {
    try (Db db = Db.withTables(Db.newUrl())) {
      assumeTheDriversH2(db);
      String sql =
          "SELECT val FROM ROLLING_MATCH('(SELECT %s AS t FROM UNNEST(ARRAY(SELECT MAX(t) FROM a))"
              + " u(z))', 'b', '', 't')";
      assertThatThrownBy(() -> db.rows(sql.formatted("z"))).hasMessageContaining("CAST the column");
      assertThat(db.rows(sql.formatted("CAST(z AS INT)"))).containsExactly("r");
    }
  }

  /** Older releases type such columns in other ways. */
  private static void assumeTheDriversH2(Db db) throws SQLException {
    assumeTrue(db.connection().getMetaData().getDatabaseMinorVersion() >= Constants.VERSION_MINOR);
  }
}
