package org.rollingmatch.calcite.rel;

import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.plan.OutputRows;

/**
 * Gives each left row its one closest master row. The master is the right input.
 *
 * <p>This is not a {@code Join}, on purpose: a join's rules swap the inputs and move filters into
 * them, and either would change which master row wins.
 */
public abstract class RollingMatch extends BiRel {
  /** The share of left rows that an INNER match is guessed to keep. */
  private static final double MATCHED_SHARE = 0.9;

  private final MatchOptions options;
  private final MatchTerms terms;

  RollingMatch(
      RelTraitSet traits, RelNode left, RelNode master, MatchOptions options, MatchTerms terms) {
    super(left.getCluster(), traits, left, master);
    this.options = options;
    this.terms = terms;
  }

  /** Whether a plan holds a match. */
  public static boolean isIn(RelNode plan) {
    return plan instanceof RollingMatch || plan.getInputs().stream().anyMatch(RollingMatch::isIn);
  }

  public final MatchOptions options() {
    return options;
  }

  public final MatchTerms terms() {
    return terms;
  }

  /** The terms as columns of the inputs. Only a match that Calcite runs has them in this form. */
  public final MatchCondition condition() {
    return (MatchCondition) terms;
  }

  @Override
  protected final RelDataType deriveRowType() {
    return terms.rowType(options, left, right);
  }

  @Override
  public final double estimateRowCount(RelMetadataQuery mq) {
    return switch (OutputRows.of(options)) {
      case EACH_LEFT_ROW -> mq.getRowCount(left);
      case MATCHED_LEFT_ROWS -> mq.getRowCount(left) * MATCHED_SHARE;
    };
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    super.explainTerms(writer).item("match", options);
    terms.explain(writer);
    return writer;
  }
}
