package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A join into a match on an embedded H2 tests a few pairs for each row, and not all pairs. */
public class JoinIntoAMatchTest {
  private static final int ROWS = 1_000;
  private static final AtomicInteger CALLS = new AtomicInteger();

  /** H2 calls this for each search, and for each pair that the search finds. */
  public static int counted(int value) {
    CALLS.incrementAndGet();
    return value;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "l.t = COUNTED(d.t)",
        "m.v = COUNTED(d.t)",
        "l.t = CAST(COUNTED(d.t) AS DOUBLE)",
        "(l.study, m.v) = (d.study, COUNTED(d.t) * 1.0)",
        "l.study = COUNTED(d.study) AND l.t = COUNTED(d.t)"
      })
  void pairsGrowWithTheRows(String on) throws SQLException {
    try (Db db = Db.open(Db.newUrl())) {
      db.run("CREATE ALIAS COUNTED DETERMINISTIC FOR '" + getClass().getName() + ".counted'");
      db.run("CREATE TABLE n (study INT, t INT) AS SELECT 1, x FROM SYSTEM_RANGE(1, " + ROWS + ")");
      db.run("CREATE TABLE m AS SELECT t, t v FROM n");
      CALLS.set(0);
      assertThat(
              db.rows("SELECT COUNT(m.v) FROM n d LEFT JOIN (n l ROLLING MATCH m ROLL t) ON " + on))
          .containsExactly(String.valueOf(ROWS));
      assertThat(CALLS.get()).isBetween(ROWS, 20 * ROWS);
    }
  }
}
