package org.rollingmatch.calcite.rel;

import java.util.List;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.AccessPath;

/** The physical match: the core operator's merge scan over both inputs. */
public class MergeScanMatch extends RollingMatch {
  private final AccessPath path;

  public MergeScanMatch(
      RelTraitSet traits,
      RelNode left,
      RelNode master,
      MatchOptions options,
      MatchTerms terms,
      AccessPath path) {
    super(traits, left, master, options, terms);
    this.path = path;
  }

  /** How the master's rows are read. */
  public final AccessPath path() {
    return path;
  }

  @Override
  public RelNode copy(RelTraitSet traits, List<RelNode> inputs) {
    return new MergeScanMatch(traits, inputs.get(0), inputs.get(1), options(), terms(), path);
  }

  @Override
  public RelOptCost computeSelfCost(RelOptPlanner planner, RelMetadataQuery mq) {
    double rows = path.cost(mq.getRowCount(left), mq.getRowCount(right));
    return planner.getCostFactory().makeCost(rows, rows, 0);
  }
}
