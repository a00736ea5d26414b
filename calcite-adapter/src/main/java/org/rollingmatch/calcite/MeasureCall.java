package org.rollingmatch.calcite;

import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUtil;
import org.rollingmatch.core.Measure;

/**
 * One item of MEASURES in a parse tree.
 *
 * @param argument for {@code COUNT(*)}, a literal
 * @param filter TRUE if there is none
 */
record MeasureCall(Measure measure, SqlNode argument, SqlNode filter) {
  static MeasureCall of(SqlNode item) {
    SqlNode written = SqlUtil.stripAs(item);
    SqlNode value = written;
    SqlNode filter = SqlLiteral.createBoolean(true, item.getParserPosition());
    if (value.getKind() == SqlKind.FILTER) {
      filter = ((SqlCall) value).operand(1);
      value = ((SqlCall) value).operand(0);
    }
    Optional<Measure.Aggregate> aggregate =
        value instanceof SqlCall call && call.operandCount() == 1 && !isDistinct(call)
            ? Measure.Aggregate.named(call.getOperator().getName())
            : Optional.empty();
    SqlNode argument = aggregate.isEmpty() ? value : ((SqlCall) value).operand(0);
    boolean star = argument instanceof SqlIdentifier name && name.isStar();
    if (aggregate.isEmpty()
        || (star
            && (aggregate.get() != Measure.Aggregate.COUNT
                || ((SqlIdentifier) argument).names.size() > 1))) {
      throw Measure.unknown(ClauseBinder.text(written));
    } else if (item.getKind() != SqlKind.AS) {
      throw Measure.unnamed(ClauseBinder.text(written));
    }
    return new MeasureCall(
        new Measure(aggregate.get(), FromColumns.alias(item)),
        star ? SqlLiteral.createExactNumeric("1", item.getParserPosition()) : argument,
        filter);
  }

  private static boolean isDistinct(SqlCall call) {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }
}
