package org.rollingmatch.calcite;

import java.util.List;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.metadata.RelMetadataProvider;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;
import org.rollingmatch.calcite.rel.PlannerRules;
import org.rollingmatch.calcite.rel.RollingMatch;

/** The planner rules for a match that Calcite runs. */
public final class RollingMatchRules {
  /** Implements a match by a merge scan that sorts its inputs first. */
  public static final RelOptRule MERGE_SCAN = PlannerRules.MERGE_SCAN;

  /** Implements it by one that streams, where both inputs are sorted by keys and roll values. */
  public static final RelOptRule STREAMING_MERGE_SCAN = PlannerRules.STREAMING_MERGE_SCAN;

  /** Moves left-only filters, and filters on keys, below a match. */
  public static final RelOptRule FILTER_INTO_MATCH = PlannerRules.FILTER_INTO_MATCH;

  /** A source would number rows in the order of its own plan, rather than in stored order. */
  private static final RelOptRule NUMBER_ROWS_HERE =
      PlannerRules.projectToWindow(
          "RowNumberToWindowRule",
          project -> project.getProjects().stream().anyMatch(MatchInput::isRowNumber));

  private RollingMatchRules() {}

  /**
   * Adds these rules to a planner. It also removes Calcite's merge join and merge union, which
   * trust a source's order of text to be Java's and lose or repeat rows where it is not, and two
   * rules for semi-joins, which lose rows beside an aggregate of nothing. So it does the rule that
   * moves a sort below a projection, which can lose an ORDER BY. And it keeps Calcite's rule for
   * window functions away from what a JDBC source runs.
   */
  public static void register(RelOptPlanner planner) {
    PlannerRules.register(planner);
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
        // The standard program decorrelates again, and trimming may have removed what prepare
        // added.
        prepare,
        (planner, node, traits, materializations, lattices) -> NullGuards.keep(node),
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
