package org.rollingmatch.spark;

import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.NestedLoop;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.Window;

/** Random matches against the nested loop. {@code -Dscenarios=1000} tries more. */
class PropertyTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 80);

  @TestFactory
  Stream<DynamicTest> unsplit() {
    return tests(SCENARIOS, scenario -> true, false);
  }

  @TestFactory
  Stream<DynamicTest> windowsThatMayNotBeSplit() {
    return tests(SCENARIOS / 4, scenario -> !scenario.options().window().equals(Window.NONE), true);
  }

  @TestFactory
  Stream<DynamicTest> split() {
    return tests(
        SCENARIOS / 6, scenario -> !scenario.options().through() && matchesOften(scenario), true);
  }

  @TestFactory
  Stream<DynamicTest> splitWithThrough() {
    return tests(
        SCENARIOS / 16, scenario -> scenario.options().through() && matchesOften(scenario), true);
  }

  /** A key is split only for the closest row. */
  private static boolean matchesOften(Scenario scenario) {
    return scenario.options().window().equals(Window.NONE)
        && NestedLoop.solve(scenario).rows().stream().filter(row -> row.masterId() != null).count()
            > 8;
  }

  private static Stream<DynamicTest> tests(int count, Predicate<Scenario> wanted, boolean split) {
    SparkSession spark = Sessions.local();
    return LongStream.iterate(0, seed -> seed + 1)
        .mapToObj(seed -> Scenario.random(seed, Feature.spark()))
        .filter(wanted)
        .limit(count)
        .map(
            scenario ->
                DynamicTest.dynamicTest(
                    "seed " + scenario.seed(),
                    () -> {
                      long seed = scenario.seed();
                      spark.conf().set(RollingMatch.SPLIT_EVERY, split ? 1 + seed % 4 : 0);
                      spark.conf().set("spark.sql.shuffle.partitions", 1 + seed % 3);
                      spark.conf().set("spark.sql.ansi.enabled", seed % 5 > 0);
                      SparkCheck.check(spark, scenario);
                    }));
  }
}
