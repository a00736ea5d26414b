package org.rollingmatch.calcite.host;

import static org.rollingmatch.calcite.host.HostInput.HOST;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.plan.ConventionTraitDef;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptCost;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.volcano.VolcanoPlanner;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.sql.SqlExplainLevel;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.calcite.rel.LogicalRollingMatch;
import org.rollingmatch.calcite.rel.MatchTerms;
import org.rollingmatch.calcite.rel.MergeScanMatch;
import org.rollingmatch.calcite.rel.MergeScanMatchRule;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.AccessPath;

/**
 * The planner's choice for a match whose inputs stay in their own database.
 *
 * @param explain the physical plan, a line for each node
 */
public record MatchPlanning(AccessPath path, String explain) {
  /**
   * What the planner knows of an input.
   *
   * @param rows an estimate, finite and not negative; NaN if there is none
   * @param indexed whether an index can find the neighbours of a left row
   */
  public record Input(String name, double rows, boolean indexed) {
    public Input {
      if (Double.isInfinite(rows) || rows < 0) {
        throw new IllegalArgumentException(name + " cannot have " + rows + " rows");
      }
    }
  }

  /**
   * Chooses the cheapest way to read the master.
   *
   * @param terms text for the plan, such as {@code key a.id = b.id}
   */
  public static MatchPlanning plan(
      MatchOptions options, List<String> terms, Input left, Input master) {
    MergeScanMatch best =
        (MergeScanMatch) optimize(logical(options, terms, left, master), rules(master));
    return new MatchPlanning(best.path(), explain(best));
  }

  /** The match before planning, in a planner of its own. */
  public static LogicalRollingMatch logical(
      MatchOptions options, List<String> terms, Input left, Input master) {
    VolcanoPlanner planner = new VolcanoPlanner();
    planner.addRelTraitDef(ConventionTraitDef.INSTANCE);
    RelOptCluster cluster = RelOptCluster.create(planner, RexBuilder.DEFAULT);
    cluster.setMetadataQuerySupplier(DirectMetadata::new);
    return LogicalRollingMatch.create(
        new HostInput(cluster, "left", left, AccessPath.SCAN),
        new HostInput(cluster, "master", master, AccessPath.SCAN),
        options,
        new Described(List.copyOf(terms)));
  }

  /** One rule for each way in which this master can be read. */
  public static List<RelOptRule> rules(Input master) {
    List<RelOptRule> rules = new ArrayList<>();
    for (AccessPath path : AccessPath.values()) {
      if (path == AccessPath.SCAN || master.indexed()) {
        rules.add(
            MergeScanMatchRule.of(
                "MergeScanMatchRule:" + path,
                HOST,
                match ->
                    new MergeScanMatch(
                        match.getTraitSet().replace(HOST),
                        match.getLeft(),
                        new HostInput(match.getCluster(), "master", master, path),
                        match.options(),
                        match.terms(),
                        path)));
      }
    }
    return rules;
  }

  /** The cheapest plan that the rules give. */
  public static RelNode optimize(LogicalRollingMatch match, List<RelOptRule> rules) {
    RelOptPlanner planner = match.getCluster().getPlanner();
    rules.forEach(planner::addRule);
    planner.setRoot(planner.changeTraits(match, match.getTraitSet().replace(HOST)));
    return planner.findBestExp();
  }

  public static String explain(RelNode plan) {
    return RelOptUtil.toString(plan).replace(System.lineSeparator(), "\n").stripTrailing();
  }

  /** Terms that the database evaluates, known here only by their text. */
  private record Described(List<String> terms) implements MatchTerms {
    @Override
    public void explain(RelWriter writer) {
      writer.itemIf("terms", String.join(", ", terms), !terms.isEmpty());
    }

    @Override
    public RelDataType rowType(MatchOptions options, RelNode left, RelNode master) {
      return left.getRowType();
    }
  }

  /** Asks the nodes themselves. Calcite's own dispatch compiles Java code when first used. */
  private static final class DirectMetadata extends RelMetadataQuery {
    DirectMetadata() {
      super(
          new MetadataHandlerProvider() {
            @Override
            @SuppressWarnings("NullAway") // The methods below replace the handlers.
            public <H extends MetadataHandler<?>> H handler(Class<H> type) {
              return null;
            }
          });
    }

    @Override
    public Double getRowCount(RelNode node) {
      return node.estimateRowCount(this);
    }

    @Override
    public @Nullable RelOptCost getNonCumulativeCost(RelNode node) {
      return node.computeSelfCost(node.getCluster().getPlanner(), this);
    }

    @Override
    public @Nullable RelOptCost getCumulativeCost(RelNode node) {
      return node.getCluster().getPlanner().getCost(node, this);
    }

    @Override
    public Boolean isVisibleInExplain(RelNode node, SqlExplainLevel level) {
      return true;
    }
  }
}
