package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.schema.impl.ScalarFunctionImpl;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.DistanceCheck;

/** A term of ON that limits the distance ends the walk, and changes no row. */
public class DistanceBoundsTest {
  private static final AtomicLong CALLS = new AtomicLong();

  /** Counts the pairs that are tested. */
  public static boolean counted(int left, int master) {
    return CALLS.incrementAndGet() > 0;
  }

  @Test
  void staleRowsCostFewTests() throws SQLException {
    assertFewTests(
        "CAST(x + %d AS INT)",
        "a.t - b.t <= 2",
        "a.t < b.t + a.n",
        "a.t - b.t <= 2.5",
        "b.t BETWEEN a.t - 5 AND a.t",
        "a.t - b.t BETWEEN 0 AND 5",
        "ABS(a.t - b.t) <= 3");
    assertFewTests(
        "DATEADD(DAY, x + %d, TIMESTAMP '2000-01-01 00:00:00')",
        "b.t >= a.t - INTERVAL '1' MONTH",
        "b.t + INTERVAL '5' SECOND >= a.t",
        "(a.t - b.t) DAY <= INTERVAL '5' DAY");
    assertFewTests("DATEADD(DAY, x + %d, DATE '2000-01-01')", "b.t + INTERVAL '5' DAY >= a.t");
  }

  private static void assertFewTests(String value, String... terms) throws SQLException {
    String table =
        "CREATE TABLE %s AS SELECT CAST(x AS INT) n, %s t FROM SYSTEM_RANGE(1, 100) r(x)";
    try (Database db =
        new Database(
            table.formatted("a", value.formatted(1000)),
            table.formatted("b", value.formatted(0)))) {
      db.root()
          .subSchemas()
          .get("H2")
          .add("COUNTED", ScalarFunctionImpl.create(DistanceBoundsTest.class, "counted"));
      String sql =
          "SELECT COUNT(*), COUNT(b.n) FROM a ROLLING MATCH b ON counted(a.n, b.n) AND %s"
              + " ROLL t NEAREST WITH AUDIT";
      CALLS.set(0);
      db.rows(sql.formatted("a.n + b.n < 0"));
      assertThat(CALLS.get()).isGreaterThanOrEqualTo(100 * 100);
      for (String term : terms) {
        CALLS.set(0);
        assertThat(db.rows(sql.formatted(term))).isEqualTo("100,0");
        assertThat(CALLS.get()).as(term).isLessThan(300);
      }
    }
  }

  @Test
  void integersThatWrapAroundGiveTheSameRows() throws SQLException {
    try (Database db =
        new Database(
            "CREATE TABLE a (n INT, t INT)",
            "INSERT INTO a VALUES (1, 2000000000), (2, -2000000000), (3, 5), (4, 0), (5, NULL)",
            "CREATE TABLE b (n INT, t INT)",
            "INSERT INTO b VALUES (1, -2147483648), (2, -2000000000), (3, 1), (4, 2147483647)")) {
      for (String term :
          List.of("a.t - b.t <= 2", "b.t - a.t <= 2", "b.t + 2 < a.t", "ABS(a.t - b.t) < 1")) {
        DistanceCheck.sameWithout(db.calcite, term);
      }
    }
  }
}
