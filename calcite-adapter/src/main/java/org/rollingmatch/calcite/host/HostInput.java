package org.rollingmatch.calcite.host;

import java.util.List;
import org.apache.calcite.plan.Convention;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.AbstractRelNode;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.rollingmatch.calcite.host.MatchPlanning.Input;
import org.rollingmatch.core.plan.AccessPath;

/**
 * An input that stays in the host database, which reads it for us. The planner knows only its size,
 * and prints it as Scan or IndexProbes.
 */
final class HostInput extends AbstractRelNode {
  static final Convention HOST = new Convention.Impl("HOST", RelNode.class);

  private final String role;
  private final Input input;
  private final AccessPath path;

  HostInput(RelOptCluster cluster, String role, Input input, AccessPath path) {
    super(cluster, cluster.traitSetOf(HOST));
    this.role = role;
    this.input = input;
    this.path = path;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return this;
  }

  @Override
  protected RelDataType deriveRowType() {
    return getCluster().getTypeFactory().builder().build();
  }

  @Override
  public double estimateRowCount(RelMetadataQuery mq) {
    return Double.isNaN(input.rows()) ? 1 : input.rows();
  }

  /** Reading is counted in the cost of the match. */
  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    return planner.getCostFactory().makeTinyCost();
  }

  @Override
  public String getRelTypeName() {
    return path == AccessPath.SCAN ? "Scan" : "IndexProbes";
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    // The planner tells the two paths apart by their terms, not by the type's name.
    String size = path == AccessPath.SCAN ? "rows" : "indexedRows";
    return writer
        .item(role, input.name())
        .itemIf(size, Math.round(input.rows()), !Double.isNaN(input.rows()));
  }
}
