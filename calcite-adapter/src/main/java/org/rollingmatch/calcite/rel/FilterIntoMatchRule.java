package org.rollingmatch.calcite.rel;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.metadata.RelMetadataQuery;
import org.apache.calcite.rel.rules.TransformationRule;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Sarg;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.OutputRows;

/**
 * Moves a filter below a match as far as that cannot change who wins.
 *
 * <p>A term on left columns goes to the left input, since left rows do not affect each other. If it
 * compares a key with constants, the master gets it too, where that is proved safe: it drops only
 * master rows whose key no remaining left row has. A term on a master or computed column stays
 * above.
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
    boolean leftRowsMayGoEarly =
        switch (OutputRows.of(match.options())) {
          case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> true;
          case ALSO_UNUSED_ROWS -> false;
        };
    if (!leftRowsMayGoEarly
        || !filter.getVariablesSet().isEmpty()
        || !RexUtil.isDeterministic(filter.getCondition())) {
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
        for (MatchPlan.Key key : match.condition().keys()) {
          onMaster(term, key, match).ifPresent(master::add);
        }
      }
    }
    if (left.isEmpty()) {
      return;
    } else if (!keepsWinners(match, call.getMetadataQuery())) {
      master.clear();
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

  /** A term on the left value of a key as the same term on its master value, where that is safe. */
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

  /** Whether dropping master rows cannot change which of the other duplicates comes first. */
  private static boolean keepsWinners(RollingMatch match, RelMetadataQuery mq) {
    MatchCondition condition = match.condition();
    ImmutableBitSet.Builder identifying = ImmutableBitSet.builder();
    identifying.set(condition.master().roll().index());
    condition.keys().forEach(key -> identifying.set(key.master()));
    return condition.master().filterable()
        || Objects.equals(mq.areColumnsUnique(match.getRight(), identifying.build()), true);
  }

  /**
   * Whether a term only compares a key with constants. Such a term cannot fail on a master's key,
   * and gives one answer for equal keys, whether Calcite or a source evaluates it.
   */
  private static boolean comparesWithConstants(RexNode term, RexNode key) {
    if (!(term instanceof RexCall call) || term instanceof RexSubQuery) {
      return false;
    } else if (call.isA(SqlKind.AND) || call.isA(SqlKind.OR)) {
      return call.operands.stream().allMatch(part -> comparesWithConstants(part, key));
    }
    return call.operands.contains(key)
        && call.operands.stream()
            .allMatch(
                operand ->
                    operand.equals(key)
                        || operand instanceof RexLiteral
                        || operand instanceof RexDynamicParam)
        && isJudgedAlike(call, key.getType());
  }

  /**
   * Engines differ in their order of text, bytes and UUIDs, in the padding of a CHAR, in the zone
   * of a time, and about NaN and the rounding of a floating-point constant.
   */
  private static boolean isJudgedAlike(RexCall test, RelDataType key) {
    boolean text = key.getSqlTypeName() == SqlTypeName.VARCHAR;
    boolean ordered =
        test.operands.stream().map(RexNode::getType).allMatch(FilterIntoMatchRule::hasOneOrder);
    return switch (test.getKind()) {
      case IS_NULL, IS_NOT_NULL -> true;
      case EQUALS -> ordered || text;
      case SEARCH -> ordered || (text && isList((RexLiteral) test.operands.get(1)));
      case NOT_EQUALS, LESS_THAN, LESS_THAN_OR_EQUAL, GREATER_THAN, GREATER_THAN_OR_EQUAL ->
          ordered;
      default -> false;
    };
  }

  private static boolean hasOneOrder(RelDataType type) {
    return switch (type.getSqlTypeName()) {
      case BOOLEAN, DATE, TIME, TIMESTAMP -> true;
      default -> SqlTypeUtil.isExactNumeric(type);
    };
  }

  private static boolean isList(RexLiteral searched) {
    return requireNonNull(searched.getValueAs(Sarg.class)).isPoints();
  }
}
