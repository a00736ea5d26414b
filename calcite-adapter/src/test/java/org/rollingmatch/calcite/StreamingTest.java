package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.sql.Statement;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.util.ImmutableIntList;
import org.junit.jupiter.api.Test;
import org.rollingmatch.core.memory.MemoryBudget;

/** Inputs that claim to be sorted are matched as they arrive, and the claim is checked. */
class StreamingTest {
  private static final RelCollation BY_KEY_AND_TIME = RelCollations.of(ImmutableIntList.of(0, 1));
  private static final String MATCH = "SELECT l.t, m.t FROM l ROLLING MATCH m USING (k) ROLL t";

  private static CountedTable sorted(long size, long step, RelCollation... claim) {
    return new CountedTable(size, i -> new Object[] {i * step / 1000, i * step, i}, claim);
  }

  private static Database over(CountedTable left, CountedTable master) throws SQLException {
    Database database = new Database();
    database.root().add("L", left);
    database.root().add("M", master);
    return database;
  }

  @Test
  void theFirstRowsOfEndlessInputsComeAtOnce() throws SQLException {
    CountedTable left = sorted(1L << 50, 3, BY_KEY_AND_TIME);
    CountedTable master = sorted(1L << 50, 2, BY_KEY_AND_TIME);
    try (Database database = over(left, master)) {
      assertThat(database.rows("EXPLAIN PLAN FOR " + MATCH + " ORDER BY k, l.t"))
          .contains("streams=[true]")
          .doesNotContain("Sort");
      assertThat(database.rows(MATCH + " WHERE l.v > 0 LIMIT 3")).isEqualTo("3,2 6,6 9,8");
      assertThat(left.rowsRead.get() + master.rowsRead.get()).isLessThan(20);
      assertThat(left.open.get() + master.open.get()).isZero();
    }
  }

  @Test
  void aFalseClaimIsAnError() throws SQLException {
    CountedTable left = sorted(3, 3, BY_KEY_AND_TIME);
    CountedTable master =
        new CountedTable(9, i -> new Object[] {0L, i == 8 ? 1 : 2 * i, i}, BY_KEY_AND_TIME);
    try (Database database = over(left, master)) {
      assertThatThrownBy(() -> database.rows(MATCH))
          .isInstanceOf(SQLException.class)
          .hasMessageContaining("M claims to be sorted");
      assertThat(left.open.get() + master.open.get()).isZero();
    }
  }

  @Test
  void theTwoZerosAreOneKeyHoweverTheyAreSorted() throws SQLException {
    String input =
        "(SELECT CAST(k AS DOUBLE) AS k, t FROM (VALUES ('0.0', 1), ('-0.0', 2)) v (k, t)"
            + " ORDER BY 1, 2 LIMIT 9)";
    try (Database database = new Database()) {
      assertThat(
              database.rows(
                  "SELECT m.t FROM %1$s l ROLLING MATCH %1$s m USING (k) ROLL t STRICTLY ORDER BY l.t"
                      .formatted(input)))
          .isEqualTo("- 1");
    }
  }

  @Test
  void anotherOrderIsNotStreamed() throws SQLException {
    try (Database database =
        over(sorted(3, 3, BY_KEY_AND_TIME), sorted(9, 2, RelCollations.of(1)))) {
      assertThat(database.rows("EXPLAIN PLAN FOR " + MATCH + " ORDER BY k, l.t"))
          .contains("EnumerableMergeScanMatch")
          .doesNotContain("streams", "Sort");
      assertThat(database.rows(MATCH)).isEqualTo("0,0 3,2 6,6");
      assertThat(MemoryBudget.shared().reserved()).isZero();
    }
  }

  @Test
  void aCancelStopsTheMatchAndFreesItsInputs() throws SQLException {
    Statement[] running = new Statement[1];
    CountedTable master =
        new CountedTable(
            1L << 50,
            i -> {
              if (i == 5000) {
                cancel(running[0]);
              }
              return new Object[] {0L, i, i};
            });
    try (Database database = over(sorted(3, 3), master);
        Statement statement = database.calcite.createStatement()) {
      running[0] = statement;
      assertThatThrownBy(() -> statement.executeQuery(MATCH)).hasMessageContaining("canceled");
      assertThat(master.open.get()).isZero();
      assertThat(MemoryBudget.shared().reserved()).isZero();
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }
}
