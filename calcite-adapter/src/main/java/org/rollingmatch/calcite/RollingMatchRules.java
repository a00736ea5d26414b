package org.rollingmatch.calcite;

import org.apache.calcite.adapter.enumerable.EnumerableConvention;
import org.apache.calcite.adapter.enumerable.EnumerableRules;
import org.apache.calcite.plan.RelOptPlanner;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.metadata.RelMetadataProvider;
import org.apache.calcite.tools.Program;
import org.apache.calcite.tools.Programs;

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

  private RollingMatchRules() {}

  /**
   * Adds these rules to a planner. It also removes Calcite's merge join and merge union, which
   * trust a source's order of text to be Java's and lose or repeat rows where it is not.
   */
  public static void register(RelOptPlanner planner) {
    planner.addRule(MERGE_SCAN);
    planner.addRule(STREAMING_MERGE_SCAN);
    planner.addRule(FILTER_INTO_MATCH);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_JOIN_RULE);
    planner.removeRule(EnumerableRules.ENUMERABLE_MERGE_UNION_RULE);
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
    return Programs.sequence(
        Programs.subQuery(metadata),
        Programs.decorrelate(),
        Programs.measure(metadata),
        trim,
        Programs.standard(metadata, false));
  }
}
