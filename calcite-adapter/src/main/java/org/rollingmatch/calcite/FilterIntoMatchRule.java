package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.rules.TransformationRule;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.rollingmatch.core.MatchPlan;

/**
 * Moves a filter below a match as far as that cannot change who wins.
 *
 * <p>A term on left columns goes to the left input, since left rows do not affect each other. If it
 * compares a key with constants, the master gets it too: it drops only master rows whose key no
 * remaining left row has. A term on a master or audit column stays above.
 */
final class FilterIntoMatchRule extends RelOptRule implements TransformationRule {
  @SuppressWarnings("deprecation") // RelRule's configuration needs an annotation processor.
  FilterIntoMatchRule() {
    super(operand(LogicalFilter.class, operand(LogicalRollingMatch.class, any())));
  }

  @Override
  public void onMatch(RelOptRuleCall call) {
    Filter filter = call.rel(0);
    LogicalRollingMatch match = call.rel(1);
    if (!filter.getVariablesSet().isEmpty() || !RexUtil.isDeterministic(filter.getCondition())) {
      return;
    }
    int leftCount = match.getLeft().getRowType().getFieldCount();
    List<RexNode> above = new ArrayList<>();
    List<RexNode> left = new ArrayList<>();
    List<RexNode> master = new ArrayList<>();
    for (RexNode term : RelOptUtil.conjunctions(filter.getCondition())) {
      if (RelOptUtil.InputFinder.bits(term).length() > leftCount) {
        above.add(term);
      } else {
        left.add(term);
        for (MatchPlan.Key key : match.columns().keys()) {
          onMaster(term, key, match).ifPresent(master::add);
        }
      }
    }
    if (left.isEmpty()) {
      return;
    }
    RelBuilder builder = call.builder();
    RelNode pushed =
        LogicalRollingMatch.create(
            builder.push(match.getLeft()).filter(left).build(),
            builder.push(match.getRight()).filter(master).build(),
            match.options(),
            match.terms());
    call.transformTo(builder.push(pushed).filter(above).build());
  }

  private static Optional<RexNode> onMaster(RexNode term, MatchPlan.Key key, RollingMatch match) {
    RexNode leftKey = RexInputRef.of(key.left(), match.getLeft().getRowType());
    RexNode masterKey = RexInputRef.of(key.master(), match.getRight().getRowType());
    if (!comparesWithConstants(term, leftKey)) {
      return Optional.empty();
    }
    return Optional.of(
        term.accept(
            new RexShuttle() {
              @Override
              public RexNode visitInputRef(RexInputRef column) {
                return masterKey;
              }
            }));
  }

  /** Such a term gives one answer for equal keys, and cannot fail on a master's key. */
  private static boolean comparesWithConstants(RexNode term, RexNode key) {
    if (!(term instanceof RexCall call) || term instanceof RexSubQuery) {
      return false;
    }
    return switch (call.getKind()) {
      case AND, OR -> call.operands.stream().allMatch(part -> comparesWithConstants(part, key));
      case EQUALS,
          NOT_EQUALS,
          LESS_THAN,
          LESS_THAN_OR_EQUAL,
          GREATER_THAN,
          GREATER_THAN_OR_EQUAL,
          SEARCH,
          IS_NULL,
          IS_NOT_NULL ->
          call.operands.contains(key)
              && call.operands.stream()
                  .allMatch(
                      operand ->
                          operand.equals(key)
                              || operand instanceof RexLiteral
                              || operand instanceof RexDynamicParam);
      default -> false;
    };
  }
}
