package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.Scenario;

/** Every way through the operator against the nested loop. {@code -Dtimes=50} tries more. */
class OperatorPropertyTest {
  private static final int SEEDS_A_TEST = 100;
  private static final int TIMES = Integer.getInteger("times", 1);

  private static Stream<DynamicTest> forScenarios(
      int count, Set<Feature> features, Consumer<ScenarioPlan> check) {
    features.remove(Feature.MIXED_KEY_TYPES);
    return DynamicTest.stream(
        IntStream.iterate(0, first -> first < count * TIMES, first -> first + SEEDS_A_TEST).boxed(),
        first -> "from seed " + first,
        first ->
            IntStream.range(first, first + SEEDS_A_TEST)
                .forEach(seed -> check.accept(new ScenarioPlan(Scenario.random(seed, features)))));
  }

  @TestFactory
  Stream<DynamicTest> runsInMemory() {
    return forScenarios(6_000, Feature.allBut(), given -> run(given, MemoryBudget.of(1L << 30)));
  }

  @TestFactory
  Stream<DynamicTest> runsSortedOnDisk() {
    return forScenarios(
        800,
        Feature.allBut(),
        given -> {
          System.setProperty(Shortcut.PROPERTY, Shortcut.PARTS.name());
          try {
            run(given, MemoryBudget.of(3_000));
          } finally {
            System.clearProperty(Shortcut.PROPERTY);
          }
        });
  }

  /**
   * The budget is a share of what the inputs need. A fair number of the matches must then be cut.
   */
  @Test
  void runsInParts() {
    Set<Feature> features = Feature.allBut(Feature.MIXED_KEY_TYPES);
    long parted =
        IntStream.range(0, 3_000 * TIMES)
            .filter(
                seed -> {
                  ScenarioPlan given = new ScenarioPlan(Scenario.random(seed, features));
                  return run(
                          given,
                          MemoryBudget.of(
                              (given.left().size() + given.master().size()) * (20L + seed % 90)))
                      == MatchResult.Storage.IN_PARTS;
                })
            .count();

    assertThat(parted).isGreaterThan(300L * TIMES);
  }

  @TestFactory
  Stream<DynamicTest> streamsSortedInputs() {
    return forScenarios(2_000, Feature.allBut(), given -> stream(given, Ties.STORED_ORDER));
  }

  @TestFactory
  Stream<DynamicTest> failsOnTiesWithoutAStoredOrder() {
    return forScenarios(
        2_000, Feature.allBut(Feature.STORED_ORDER), given -> stream(given, Ties.FAIL));
  }

  /** Null if the match failed, as it should have. */
  private static MatchResult.Storage run(ScenarioPlan given, MemoryBudget budget) {
    MatchOperator operator =
        new MatchOperator(given.plan(), new MatchContext(budget, SpillFile::create, () -> {}));
    List<MatchResult> results = new ArrayList<>();
    given.verify(
        () -> {
          results.add(operator.run(Plans.source(given.left()), Plans.source(given.master())));
          return results.get(0).open();
        },
        false);
    results.forEach(MatchResult::close);
    assertThat(budget.reserved()).isZero();
    return results.isEmpty() ? null : results.get(0).storage();
  }

  private static void stream(ScenarioPlan given, Ties ties) {
    MatchPlan plan = given.plan();
    given.verify(
        () ->
            new MatchOperator(plan, Plans.ROOMY)
                .stream(
                    sorted(given.left(), RowLayout.left(plan)),
                    sorted(given.master(), RowLayout.master(plan)),
                    ties),
        true);
  }

  private static RowSource sorted(List<Object[]> rows, RowLayout layout) {
    Map<Boolean, List<Row>> parts =
        rows.stream()
            .map(cells -> layout.row(0, cells))
            .collect(Collectors.partitioningBy(layout::canMatch));
    List<Row> all = new ArrayList<>(parts.get(true));
    all.sort(layout::compare);
    all.addAll(all.size() / 2, parts.get(false));
    return Plans.source(all.stream().map(Row::cells).toList());
  }
}
