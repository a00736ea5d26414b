package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.testkit.DistanceCheck;

/** A term of ON that limits the distance ends the walk, and changes no row. */
class DistanceBoundsTest {
  private static final int ROWS = 40;

  /** Every left row lies far above all master rows. */
  private static final List<String> ON_NUMBERS =
      List.of(
          "a.t - b.t <= 2",
          "(3 > (a.t) - (b.t))",
          "b.t - a.t >= -2",
          "b.t >= a.t - ?",
          "a.t <= b.t + 2",
          "a.t - b.t <= a.n",
          "a.t < COALESCE(a.n, 1) * 2 + b.t",
          "a.t - b.t <= CASE WHEN a.n > 5 AND a.n < 9 THEN 1 ELSE 2 END",
          "b.t BETWEEN a.t - 5 AND a.t",
          "a.t - b.t BETWEEN 0 AND 5",
          "ABS(a.t - b.t) <= 3");

  private static final List<String> ON_TIMES =
      List.of(
          "a.t - b.t <= INTERVAL '5' SECOND",
          "b.t >= a.t - INTERVAL '1' MONTH",
          "b.t >= a.t + a.n * INTERVAL '-1' SECOND",
          "b.t + INTERVAL '5' MINUTE > a.t",
          "b.t + INTERVAL '1' DAY > a.t",
          "EXTRACT(EPOCH FROM a.t - b.t) < 5");

  private static final List<String> ON_H2_TIMES =
      List.of(
          "b.t >= DATEADD(SECOND, -5, a.t)",
          "DATEADD('HOUR', 1, b.t) >= a.t",
          "DATEDIFF(DAY, b.t, a.t) <= 3",
          "ABS(DATEDIFF(MINUTE, a.t, b.t)) <= 3");

  /**
   * A term that counts the pairs that are tested. Being cheap, it is evaluated before the others.
   *
   * @param query gives the count so far
   */
  private record Counter(Db db, String term, String query) {
    long tests(String match) throws SQLException {
      long before = Long.parseLong(db.rows(query).get(0));
      Object[] parameters = match.contains("?") ? new Object[] {2} : new Object[0];
      assertThat(db.rows("SELECT COUNT(*), COUNT(b.n) FROM a " + match.formatted(term), parameters))
          .containsExactly(ROWS + " 0");
      return Long.parseLong(db.rows(query).get(0)) - before;
    }

    void assertLinear(String match) throws SQLException {
      assertThat(tests(match)).as(match).isLessThan(3 * ROWS);
      System.setProperty(Shortcut.PROPERTY, "distance_bounds");
      try {
        assertQuadratic(match + " LIMIT 1");
      } finally {
        System.clearProperty(Shortcut.PROPERTY);
      }
    }

    void assertQuadratic(String match) throws SQLException {
      assertThat(tests(match)).as(match).isGreaterThanOrEqualTo(ROWS * ROWS);
    }
  }

  static Stream<String> h2() {
    return Stream.of(Db.newUrl(), Servers.newH2Url());
  }

  @ParameterizedTest
  @MethodSource("h2")
  void staleRowsCostFewTestsOnH2(String url) throws SQLException {
    try (Db db = Db.open(url)) {
      db.run("SET @calls = 1000");
      Counter counter =
          new Counter(db, "SET(@calls, @calls + 1) NOT IN (a.n, b.n)", "SELECT @calls");
      checkCosts(counter, Stream.concat(ON_TIMES.stream(), ON_H2_TIMES.stream()).toList());
    }
  }

  @Test
  @Tag("postgresql")
  void staleRowsCostFewTestsOnPostgreSql() throws SQLException {
    try (Db db = Db.open(Servers.newPostgreSqlUrl())) {
      db.run("CREATE SEQUENCE calls");
      db.run(
          "CREATE FUNCTION counted(INT, INT) RETURNS BOOLEAN LANGUAGE plpgsql COST 0.001"
              + " AS 'BEGIN RETURN nextval(''calls'') > 0; END'");
      checkCosts(new Counter(db, "counted(a.n, b.n)", "SELECT nextval('calls')"), ON_TIMES);
    }
  }

  private static void checkCosts(Counter counter, List<String> onTimes) throws SQLException {
    load(counter.db, "INT", values(n -> "" + (1000 + n)), values(n -> "" + n));
    counter.assertLinear("ASOF LEFT JOIN b ON a.t >= b.t AND %s AND a.t - b.t <= 2");
    for (String term : ON_NUMBERS) {
      counter.assertLinear(rolling(term, "NEAREST WITH AUDIT"));
    }
    counter.assertQuadratic(rolling("a.t - b.t <= b.n", "BACK"));
    counter.assertQuadratic(rolling("a.t - b.t <= 2 * RANDOM()", "BACK"));
    load(counter.db, "INT", values(n -> "" + n), values(n -> "" + (1000 + n)));
    for (String term : List.of("b.t <= a.t + 2", "b.t - a.n < a.t", "ABS(b.t - a.t) < 3")) {
      counter.assertLinear(rolling(term, "FORWARD WITH AUDIT"));
    }
    load(
        counter.db,
        "TIMESTAMP",
        values(n -> (2200 + n) + "-01-01"),
        values(n -> (2000 + n) + "-01-01"));
    for (String term : onTimes) {
      counter.assertLinear(rolling(term, "BACK"));
    }
  }

  private static String rolling(String term, String roll) {
    return "ROLLING MATCH b ON %s AND " + term + " ROLL t " + roll;
  }

  @ParameterizedTest
  @MethodSource("h2")
  void awkwardValuesGiveTheSameRowsOnH2(String url) throws SQLException {
    try (Db db = Db.open(url)) {
      checkAwkwardValues(db);
      load(db, "TIMESTAMP", gap(), gap());
      for (String term : ON_H2_TIMES) {
        DistanceCheck.sameWithout(db.connection(), term);
      }
    }
  }

  @Test
  @Tag("postgresql")
  void awkwardValuesGiveTheSameRowsOnPostgreSql() throws SQLException {
    try (Db db = Db.open(Servers.newPostgreSqlUrl())) {
      checkAwkwardValues(db);
      load(db, "TIME", List.of("23:59", "00:30"), List.of("22:00", "23:30", "00:10"));
      DistanceCheck.sameWithout(db.connection(), "b.t + INTERVAL '2' HOUR >= a.t");
      List<String> autumn = List.of("2024-11-03 05:45Z", "2024-11-03 06:15Z");
      load(db, "TIMESTAMPTZ", List.of("2024-11-04 06:30Z"), autumn);
      DistanceCheck.sameWithout(db.connection(), "b.t + INTERVAL '1' DAY >= a.t");
    }
  }

  private static void checkAwkwardValues(Db db) throws SQLException {
    db.run("SET TIME ZONE 'America/New_York'");
    List<String> floats =
        List.of("-Infinity", "-Infinity", "-7", "0", "1", "1", "2.5", "9", "Infinity", "NaN");
    load(db, "DOUBLE PRECISION", floats, floats);
    for (String term :
        List.of(
            "a.t - b.t <= 2",
            "a.t - b.t > 2",
            "b.t - a.t > CAST('Infinity' AS DOUBLE PRECISION)",
            "b.t + CAST('Infinity' AS DOUBLE PRECISION) > a.t",
            "ABS(a.t - b.t) < NULLIF(a.n, 4)",
            "ABS(a.t - b.t) > 2",
            "b.t NOT BETWEEN a.t - 2 AND a.t",
            "a.t - b.t <= 2 OR b.n = 0",
            "b.t BETWEEN a.t - 5 AND a.t - 2 AND a.n <> b.n")) {
      DistanceCheck.sameWithout(db.connection(), term);
    }
    load(
        db,
        "TIMESTAMP",
        List.of("2023-02-28 12:00:00"),
        List.of("2023-01-30 23:00:00", "2023-01-31 01:00:00"));
    DistanceCheck.sameWithout(db.connection(), "b.t + INTERVAL '1' MONTH >= a.t");
    load(db, "TIMESTAMP", gap(), gap());
    String zoned = "CAST(a.t AS DATE) + TIME WITH TIME ZONE '07:15:00+00'";
    DistanceCheck.sameWithout(db.connection(), "b.t >= " + zoned);
    for (String term : ON_TIMES) {
      DistanceCheck.sameWithout(db.connection(), term);
    }
    db.run("ALTER TABLE a ALTER COLUMN t SET DATA TYPE DATE");
    DistanceCheck.sameWithout(db.connection(), "b.t <= a.t + TIME WITH TIME ZONE '07:15:00+00'");
  }

  /** Clock readings around the hour that New York skipped. */
  private static List<String> gap() {
    return Stream.of("01:59", "02:30", "03:00", "03:00", "03:02", "05:00")
        .map(time -> "2024-03-10 " + time + ":00")
        .toList();
  }

  private static List<String> values(IntFunction<String> value) {
    return IntStream.range(0, ROWS).mapToObj(value).toList();
  }

  private static void load(Db db, String type, List<String> left, List<String> master)
      throws SQLException {
    for (String table : List.of("a", "b")) {
      List<String> values = table.equals("a") ? left : master;
      db.run("DROP TABLE IF EXISTS " + table);
      db.run("CREATE TABLE %s (n INT, t %s)".formatted(table, type));
      db.run(
          IntStream.range(0, values.size())
              .mapToObj(n -> "(%d, '%s')".formatted(n, values.get(n)))
              .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
    }
  }
}
