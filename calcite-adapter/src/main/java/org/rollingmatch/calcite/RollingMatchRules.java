package org.rollingmatch.calcite;

import java.util.List;
import java.util.function.Predicate;
import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.metadata.RelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.rollingmatch.calcite.rel.EnumerableMergeScanMatch;
import org.rollingmatch.calcite.rel.FilterIntoMatchRule;
import org.rollingmatch.calcite.rel.MergeScanMatchRule;
import org.rollingmatch.calcite.rel.RollingMatch;

/** The planner rules for a match that Calcite runs. */
public final class RollingMatchRules {
  /** Gives an {@link EnumerableMergeScanMatch} that sorts its inputs. */
  public static final RelOptRule MERGE_SCAN =
      MergeScanMatchRule.of(
          "EnumerableMergeScanMatchRule",
          EnumerableConvention.INSTANCE,
          EnumerableMergeScanMatch::sorting);

  /** Gives one that streams, where both inputs are sorted by their keys and roll values. */
  public static final RelOptRule STREAMING_MERGE_SCAN =
      MergeScanMatchRule.of(
          "EnumerableMergeScanMatchRule:streams",
          EnumerableConvention.INSTANCE,
          EnumerableMergeScanMatch::streaming);

  /** Moves left-only filters, and filters on keys, below a match. */
  public static final RelOptRule FILTER_INTO_MATCH = new FilterIntoMatchRule();

  /** Calcite's own rule also takes a projection that a JDBC source runs, and fails on it. */
  private static final RelOptRule WINDOW =
      windowRule("LogicalProjectToWindowRule", Project::containsOver);

  /** A source would number rows in the order of its own plan, rather than in stored order. */
  private static final RelOptRule NUMBER_ROWS_HERE =
      windowRule(
          "RowNumberToWindowRule",
          project -> project.getProjects().stream().anyMatch(MatchInput::isRowNumber));

  private RollingMatchRules() {}

  private static RelOptRule windowRule(String name, Predicate<LogicalProject> applies) {
    return CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW
        .config
        .withOperandSupplier(
            operand -> operand.operand(LogicalProject.class).predicate(applies).anyInputs())
        .withDescription(name)
        .toRule();
  }

  /**
   * Adds these rules to a planner. It also removes Calcite's merge join and merge union, which
   * trust a source's order of text to be Java's and lose or repeat rows where it is not; and it
   * keeps Calcite's rule for windows away from what a JDBC source runs.
   */
  public static void register(RelOptPlanner planner) {
    planner.addRule(MERGE_SCAN);
    planner.addRule(STREAMING_MERGE_SCAN);
    planner.addRule(FILTER_INTO_MATCH);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_UNION_RULE);
    if (planner.removeRule(CoreRules.PROJECT_TO_LOGICAL_PROJECT_AND_WINDOW)) {
      planner.addRule(WINDOW);
    }
  }

  /** Calcite's standard program, with these rules and with a match's metadata and trimming. */
  public static Program program() {
    RelMetadataProvider metadata = RollingMatchMetadata.PROVIDER;
    Program trim =
        (planner, node, traits, materializations, lattices) -> {
          register(planner);
          return new RollingMatchTrimmer(
                  RelFactories.LOGICAL_BUILDER.create(node.getCluster(), null))
              .trim(node);
        };
    Program prepare =
        (planner, node, traits, materializations, lattices) -> Decorrelation.prepare(node);
    return Programs.sequence(
        Programs.subQuery(metadata),
        prepare,
        Programs.decorrelate(),
        Programs.measure(metadata),
        // Before trimming, so that a column that only a filter reads stays in its source.
        withMatch(CoreRules.FILTER_PROJECT_TRANSPOSE, FILTER_INTO_MATCH),
        trim,
        withMatch(NUMBER_ROWS_HERE),
        prepare,
        Programs.standard(metadata, false));
  }

  /** Applies rules wherever they fit, to a plan that holds a match. */
  private static Program withMatch(RelOptRule... rules) {
    HepProgram steps = HepProgram.builder().addRuleCollection(List.of(rules)).build();
    Program program = Programs.of(steps, true, RollingMatchMetadata.PROVIDER);
    return (planner, node, traits, materializations, lattices) ->
        RollingMatch.isIn(node)
            ? program.run(planner, node, traits, materializations, lattices)
            : node;
  }
}
