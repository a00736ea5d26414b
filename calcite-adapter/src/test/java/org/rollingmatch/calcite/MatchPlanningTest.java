package org.rollingmatch.calcite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.apache.calcite.plan.RelOptPlanner.CannotPlanException;
import org.junit.jupiter.api.Test;
import org.rollingmatch.calcite.host.MatchPlanning;
import org.rollingmatch.calcite.host.MatchPlanning.Input;
import org.rollingmatch.calcite.rel.LogicalRollingMatch;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.plan.AccessPath;

class MatchPlanningTest {
  private static final MatchOptions BACK = MatchOptions.of(Join.LEFT, Direction.BACK, false);
  private static final List<String> TERMS = List.of("key a.id = b.id", "roll a.t TO b.t");
  private static final Input FEW = new Input("A", 10, false);
  private static final Input MANY = new Input("B", 1e6, false);
  private static final Input INDEXED = new Input("B", 1e6, true);

  @Test
  void theRuleRewritesTheLogicalNode() {
    LogicalRollingMatch before = MatchPlanning.logical(BACK, TERMS, FEW, MANY);
    assertThat(MatchPlanning.explain(before))
        .isEqualTo(
            """
            LogicalRollingMatch(match=[LEFT BACK], terms=[key a.id = b.id, roll a.t TO b.t])
              Scan(left=[A], rows=[10])
              Scan(master=[B], rows=[1000000])\
            """);
    assertThat(MatchPlanning.explain(MatchPlanning.optimize(before, MatchPlanning.rules(MANY))))
        .isEqualTo(
            """
            MergeScanMatch(match=[LEFT BACK], terms=[key a.id = b.id, roll a.t TO b.t])
              Scan(left=[A], rows=[10])
              Scan(master=[B], rows=[1000000])\
            """);
  }

  @Test
  void withoutTheRuleThereIsNoPlan() {
    LogicalRollingMatch match = MatchPlanning.logical(BACK, TERMS, FEW, MANY);
    assertThatThrownBy(() -> MatchPlanning.optimize(match, List.of()))
        .isInstanceOf(CannotPlanException.class);
  }

  @Test
  void aSmallLeftProbesAnIndex() {
    MatchPlanning planning = MatchPlanning.plan(BACK, TERMS, FEW, INDEXED);
    assertThat(planning.path()).isEqualTo(AccessPath.INDEX_PROBES);
    assertThat(planning.explain())
        .startsWith("MergeScanMatch(")
        .endsWith("IndexProbes(master=[B], indexedRows=[1000000])");
  }

  @Test
  void aLargeLeftOrAMissingIndexScans() {
    assertThat(MatchPlanning.plan(BACK, TERMS, MANY, INDEXED).path()).isEqualTo(AccessPath.SCAN);
    assertThat(MatchPlanning.plan(BACK, TERMS, FEW, MANY).path()).isEqualTo(AccessPath.SCAN);
  }

  @Test
  void emptyInputsHaveAPlan() {
    Input empty = new Input("A", 0, true);
    assertThat(MatchPlanning.plan(BACK, List.of(), empty, empty).explain())
        .startsWith("MergeScanMatch(match=[LEFT BACK])");
  }
}
