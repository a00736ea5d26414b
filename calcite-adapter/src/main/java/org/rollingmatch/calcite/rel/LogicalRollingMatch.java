package org.rollingmatch.calcite.rel;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelCollationTraitDef;
import org.apache.calcite.rel.RelNode;
import org.rollingmatch.core.MatchOptions;

/** A match that no rule has yet given a way to run. */
public final class LogicalRollingMatch extends RollingMatch {
  private LogicalRollingMatch(
      RelTraitSet traits, RelNode left, RelNode master, MatchOptions options, MatchTerms terms) {
    super(traits, left, master, options, terms);
  }

  public static LogicalRollingMatch create(
      RelNode left, RelNode master, MatchOptions options, MatchTerms terms) {
    RelOptCluster cluster = left.getCluster();
    RelTraitSet traits =
        cluster
            .traitSetOf(Convention.NONE)
            .replaceIfs(
                RelCollationTraitDef.INSTANCE,
                () ->
                    keepsLeftOrder(options)
                        ? cluster.getMetadataQuery().collations(left)
                        : List.of());
    return new LogicalRollingMatch(traits, left, master, options, terms);
  }

  /** A planner calls this when it first meets a match, so a match brings its own rules. */
  @Override
  public void register(RelOptPlanner planner) {
    if (terms() instanceof MatchCondition) {
      PlannerRules.register(planner);
    }
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new LogicalRollingMatch(traits, inputs.get(0), inputs.get(1), options(), terms());
  }
}
