package org.rollingmatch.calcite.source;

import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Calc;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexProgram;
import org.apache.calcite.util.ImmutableBitSet;

/** Tells the columns that a plan uses from those that the planner only carries along. */
final class UsedColumns {
  private UsedColumns() {}

  static ImmutableBitSet all(RelNode node) {
    return ImmutableBitSet.range(node.getRowType().getFieldCount());
  }

  /** For each input, the columns that may affect a node's rows or its {@code used} columns. */
  static List<ImmutableBitSet> ofInputs(RelNode node, ImmutableBitSet used) {
    if (node instanceof Calc calc) {
      RexProgram program = calc.getProgram();
      ImmutableBitSet.Builder read = ImmutableBitSet.builder();
      for (int column : used) {
        read.addAll(
            RelOptUtil.InputFinder.bits(
                program.expandLocalRef(program.getProjectList().get(column))));
      }
      program.split().right.forEach(term -> read.addAll(RelOptUtil.InputFinder.bits(term)));
      return List.of(read.build());
    } else if (node instanceof Sort sort) {
      return List.of(used.union(ImmutableBitSet.of(sort.getCollation().getKeys())));
    } else if (node instanceof Join join && join.getVariablesSet().isEmpty()) {
      ImmutableBitSet read = used.union(RelOptUtil.InputFinder.bits(join.getCondition()));
      ImmutableBitSet left = all(join.getLeft());
      return List.of(read.intersect(left), read.except(left).shift(-left.cardinality()));
    }
    return node.getInputs().stream().map(UsedColumns::all).toList();
  }
}
