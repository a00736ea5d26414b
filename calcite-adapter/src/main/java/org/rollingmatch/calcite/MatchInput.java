package org.rollingmatch.calcite;

import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexShuttle;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.Util;

/**
 * One input of a match that is being built. The operator reads only columns, so each expression
 * that it needs is added to the input as a column.
 */
final class MatchInput {
  private RelNode node;
  private final int offset;
  private final List<RexNode> values = new ArrayList<>();

  /** Takes expressions in which this input's first column has the number {@code offset}. */
  MatchInput(RelNode node, int offset) {
    this.node = node;
    this.offset = offset;
    values.addAll(node.getCluster().getRexBuilder().identityProjects(node.getRowType()));
  }

  RelNode node() {
    return node;
  }

  /** An expression in this input's own numbering. */
  RexNode local(RexNode value) {
    return value.accept(
        new RexShuttle() {
          @Override
          public RexNode visitInputRef(RexInputRef column) {
            return RexInputRef.of(column.getIndex() - offset, node.getRowType());
          }
        });
  }

  /** The column that holds a value, which is added unless it is there. */
  int column(RexNode value) {
    RexNode local = local(value);
    if (!values.contains(local)) {
      values.add(local);
    }
    return values.indexOf(local);
  }

  /**
   * Adds a column that holds a value where a condition is true, and NULL elsewhere. The values that
   * were added before are then not computed elsewhere either, since they might fail there.
   */
  int columnWhere(RexNode condition, RexNode value) {
    RexNode holds = local(condition);
    if (RexUtil.isDeterministic(holds)) {
      values
          .subList(node.getRowType().getFieldCount(), values.size())
          .replaceAll(added -> where(holds, added));
    }
    values.add(where(holds, local(value)));
    return values.size() - 1;
  }

  /** A value where a condition is true, and NULL elsewhere. */
  RexNode where(RexNode condition, RexNode value) {
    RexBuilder rex = node.getCluster().getRexBuilder();
    RexNode none = rex.makeNullLiteral(value.getType());
    return rex.makeCall(none.getType(), SqlStdOperatorTable.CASE, List.of(condition, value, none));
  }

  /** Adds a column that numbers the rows as they come, before any condition. */
  int rowNumber(RelBuilder builder) {
    builder.push(node);
    // Over the default frame, which is the same for all rows, Calcite would number each row 1.
    RexNode number =
        builder
            .aggregateCall(SqlStdOperatorTable.ROW_NUMBER)
            .over()
            .rowsTo(builder.currentRow())
            .toRex();
    node = builder.projectPlus(number).build();
    return column(
        new RexInputRef(
            offset + node.getRowType().getFieldCount() - 1,
            Util.last(node.getRowType().getFieldList()).getType()));
  }

  /** Whether a value is that of {@link #rowNumber}. */
  static boolean isRowNumber(RexNode value) {
    return value instanceof RexOver over
        && over.getKind() == SqlKind.ROW_NUMBER
        && over.getWindow().partitionKeys.isEmpty()
        && over.getWindow().orderKeys.isEmpty();
  }

  static boolean holdsSubquery(RexNode value) {
    return RexUtil.SubQueryFinder.find(value) != null;
  }

  boolean holdsSubquery() {
    return values.stream().anyMatch(MatchInput::holdsSubquery);
  }

  /** The number of columns, with those that were added. */
  int width() {
    return values.size();
  }

  /** The rows that pass the conditions, with every added column. */
  RelNode build(RelBuilder builder, List<RexNode> conditions) {
    return builder
        .push(node)
        .filter(conditions.stream().map(this::local).toList())
        .project(values, node.getRowType().getFieldNames())
        .build();
  }
}
