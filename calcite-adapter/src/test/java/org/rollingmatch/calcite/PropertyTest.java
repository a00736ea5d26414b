package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.testkit.ColumnType;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.JdbcCheck;
import org.rollingmatch.testkit.OrderedCheck;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.ScenarioSql;

/** Seeded random matches against the nested loop. */
class PropertyTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 40);

  @AfterEach
  void restoreTheBudget() {
    System.clearProperty(MemoryBudget.PROPERTY);
  }

  @Test
  void overValues() throws SQLException {
    overValues(0, SCENARIOS);
  }

  @Test
  void rowsAndTexts() throws SQLException {
    try (Connection connection = CalciteConnections.open("jdbc:calcite:", new Properties())) {
      OrderedCheck.plain(Dialect.CALCITE).run(connection, SCENARIOS);
    }
  }

  @Test
  void spilled() throws SQLException {
    System.setProperty(MemoryBudget.PROPERTY, "1k");
    overValues(100_000, SCENARIOS / 2);
  }

  /** Calcite has no TIMESTAMP literals for the ten days that the Gregorian reform skipped. */
  private static List<Scenario> asValues(long firstSeed, int count) {
    return LongStream.iterate(firstSeed, seed -> seed + 1)
        .mapToObj(seed -> Scenario.random(seed, Feature.calcite()))
        .filter(scenario -> !scenario.toString().contains("1582-10"))
        .limit(count)
        .toList();
  }

  private static void overValues(long firstSeed, int count) throws SQLException {
    try (Connection connection = CalciteConnections.open("jdbc:calcite:", new Properties())) {
      for (Scenario scenario : asValues(firstSeed, count)) {
        JdbcCheck.clause(connection, Dialect.CALCITE, scenario);
      }
    }
  }

  @Test
  void overAJdbcSchemaWithAnIndex() throws SQLException {
    Set<Feature> features = Feature.calcite();
    features.add(Feature.LARGE_TABLES);
    features.remove(Feature.INTERVALS);

    for (long seed = 200_000; seed < 200_000 + SCENARIOS; seed++) {
      Scenario scenario = Scenario.random(seed, features);
      // Calcite's JDBC schema has no type for H2's interval columns.
      if (scenario.leftTable().columns().stream()
          .anyMatch(c -> c.type() == ColumnType.DURATION || c.type() == ColumnType.MONTHS)) {
        continue;
      }
      try (Database database = new Database()) {
        JdbcCheck.load(database.h2, Dialect.H2, scenario);
        database.run("CREATE INDEX ON mst (x, t, mid DESC)");
        JdbcCheck.clause(
            database.calcite,
            scenario,
            new ScenarioSql(scenario, Dialect.CALCITE).clause("lft", "mst"));
      }
    }
  }

  @Test
  void streamed() throws SQLException {
    int streamed = 0;
    try (Database database = new Database()) {
      for (Scenario scenario : asValues(300_000, SCENARIOS / 2)) {
        if (scenario.toString().matches("(?s).*(Infinity|NaN).*")) {
          continue; // Calcite's own sort fails on these.
        }
        ScenarioSql sql = new ScenarioSql(scenario, Dialect.CALCITE);
        // With a LIMIT the inputs are sorted anyway, so streaming is the cheaper plan.
        StringBuilder order = new StringBuilder(" ORDER BY ");
        for (int k = 1; k <= scenario.keys().size(); k++) {
          order.append("k").append(k).append(", ");
        }
        ScenarioSql.Query plain = sql.clause();
        ScenarioSql.Query sorted =
            new ScenarioSql.Query(
                plain
                    .sql()
                    .replaceFirst("\\) l ", order + "t LIMIT 999) l ")
                    .replaceFirst("\\) m ", order + "t, mid LIMIT 999) m "),
                plain.parameters());
        JdbcCheck.clause(database.calcite, scenario, sorted);
        if (sorted.parameters().isEmpty()
            && database.rows("EXPLAIN PLAN FOR " + sorted.sql()).contains("streams")) {
          streamed++;
        }
      }
    }
    assertThat(streamed).isGreaterThan(SCENARIOS / 8);
  }
}
