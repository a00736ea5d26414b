package org.rollingmatch.calcite;

import java.util.List;
import org.apache.calcite.rel.RelHomogeneousShuttle;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.sql.SqlKind;

/**
 * Keeps Calcite from reading a NULL as zero.
 *
 * <p>It writes {@code COALESCE(x, 9)} as {@code CASE WHEN x IS NOT NULL THEN CAST(x AS INT NOT
 * NULL) ELSE 9 END}. Under a comparison, its planner then drops the test for NULL as implied, and
 * its generated code takes the cast of a NULL for 0. So the cast moves outside the CASE, where it
 * is true.
 */
final class NullGuards extends RexShuttle {
  private final RexBuilder rex;

  private NullGuards(RexBuilder rex) {
    this.rex = rex;
  }

  static RelNode keep(RelNode plan) {
    NullGuards guards = new NullGuards(plan.getCluster().getRexBuilder());
    return plan.accept(
        new RelHomogeneousShuttle() {
          @Override
          public RelNode visit(RelNode node) {
            return super.visit(node).accept(guards);
          }
        });
  }

  @Override
  public RexNode visitCall(RexCall original) {
    RexNode visited = super.visitCall(original);
    if (!(visited instanceof RexCall call)
        || !call.isA(SqlKind.CASE)
        || call.operands.stream().noneMatch(NullGuards::hidesNull)) {
      return visited;
    }
    List<RexNode> operands =
        call.operands.stream()
            .map(operand -> hidesNull(operand) ? nullable((RexCall) operand) : operand)
            .toList();
    RelDataType type = call.getType();
    RexNode unguarded = rex.makeCall(withNull(type), call.getOperator(), operands);
    return type.isNullable() ? unguarded : rex.makeAbstractCast(type, unguarded, false);
  }

  private static boolean hidesNull(RexNode value) {
    return value instanceof RexCall cast
        && cast.isA(SqlKind.CAST)
        && !cast.getType().isNullable()
        && cast.operands.get(0).getType().isNullable();
  }

  private RexNode nullable(RexCall cast) {
    RelDataType type = withNull(cast.getType());
    RexNode value = cast.operands.get(0);
    return value.getType().equals(type) ? value : cast.clone(type, cast.operands);
  }

  private RelDataType withNull(RelDataType type) {
    return rex.getTypeFactory().createTypeWithNullability(type, true);
  }
}
