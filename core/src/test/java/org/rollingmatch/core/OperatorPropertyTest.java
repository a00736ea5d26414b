package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.Scenario;

/** Every way through the operator against the nested loop. */
class OperatorPropertyTest {
  private static void forScenarios(int count, Feature[] missing, Consumer<ScenarioPlan> check) {
    Set<Feature> features = Feature.allBut(missing);
    features.remove(Feature.MIXED_KEY_TYPES);
    for (int seed = 0; seed < count; seed++) {
      check.accept(new ScenarioPlan(Scenario.random(seed, features)));
    }
  }

  @ParameterizedTest
  @CsvSource({"1000000000, 4000", "3000, 600"})
  void runsWithinAnyBudget(long bytes, int scenarios) {
    MemoryBudget budget = MemoryBudget.of(bytes);
    forScenarios(
        scenarios,
        new Feature[0],
        given -> {
          MatchOperator operator =
              new MatchOperator(given.plan(), new Workspace(budget, SpillFile::create, () -> {}));
          List<MatchResult> results = new ArrayList<>();
          given.verify(
              () -> {
                results.add(operator.run(Plans.source(given.left()), Plans.source(given.master())));
                return results.get(0).open();
              });
          results.forEach(MatchResult::close);
          assertThat(budget.reserved()).isZero();
        });
  }

  @Test
  void streamsSortedInputs() {
    forScenarios(1_500, new Feature[0], given -> stream(given, MatchOperator.Ties.STORED_ORDER));
  }

  @Test
  void failsOnTiesWithoutAStoredOrder() {
    forScenarios(
        1_500,
        new Feature[] {Feature.STORED_ORDER},
        given -> stream(given, MatchOperator.Ties.FAIL));
  }

  private static void stream(ScenarioPlan given, MatchOperator.Ties ties) {
    MatchPlan plan = given.plan();
    given.verify(
        () ->
            new MatchOperator(plan, Plans.ROOMY)
                .stream(
                    sorted(given.left(), RowLayout.left(plan)),
                    sorted(given.master(), RowLayout.master(plan)),
                    ties));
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
