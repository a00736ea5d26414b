package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.SltScript;

@Tag("postgresql")
class PostgreSqlTest extends ServerContract {
  /** The cases that are about H2's own types or functions. */
  private static final Set<String> H2_ONLY =
      Set.of(
          "spec-native-sql.slt",
          "dup-winner-any-size.slt",
          "type-nanosecond-limit.slt",
          "unset-variable.slt",
          "join-beside-a-match.slt");

  private static final String TYPES =
      """
      CREATE TYPE mood AS ENUM ('sad', 'happy');
      CREATE TYPE pair AS (x int, y text);
      CREATE DOMAIN code AS varchar(5) CHECK (VALUE <> '');
      CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level1', deterministic = false)
      """;

  @Override
  String newUrl() throws SQLException {
    return Servers.newPostgreSqlUrl();
  }

  @Override
  Dialect dialect() {
    return Dialect.POSTGRESQL;
  }

  @Override
  Set<Feature> features() {
    return Feature.postgresql();
  }

  @Override
  String numbers(long count) {
    return "(SELECT generate_series(1, " + count + ") AS x)";
  }

  @TestFactory
  List<DynamicTest> cases() throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    for (String cases :
        List.of(
            "cases/seed/clause.slt",
            "cases/clause",
            "cases/asof",
            "cases/around",
            "cases/window",
            "cases/spellings")) {
      tests.addAll(SltScript.onClasspath(cases, () -> DriverManager.getConnection(newUrl())));
    }
    tests.removeIf(test -> H2_ONLY.contains(test.getDisplayName()));
    tests.addAll(SltScript.onClasspath("postgresql", () -> DriverManager.getConnection(newUrl())));
    return tests;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "char(3) | 'a';'b ' | varchar | 'a ';'b';'B'",
        "varchar | 'a';'a ' | char(2) | 'b';'a'",
        "char(3) | 'a';'b' | text | 'a ';'b'",
        "text COLLATE loose | 'e';'B' | text | 'C';'É';'b'",
        "text COLLATE \"en-x-icu\" | 'a' | text COLLATE \"en-x-icu\" | 'S1';'S-10';'B';'S_1';'a'",
        "real | 0.1;1 | numeric | 0.1;1.00;0.10000000149011612",
        "numeric | 0.1;0.10000000000000000001;'NaN' | float8 | 'NaN';0.1",
        "float8 | '-0';'NaN' | float8 | 'NaN';0;'-Infinity'",
        "int | 1;2 | numeric | 'NaN';1.00;2.5;'-Infinity'",
        "bigint | 9007199254740993 | float8 | 9007199254740992",
        "date | '2024-03-10';'infinity' | timestamptz | 'infinity';'2024-03-10"
            + " 00:00:01';'2024-03-10'",
        "timetz | '12:00+01';'11:00+00' | timetz | '11:00+00';'13:00+02'",
        "interval | '1 month';'1 day' | interval | '30 days';'24 hours'",
        "mood | 'happy';'sad' | mood | 'happy';'sad'",
        "code | 'a' | text | 'b';'a'",
        "uuid | 'ffffffff-0000-0000-0000-000000000000' | uuid |"
            + " 'ffffffff-0000-0000-0000-000000000000';'0fffffff-0000-0000-0000-000000000000'",
        "jsonb | '[1.0]' | jsonb | '[2]';'[1]'",
        "int[] | '{1,NULL}';'{1}' | int[] | '{1}';'{1,NULL}'",
        "pair | '(,)';'(1,)' | pair | '(1,)';'(,)'"
      })
  void comparesAsTheServerDoes(
      String leftType, String leftValues, String masterType, String masterValues)
      throws SQLException {
    db.run(TYPES);
    checkKeys(leftType, leftValues, masterType, masterValues);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "char(4) | 'a';''",
        "varchar(9) | 'NULL';'\"{a,\\}';'東京😀'",
        "numeric | 1.50;'NaN';1e-40",
        "numeric(38, 10) | 1.5",
        "float8 | 0.1::float8 + 0.2;'-0';'5e-324'",
        "real | 0.1",
        "timestamp(3) | '2024-03-10 02:30:00.001';'0044-03-15 BC';'infinity'",
        "timestamptz | '2024-11-03 01:30:00-04';'2024-11-03 01:30:00-05';'1800-01-01'",
        "time | '24:00'",
        "timetz | '01:02:03+05:45'",
        "interval | '1 month -2 days 3.000004 seconds'",
        "bytea | '\\x00ff'",
        "bit(3) | '101'",
        "boolean | true",
        "money | 1234.5",
        "json | '{\"a\":  1, \"a\": 2}'",
        "mood | 'happy'",
        "code | 'a'",
        "pair | '(,)'",
        "text[] | '{{a,NULL},{\"\",\"c d\"}}';'[0:0]={x}'",
        "inet | '10.0.0.1'",
        "point | '(0.1,2)'",
        "tid | '(1,2)'",
        "int4range | '[1,5)'"
      })
  void keepsValuesAndTypes(String type, String values) throws SQLException {
    db.run(TYPES);
    checkValues(type, values);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void runsInAReadOnlyTransactionAndLeavesNothing(boolean autoCommit) throws SQLException {
    db.run("SET default_transaction_read_only = on; SET extra_float_digits = 0");
    connection.setAutoCommit(autoCommit);
    String state =
        "SELECT name, setting FROM pg_settings UNION ALL SELECT name, '' FROM pg_cursors"
            + " WHERE name <> '' UNION ALL SELECT 'temp', pg_my_temp_schema()::text";
    List<String> before = db.rows(state);
    assertThat(db.rows(VALUES)).isEqualTo(ANSWER);
    assertThat(
            db.rows(
                "SELECT count(*) FROM a ROLLING MATCH (SELECT -9 AS time, 0.1::float8 + 0.2 AS f) m"
                    + " ROLL time WHERE f = 0.1::float8 + 0.2"))
        .containsExactly("8");
    assertThat(db.rows(state)).isEqualTo(before);
  }

  @Test
  void obeysRowLevelSecurityAndColumnPrivileges() throws SQLException {
    connection.setAutoCommit(false);
    connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    db.run(
        """
        CREATE ROLE rolling_match_reader;
        GRANT USAGE ON SCHEMA rolling_match_test TO rolling_match_reader;
        GRANT SELECT ON a, b TO rolling_match_reader;
        ALTER TABLE b ENABLE ROW LEVEL SECURITY;
        CREATE POLICY some_rows ON b USING (val NOT IN ('B', 'G'));
        CREATE TABLE c AS SELECT *, 'hidden' AS secret FROM b;
        GRANT SELECT (id, time, val) ON c TO rolling_match_reader;
        SET LOCAL ROLE rolling_match_reader
        """);
    assertThat(db.rows(VALUES)).containsExactly("null", "A", "A", "D", "E", "F", "H", "H");
    assertThat(db.rows(VALUES.replace("MATCH b", "MATCH c b"))).isEqualTo(ANSWER);
  }

  @Test
  void leavesATablesOtherValuesOnTheServer() throws SQLException {
    db.run("CREATE TABLE m AS SELECT id, time, repeat('x', 100000000 / 8) AS wide FROM b");
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) java.lang.management.ManagementFactory.getThreadMXBean();
    String sql = "SELECT sum(octet_length(m.wide)) FROM a ROLLING MATCH m USING (id) ROLL time";
    db.rows(VALUES);
    long before = threads.getCurrentThreadAllocatedBytes();
    assertThat(db.rows(sql)).containsExactly("87500000");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(50_000_000);
  }

  @Test
  void takesOperatorsThatLookLikeParameters() throws SQLException {
    assertThat(
            db.rows(
                "SELECT {fn ucase(b.val)} "
                    + MATCH
                    + " WITHIN ? WHERE '{\"A\": 1}'::jsonb ?? b.val AND $$?$$ = ?",
                5,
                "?"))
        .containsExactly("A");
  }
}
