package org.rollingmatch.calcite;

import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.rollingmatch.core.bind.Comparison;
import org.rollingmatch.core.bind.Reads;
import org.rollingmatch.core.bind.TermRules;

/** The core's rules for the terms of ON, over each of Calcite's two kinds of expression. */
final class CalciteTerms {
  private CalciteTerms() {}

  /** Expressions of the parse tree. */
  record Parsed(Function<SqlNode, Reads> sides) implements TermRules<SqlNode, RuntimeException> {
    @Override
    public Reads reads(SqlNode expression) {
      return sides.apply(expression);
    }

    @Override
    public Optional<Comparison<SqlNode>> asComparison(SqlNode term) {
      if (!(term instanceof SqlCall call)) {
        return Optional.empty();
      }
      return operator(call.getKind())
          .map(operator -> new Comparison<SqlNode>(call.operand(0), operator, call.operand(1)));
    }
  }

  /** Expressions of relational algebra. */
  record Converted(Function<RexNode, Reads> sides) implements TermRules<RexNode, RuntimeException> {
    @Override
    public Reads reads(RexNode expression) {
      return sides.apply(expression);
    }

    @Override
    public Optional<Comparison<RexNode>> asComparison(RexNode term) {
      if (!(term instanceof RexCall call)) {
        return Optional.empty();
      }
      return operator(call.getKind())
          .map(operator -> new Comparison<>(call.operands.get(0), operator, call.operands.get(1)));
    }
  }

  private static Optional<Comparison.Operator> operator(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> Optional.of(Comparison.Operator.EQUAL);
      case IS_NOT_DISTINCT_FROM -> Optional.of(Comparison.Operator.NOT_DISTINCT);
      case LESS_THAN -> Optional.of(Comparison.Operator.LESS);
      case LESS_THAN_OR_EQUAL -> Optional.of(Comparison.Operator.LESS_OR_EQUAL);
      case GREATER_THAN -> Optional.of(Comparison.Operator.GREATER);
      case GREATER_THAN_OR_EQUAL -> Optional.of(Comparison.Operator.GREATER_OR_EQUAL);
      default -> Optional.empty();
    };
  }
}
