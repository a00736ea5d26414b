package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalProject;
import org.rollingmatch.calcite.rel.RollingMatch;

/**
 * Rewrites a plan that holds a match so that it avoids the bugs of Calcite's decorrelator, the step
 * that turns correlated subqueries into joins.
 */
final class Decorrelation {
  private Decorrelation() {}

  static RelNode prepare(RelNode plan) {
    return RollingMatch.isIn(plan) ? rewrite(plan, false) : plan;
  }

  private static RelNode rewrite(RelNode plan, boolean underCorrelate) {
    List<RelNode> inputs = new ArrayList<>();
    for (RelNode old : plan.getInputs()) {
      RelNode input = rewrite(old, underCorrelate || plan instanceof Correlate);
      boolean gainsColumns =
          (plan instanceof RollingMatch && holdsCorrelate(input))
              || (underCorrelate && isLimit(input) && !(plan instanceof Project));
      inputs.add(gainsColumns ? withFixedColumns(input) : input);
    }
    RelNode node = inputs.equals(plan.getInputs()) ? plan : plan.copy(plan.getTraitSet(), inputs);
    return node instanceof Correlate lateral ? keepingLeftRows(lateral) : node;
  }

  /**
   * A LATERAL aggregate has a row even if it reads none. The decorrelator knows that only under a
   * LEFT join, which then gives the same rows as an INNER one.
   */
  private static RelNode keepingLeftRows(Correlate lateral) {
    Double fewest = lateral.getCluster().getMetadataQuery().getMinRowCount(lateral.getRight());
    if (lateral.getJoinType() != JoinRelType.INNER || fewest == null || fewest < 1) {
      return lateral;
    }
    RelNode left =
        lateral.copy(
            lateral.getTraitSet(),
            lateral.getLeft(),
            lateral.getRight(),
            lateral.getCorrelationId(),
            lateral.getRequiredColumns(),
            JoinRelType.LEFT);
    return RelOptUtil.createCastRel(left, lateral.getRowType(), true);
  }

  /**
   * The decorrelator adds columns to a LATERAL join and to a LIMIT in a correlated subquery. Then a
   * match, and at times a join, reads the wrong columns. A projection puts them back where they
   * were.
   */
  private static RelNode withFixedColumns(RelNode input) {
    if (input instanceof Project) {
      return input;
    }
    return LogicalProject.create(
        input,
        List.of(),
        input.getCluster().getRexBuilder().identityProjects(input.getRowType()),
        input.getRowType(),
        Set.of());
  }

  private static boolean isLimit(RelNode node) {
    return node instanceof Sort sort && (sort.fetch != null || sort.offset != null);
  }

  private static boolean holdsCorrelate(RelNode node) {
    return node instanceof Correlate
        || node.getInputs().stream().anyMatch(Decorrelation::holdsCorrelate);
  }
}
