package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * A comparison of two row constructors, such as {@code (a.x, a.y) <= (b.x, b.y)}. Calcite compares
 * such rows as whole values, in which NULL is a value like any other; SQL goes field by field.
 */
record RowComparison(SqlCall call, SqlCall first, SqlCall second) {
  private static final Set<SqlKind> KINDS =
      EnumSet.of(
          SqlKind.EQUALS,
          SqlKind.IS_NOT_DISTINCT_FROM,
          SqlKind.NOT_EQUALS,
          SqlKind.IS_DISTINCT_FROM,
          SqlKind.LESS_THAN,
          SqlKind.LESS_THAN_OR_EQUAL,
          SqlKind.GREATER_THAN,
          SqlKind.GREATER_THAN_OR_EQUAL);

  static Optional<RowComparison> of(SqlNode node) {
    return node.isA(KINDS)
            && node instanceof SqlCall call
            && asWritten(call.operand(0)) instanceof SqlCall first
            && asWritten(call.operand(1)) instanceof SqlCall second
            && first.getKind() == SqlKind.ROW
            && second.getKind() == SqlKind.ROW
            && first.operandCount() == second.operandCount()
        ? Optional.of(new RowComparison(call, first, second))
        : Optional.empty();
  }

  /** The fields of a row, with those of any row within it. Any other value is its own one field. */
  static List<SqlNode> fields(SqlNode value) {
    return value.getKind() == SqlKind.ROW
        ? ((SqlCall) value)
            .getOperandList().stream().flatMap(field -> fields(field).stream()).toList()
        : List.of(value);
  }

  /** An operand without the cast that the validator adds, whose type has no place in the text. */
  private static SqlNode asWritten(SqlNode operand) {
    return operand.getKind() == SqlKind.CAST
            && operand instanceof SqlCall cast
            && cast.operand(1).getParserPosition().equals(SqlParserPos.ZERO)
        ? cast.operand(0)
        : operand;
  }

  /** The same operator between each pair of fields. An equality holds if all of these do. */
  List<SqlNode> ofFields() {
    List<SqlNode> fields = new ArrayList<>();
    for (int i = 0; i < first.operandCount(); i++) {
      fields.add(field(call.getOperator(), i));
    }
    return fields;
  }

  /** The comparison as one of fields. */
  SqlNode expand() {
    int last = first.operandCount() - 1;
    SqlNode rest = field(call.getOperator(), last);
    for (int i = last - 1; i >= 0; i--) {
      rest =
          switch (call.getKind()) {
            case LESS_THAN, LESS_THAN_OR_EQUAL -> ordered(SqlStdOperatorTable.LESS_THAN, i, rest);
            case GREATER_THAN, GREATER_THAN_OR_EQUAL ->
                ordered(SqlStdOperatorTable.GREATER_THAN, i, rest);
            case NOT_EQUALS, IS_DISTINCT_FROM ->
                join(SqlStdOperatorTable.OR, field(call.getOperator(), i), rest);
            default -> join(SqlStdOperatorTable.AND, field(call.getOperator(), i), rest);
          };
    }
    return rest;
  }

  /** A field decides, unless it is equal. */
  private SqlNode ordered(SqlOperator strict, int field, SqlNode rest) {
    SqlNode tied = join(SqlStdOperatorTable.AND, field(SqlStdOperatorTable.EQUALS, field), rest);
    return join(SqlStdOperatorTable.OR, field(strict, field), tied);
  }

  private SqlNode field(SqlOperator operator, int field) {
    return join(operator, first.operand(field), second.operand(field));
  }

  private SqlNode join(SqlOperator operator, SqlNode left, SqlNode right) {
    return operator.createCall(call.getParserPosition(), left, right);
  }
}
