package org.rollingmatch.calcite.rel;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.rollingmatch.calcite.runtime.CalciteCells;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.DistanceRules;
import org.rollingmatch.core.bind.Shape;
import org.rollingmatch.core.bind.Shape.Unit;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.type.ValueKind;

/**
 * The {@link DistanceBound}s of a pair test, as conditions for Calcite to evaluate.
 *
 * <p>Calcite's integers wrap around silently, so that a far row can seem near. A bound therefore
 * ends a walk only if its arithmetic {@link #staysInRange} at that row and at the farthest one.
 */
final class DistanceConditions implements DistanceRules.Expressions<RexNode, RuntimeException> {
  /** A million days in milliseconds. No date leaves the range of an int when moved by less. */
  private static final BigDecimal LONGEST_MOVE = BigDecimal.valueOf(86_400_000_000_000L);

  private final RexBuilder rex;
  private final int leftCount;
  private final int leftRoll;
  private final int masterRoll;
  private final List<Found> found = new ArrayList<>();

  private record Found(RexNode term, DistanceBound<RexNode> bound) {}

  DistanceConditions(
      RexBuilder rex, MatchCondition condition, RelDataType leftRow, RelDataType masterRow) {
    this.rex = rex;
    this.leftCount = leftRow.getFieldCount();
    this.leftRoll = condition.left().roll().index();
    this.masterRoll = leftCount + condition.master().roll().index();
    ValueKind from = CalciteCells.of(leftRow).get(leftRoll).kind();
    ValueKind to = CalciteCells.of(masterRow).get(masterRoll - leftCount).kind();
    DistanceRules<RexNode, RuntimeException> rules = new DistanceRules<>(this);
    for (RexNode term : RelOptUtil.conjunctions(condition.pairTest().orElse(null))) {
      // Calcite adds only intervals to a time, so no sum gains a zone.
      comparison(term).map(rules::boundsOf).orElse(List.of()).stream()
          .filter(
              bound ->
                  !to.isZoned() && bound.isMonotone(from, to, !condition.rollFields().isEmpty()))
          .forEach(bound -> found.add(new Found(term, bound)));
    }
  }

  private static Optional<Comparison<RexNode>> comparison(RexNode term) {
    return term instanceof RexCall call && call.operands.size() == 2
        ? Comparison.Operator.of(call.getKind().sql)
            .map(operator -> new Comparison<>(call.operands.get(0), operator, call.operands.get(1)))
        : Optional.empty();
  }

  /** True for a pair that meets every bound on a side. */
  RexNode holds(Side side) {
    return RexUtil.composeConjunction(
        rex, found.stream().filter(each -> each.bound.side() == side).map(Found::term).toList());
  }

  /** True for a pair on which no bound's arithmetic wraps around. */
  RexNode staysInRange() {
    List<RexNode> checks = new ArrayList<>();
    found.forEach(each -> addRangeChecks(each.bound.moving(), checks));
    return RexUtil.composeConjunction(rex, checks);
  }

  private void addRangeChecks(RexNode value, List<RexNode> checks) {
    if (!(value instanceof RexCall call) || isFixed(value)) {
      return;
    }
    call.operands.forEach(operand -> addRangeChecks(operand, checks));
    if (SqlTypeUtil.isIntType(call.getType()) && call.operands.size() == 2) {
      RelDataType real = rex.getTypeFactory().createSqlType(SqlTypeName.DOUBLE);
      List<RexNode> operands =
          call.operands.stream().map(operand -> rex.makeCast(real, operand, true, false)).toList();
      RexNode size =
          rex.makeCall(SqlStdOperatorTable.ABS, rex.makeCall(call.getOperator(), operands));
      // The margin covers the rounding of doubles.
      BigDecimal most = BigDecimal.valueOf(0.999 * (double) SqlTypeUtil.maxValue(call.getType()));
      RexNode tooLarge =
          rex.makeCall(SqlStdOperatorTable.GREATER_THAN, size, rex.makeApproxLiteral(most, real));
      checks.add(rex.makeCall(SqlStdOperatorTable.IS_NOT_TRUE, tooLarge));
    }
  }

  @Override
  public boolean isFixed(RexNode expression) {
    return RelOptUtil.InputFinder.bits(expression).length() <= leftCount
        && RexUtil.isDeterministic(expression);
  }

  @Override
  public Shape<RexNode> shape(RexNode expression) {
    if (expression instanceof RexInputRef column && column.getIndex() == leftRoll) {
      return new Shape.LeftRoll<>();
    } else if (expression instanceof RexInputRef column && column.getIndex() == masterRoll) {
      return new Shape.MasterRoll<>();
    } else if (expression instanceof RexCall call) {
      List<RexNode> operands = call.operands;
      if (keepsOrder(call)) {
        return shape(operands.get(0));
      } else if (call.getOperator().equals(SqlStdOperatorTable.ABS)) {
        return new Shape.Absolute<>(operands.get(0));
      } else if (call.isA(SqlKind.PLUS) && isPlainSum(call)) {
        return new Shape.Plus<>(operands.get(0), operands.get(1));
      } else if (call.isA(SqlKind.MINUS) && isPlainSum(call)) {
        return new Shape.Minus<>(operands.get(0), operands.get(1));
      }
    }
    return new Shape.Other<>(isDayTime(expression.getType()) ? Unit.DAYS : Unit.UNKNOWN);
  }

  /** Whether a call is a cast that loses nothing, as those that the validator adds. */
  private static boolean keepsOrder(RexCall call) {
    return call.isA(SqlKind.CAST)
        && SqlTypeUtil.isNumeric(call.getType())
        && RexUtil.isLosslessCast(call);
  }

  /** Whether a sum or difference is one whose wrapping around is ruled out or checked. */
  private boolean isPlainSum(RexCall call) {
    RelDataType type = call.getType();
    if (call.operands.size() != 2) {
      return false;
    } else if (isFixed(call) || type.getSqlTypeName() == SqlTypeName.TIMESTAMP) {
      return true;
    } else if (type.getSqlTypeName() == SqlTypeName.DATE) {
      return call.operands.get(1) instanceof RexLiteral amount
          && isDayTime(amount.getType())
          && amount.getValue() instanceof BigDecimal length
          && length.abs().compareTo(LONGEST_MOVE) < 0;
    }
    return isDayTime(type)
        || call.operands.stream().allMatch(operand -> isSignedNumber(operand.getType()));
  }

  private static boolean isSignedNumber(RelDataType type) {
    return SqlTypeName.INT_TYPES.contains(type.getSqlTypeName())
        || SqlTypeUtil.isDecimal(type)
        || SqlTypeUtil.isApproximateNumeric(type);
  }

  private static boolean isDayTime(RelDataType type) {
    return SqlTypeName.DAY_INTERVAL_TYPES.contains(type.getSqlTypeName());
  }
}
