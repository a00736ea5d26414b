package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.Results;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.TinyBudget;

/** What the SQL cases cannot show of windows: parameters, types, collations and size. */
class WindowsTest {
  private static final String MATCH = " FROM a ROLLING MATCH b USING (id) ROLL time KEEP FIRST ";

  static Stream<String> urls() throws SQLException {
    List<String> urls = new ArrayList<>(List.of(Db.newUrl(), Servers.newH2Url()));
    if (System.getenv("POSTGRESQL_URL") != null) {
      urls.add(Servers.newPostgreSqlUrl());
    }
    return urls.stream();
  }

  /** The master's three rows are at -1e308, 0 and 1e308. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BIGINT|9000000000000000000, 9000000000000000000, 1|1e308 BACK|SUM(x)|18000000000000000001",
        "BIGINT|9007199254740993, 2, 0|1e308 BACK|AVG(x)|3002399751580331.5",
        "DECFLOAT|1.5, 2, 'Infinity'|0 BACK|SUM(x)|3.5",
        "DECFLOAT|1.5, 2, 'Infinity'|1e308 BACK|SUM(x)|Infinity",
        "DECFLOAT|'-Infinity', 2, 'Infinity'|1e308 BACK|AVG(x)|NaN",
        "BIGINT|100000000000000000, 1, 2|1e308 BACK|SUM(x)|100000000000000003",
        "BIGINT|-100000000000000000, 1, 2|1e308 BACK|SUM(x)|-99999999999999997",
        "DOUBLE|1.5e308, 1.5e308, 1.5e308|0 BACK|AVG(x)|1.5e308",
        "DECFLOAT|1.00000000000000000002, 1.00000000000000000003, 1.00000000000000000001|1e308"
            + " BACK|MAX(x)|1.00000000000000000003",
        "DOUBLE|0, NULL, 8|5e307 NEAREST|INTERPOLATE(x)|6",
        "DOUBLE|-1.5e308, NULL, 1.5e308|5e307 NEAREST|INTERPOLATE(x)|7.5e307",
        "DOUBLE|1, NULL, 'Infinity'|5e307 NEAREST|INTERPOLATE(x)|Infinity",
        "DOUBLE|'Infinity', NULL, 'Infinity'|5e307 NEAREST|INTERPOLATE(x)|Infinity"
      },
      quoteCharacter = '"')
  void measuresHoldAtTheEndsOfTheirTypes(
      String type, String values, String roll, String measure, String expected)
      throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      db.run("CREATE TABLE m (t DOUBLE, x " + type + ")");
      db.run(
          "INSERT INTO m VALUES (-1e308, CAST(%2$s AS %1$s)), (0, CAST(%3$s AS %1$s)), (1e308, CAST(%4$s AS %1$s))"
              .formatted((Object[]) (type + ", " + values).split(", ")));
      String[] from = roll.split(" ", -1);
      String sql =
          "SELECT y = CAST('%s' AS %s) FROM (VALUES CAST(%s AS DOUBLE)) l (t) ROLLING MATCH m ROLL t %s MEASURES (%s AS y)"
              .formatted(
                  expected,
                  measure.matches("(SUM|MAX).*") ? "DECFLOAT" : "DOUBLE",
                  from[0],
                  from[1],
                  measure);
      assertThat(db.rows(sql)).containsExactly("TRUE");
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("urls")
  void eachExecutionHasItsOwnCount(String url) throws SQLException {
    try (Db db = Db.withTables(url);
        PreparedStatement statement =
            db.connection()
                .prepareStatement(
                    "SELECT val" + MATCH + "TAKE ? WHERE id = 1 AND time = 10 ORDER BY val")) {
      assertThat(statement.getMetaData().getColumnCount()).isEqualTo(1);
      for (int count : List.of(1, 3, 2, 99)) {
        statement.setInt(1, count);
        assertThat(Results.rows(statement.executeQuery()))
            .isEqualTo(List.of("A", "B", "C", "D").subList(Math.max(0, 4 - count), 4));
      }
      for (Object count : Arrays.asList(0, -1, 1.5, null, "many")) {
        statement.setObject(1, count);
        assertThatThrownBy(statement::executeQuery)
            .isInstanceOf(SQLException.class)
            .hasMessageContaining("TAKE needs");
      }
    }
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("urls")
  void measuresTakeParametersAndHaveTheirTypes(String url) throws SQLException {
    try (Db db = Db.withTables(url);
        PreparedStatement statement =
            db.connection()
                .prepareStatement(
                    "SELECT b.*"
                        + MATCH
                        + "MEASURES (COUNT(*) FILTER (WHERE val <> ?) AS n, SUM(CAST(time AS"
                        + " NUMERIC(5, 2))) AS s, AVG(time) AS mean, MAX(val) AS hi) WHERE a.id = 1"
                        + " AND a.time = 10")) {
      for (String skipped : List.of("A", "Z")) {
        statement.setString(1, skipped);
        assertThat(Results.rows(statement.executeQuery()))
            .containsExactly((skipped.equals("A") ? 3 : 4) + " 21.00 5.25 D");
      }
      ResultSetMetaData columns = statement.getMetaData();
      assertThat(
              List.of(
                  columns.getColumnType(1),
                  columns.getColumnType(2),
                  columns.getColumnType(3),
                  columns.getColumnType(4)))
          .containsExactly(Types.BIGINT, Types.NUMERIC, Types.DOUBLE, Types.VARCHAR);
      assertThat(List.of(columns.getPrecision(2), columns.getScale(2))).containsExactly(24, 2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void ordersAsH2Does(boolean onServer) throws SQLException {
    try (Db db = Db.open(onServer ? Servers.newH2Url() : Db.newUrl())) {
      db.run("SET COLLATION ENGLISH");
      db.run(
          "CREATE TABLE m (t INT, word VARCHAR, mood ENUM('sad', 'happy'), stamp TIMESTAMP WITH"
              + " TIME ZONE)");
      db.run(
          "INSERT INTO m VALUES (1, 'B', 'happy', '2024-01-01 12:00:00+09'), (2, 'a', 'sad',"
              + " '2024-01-01 06:00:00+00')");
      String match = " FROM (SELECT 9 AS t) l ROLLING MATCH m ROLL t ";
      assertThat(
              db.rows(
                  "SELECT m.*"
                      + match
                      + "MEASURES (MIN(word) AS w, MIN(mood) AS m, MIN(stamp) AS s)"))
          .isEqualTo(db.rows("SELECT MIN(word), MIN(mood), MIN(stamp) FROM m"))
          .containsExactly("a sad 2024-01-01 12:00:00+09");
      assertThat(db.rows("SELECT word" + match + "CHOOSE BY (word DESC)")).containsExactly("B");
    }
  }

  /** The match has five billion rows. */
  @Test
  void takeStreamsItsRows() throws SQLException {
    String numbers = "(SELECT \"X\" AS x FROM SYSTEM_RANGE(1, 100000))";
    String sql =
        "SELECT l.x, m.x FROM %s l ROLLING MATCH %1$s m ROLL x TAKE ALL LIMIT 3".formatted(numbers);
    try (Db db = Db.open(Db.newUrl());
        Db server = Db.open(Servers.newH2Url())) {
      assertThat(db.rows(sql)).containsExactly("1 1", "2 2", "2 1");
      assertThatThrownBy(() -> server.rows(sql))
          .hasMessageContaining("5,000,050,000 rows")
          .hasFieldOrPropertyWithValue("SQLState", "54000");
    }
  }

  @Test
  void aGridTakesParameters() throws SQLException {
    try (Db db = Db.withTables(Db.newUrl())) {
      db.run("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
      try (PreparedStatement statement =
          db.connection()
              .prepareStatement(
                  "SELECT g.t, val FROM TIME_GRID(?, ?, ?) g ROLLING MATCH b ON b.id = 1 ROLL g.t"
                      + " TO time")) {
        for (int step : List.of(3, 6)) {
          statement.setInt(1, 0);
          statement.setInt(2, 6);
          statement.setInt(3, step);
          assertThat(Results.rows(statement.executeQuery()))
              .isEqualTo(step == 3 ? List.of("0 null", "3 A", "6 C") : List.of("0 null", "6 C"));
        }
      }
    }
  }

  @Test
  void filesAgreeWithTheNestedLoop(@TempDir Path folder) throws SQLException {
    try (Db db = Db.open("jdbc:rollingmatch:files:" + folder)) {
      check(db, 0, 150);
      TinyBudget.run(() -> check(db, 150, 200));
    }
  }

  private static void check(Db db, int from, int to) throws SQLException {
    for (int seed = from; seed < to; seed++) {
      JdbcCheck.clause(db.connection(), Dialect.H2, Scenario.random(seed, Feature.h2Clause()));
    }
  }
}
