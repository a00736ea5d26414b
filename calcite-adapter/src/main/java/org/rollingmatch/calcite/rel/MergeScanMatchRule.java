package org.rollingmatch.calcite.rel;

import org.apache.calcite.plan.Convention;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.convert.ConverterRule;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites a {@link LogicalRollingMatch} to a {@link MergeScanMatch} of some calling convention.
 */
public final class MergeScanMatchRule extends ConverterRule {
  /** One way to run a match. */
  public interface Implementation {
    /** The physical node, or null if this way does not suit the match. */
    @Nullable MergeScanMatch implement(LogicalRollingMatch match);
  }

  private final Implementation implementation;

  private MergeScanMatchRule(Config config, Implementation implementation) {
    super(config);
    this.implementation = implementation;
  }

  public static MergeScanMatchRule of(
      String name, Convention convention, Implementation implementation) {
    return Config.INSTANCE
        .withConversion(LogicalRollingMatch.class, Convention.NONE, convention, name)
        .withRuleFactory(config -> new MergeScanMatchRule(config, implementation))
        .toRule(MergeScanMatchRule.class);
  }

  @Override
  public @Nullable RelNode convert(RelNode match) {
    return implementation.implement((LogicalRollingMatch) match);
  }
}
