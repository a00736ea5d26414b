package org.rollingmatch.calcite.rel;

import java.util.function.Predicate;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.rules.CoreRules;

/**
 * The rules that a planner needs for a match that Calcite runs. Users reach them through {@code
 * RollingMatchRules}, which says what each does.
 */
public final class PlannerRules {
  public static final RelOptRule MERGE_SCAN =
      MergeScanMatchRule.of(
          "EnumerableMergeScanMatchRule",
          EnumerableConvention.INSTANCE,
          EnumerableMergeScanMatch::sorting);

  public static final RelOptRule STREAMING_MERGE_SCAN =
      MergeScanMatchRule.of(
          "EnumerableMergeScanMatchRule:streams",
          EnumerableConvention.INSTANCE,
          EnumerableMergeScanMatch::streaming);

  public static final RelOptRule FILTER_INTO_MATCH = new FilterIntoMatchRule();

  /** Calcite's own rule also takes a projection that a JDBC source runs, and fails on it. */
  private static final RelOptRule LOGICAL_PROJECT_TO_WINDOW =
      projectToWindow("LogicalProjectToWindowRule", Project::containsOver);

  private PlannerRules() {}

  /**
   * Calcite's rule that takes OVER calls out of a projection, for some logical projections only.
   */
  public static RelOptRule projectToWindow(String name, Predicate<LogicalProject> applies) {
    return CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW
        .config
        .withOperandSupplier(
            operand -> operand.operand(LogicalProject.class).predicate(applies).anyInputs())
        .withDescription(name)
        .toRule();
  }

  /** Adds our rules, and removes or replaces those of Calcite that go wrong on a JDBC source. */
  public static void register(RelOptPlanner planner) {
    planner.addRule(MERGE_SCAN);
    planner.addRule(STREAMING_MERGE_SCAN);
    planner.addRule(FILTER_INTO_MATCH);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_UNION_RULE);
    // These take an aggregate of no rows for no row, even if it has no GROUP BY and so gives one.
    planner.removeRule(CoreRules.PROJECT_TO_SEMI_JOIN);
    planner.removeRule(CoreRules.JOIN_TO_SEMI_JOIN);
    // Its projection keeps its claim of order when it is merged with one over a swapped join, and a
    // JDBC source is then sent no ORDER BY.
    planner.removeRule(CoreRules.SORT_PROJECT_TRANSPOSE);
    if (planner.removeRule(CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW)) {
      planner.addRule(LOGICAL_PROJECT_TO_WINDOW);
    }
  }
}
