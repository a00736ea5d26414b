package org.rollingmatch.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Period;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.Scenario.Table;

class ScenarioTest {
  @Test
  void seedsRepeatAndReachEveryTypeAndOutcome() {
    Set<Object> seen = new HashSet<>();
    for (long seed = 0; seed < 500; seed++) {
      Scenario scenario = Scenario.random(seed, Feature.allBut());
      assertThat(Scenario.random(seed, Feature.allBut())).isEqualTo(scenario);
      Expected expected = NestedLoop.solve(scenario);
      scenario.leftTable().columns().forEach(column -> seen.add(column.type()));
      expected.answers().forEach(answer -> seen.add(answer.status()));
      seen.add(expected.fails() ? "error" : expected.warnedRows() > 0 ? "warning" : "quiet");
    }
    assertThat(seen)
        .containsAll(EnumSet.allOf(ColumnType.class))
        .contains("MATCHED", "NULL_ROLL", "NO_MASTER", "NO_CANDIDATE", "OUT_OF_LIMIT")
        .contains("error", "warning", "quiet");
  }

  @Test
  void h2StoresExactlyTheGeneratedValues() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
        Statement statement = connection.createStatement()) {
      for (long seed = 0; seed < 300; seed++) {
        Scenario scenario = Scenario.random(seed, Feature.allBut(Feature.LARGE_TABLES));
        JdbcCheck.load(connection, Dialect.H2, scenario);
        for (Table table : List.of(scenario.leftTable(), scenario.masterTable())) {
          ResultSet result = statement.executeQuery("TABLE " + table.name());
          for (List<Object> row : table.rows()) {
            assertThat(result.next()).isTrue();
            for (int c = 0; c < row.size(); c++) {
              Object value = row.get(c);
              Object stored =
                  value == null
                      ? result.getObject(c + 1)
                      : result.getObject(c + 1, value.getClass());
              assertThat(plain(stored)).as("seed %d", seed).isEqualTo(plain(value));
            }
          }
        }
      }
    }
  }

  private static Object plain(Object value) {
    if (value instanceof Double || value instanceof Float) {
      return Double.toString(((Number) value).doubleValue() + 0.0);
    }
    if (value instanceof Period period) {
      return period.normalized();
    }
    return value instanceof BigDecimal number ? number.stripTrailingZeros() : value;
  }

  @Test
  void wrongRowsFailWithTheSeedAndTheSql() throws SQLException {
    Scenario scenario = Scenario.random(7, Feature.allBut());
    ScenarioSql.Query wrong = new ScenarioSql.Query("SELECT -1, 0, 'MATCHED', 0, 0", List.of());
    try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:")) {
      assertThatThrownBy(() -> JdbcCheck.clause(connection, scenario, wrong))
          .isInstanceOf(AssertionError.class)
          .hasMessageContainingAll("seed 7", wrong.sql(), "lft", "mst");
    }
  }
}
