package org.rollingmatch.calcite.rel;

import java.util.OptionalDouble;
import org.apache.calcite.plan.RelTraitSet;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelWriter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.type.RelDataType;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.OutputRows;

/**
 * Gives each left row its closest master row, or what its window holds. The master is the right
 * input.
 *
 * <p>This is not a {@code Join}, on purpose: a join's rules swap the inputs and move filters into
 * them, and either would change which master row wins.
 */
public abstract class RollingMatch extends BiRel {
  /** The share of left rows that an INNER match is guessed to keep. */
  private static final double MATCHED_SHARE = 0.9;

  /** The rows that a window is guessed to have. */
  private static final double WINDOW_ROWS = 10;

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
    double leftRows = mq.getRowCount(left);
    double matched = leftRows * MATCHED_SHARE;
    double ofLeft =
        (options.join().keeps(true) ? matched : 0)
            + (options.join().keeps(false) ? leftRows - matched : 0);
    double taken = ofLeft * (options.form() == MatchOptions.Form.TAKEN_ROWS ? rowsTaken(mq) : 1);
    return switch (OutputRows.of(options)) {
      case EACH_LEFT_ROW -> leftRows;
      case SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> taken;
      case ALSO_UNUSED_ROWS -> Math.max(taken, mq.getRowCount(right));
    };
  }

  private double rowsTaken(RelMetadataQuery mq) {
    return Math.max(1, Math.min(mostTaken().orElse(WINDOW_ROWS), mq.getRowCount(right)));
  }

  /** The most rows that TAKE leaves in a window, if that is known before the match runs. */
  public final OptionalDouble mostTaken() {
    return options.window().take() == WindowOptions.Take.COUNT
            && terms instanceof MatchCondition condition
            && condition.window().count().orElseThrow().resolve(null)
                instanceof Limit.Constant count
        ? OptionalDouble.of(count.amount().doubleValue())
        : OptionalDouble.empty();
  }

  /** Whether the output is sorted as the left input is. */
  public final boolean keepsLeftOrder() {
    return keepsLeftOrder(options);
  }

  static boolean keepsLeftOrder(MatchOptions options) {
    return switch (OutputRows.of(options)) {
      case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> true;
      case ALSO_UNUSED_ROWS -> false;
    };
  }

  @Override
  public RelWriter explainTerms(RelWriter writer) {
    super.explainTerms(writer).item("match", options);
    terms.explain(writer);
    return writer;
  }
}
