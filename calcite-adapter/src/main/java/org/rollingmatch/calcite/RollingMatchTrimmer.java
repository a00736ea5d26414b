package org.rollingmatch.calcite;

import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.MappingType;
import org.apache.calcite.util.mapping.Mappings;
import org.rollingmatch.calcite.rel.LogicalRollingMatch;
import org.rollingmatch.calcite.rel.MatchCondition;

/** Calcite's trimmer of unused columns, extended to trim the inputs of a match. */
public final class RollingMatchTrimmer extends RelFieldTrimmer {
  public RollingMatchTrimmer(RelBuilder builder) {
    super(null, builder);
  }

  /** Calcite finds this method by reflection. */
  public TrimResult trimFields(
      LogicalRollingMatch match, ImmutableBitSet wanted, Set<RelDataTypeField> extraFields) {
    int leftCount = match.getLeft().getRowType().getFieldCount();
    int inputCount = leftCount + match.getRight().getRowType().getFieldCount();
    ImmutableBitSet used = wanted.union(match.condition().used(leftCount));
    TrimResult left = trimInput(match, match.getLeft(), used.get(0, leftCount));
    TrimResult master =
        trimInput(match, match.getRight(), used.get(leftCount, inputCount).shift(-leftCount));

    int newLeftCount = left.right.getTargetCount();
    int newInputCount = newLeftCount + master.right.getTargetCount();
    int computedCount = match.getRowType().getFieldCount() - inputCount;
    Mapping moves =
        Mappings.create(
            MappingType.INVERSE_SURJECTION,
            inputCount + computedCount,
            newInputCount + computedCount);
    left.right.forEach(move -> moves.set(move.source, move.target));
    master.right.forEach(move -> moves.set(leftCount + move.source, newLeftCount + move.target));
    for (int i = 0; i < computedCount; i++) {
      moves.set(inputCount + i, newInputCount + i);
    }
    MatchCondition condition =
        match.condition().renumber(leftCount, newLeftCount, moves::getTarget);
    return result(
        LogicalRollingMatch.create(left.left, master.left, match.options(), condition), moves);
  }

  /**
   * Calcite leaves the columns of a filter in its output. They would be read from a source for
   * nothing, and be refused if Calcite cannot hold their values.
   */
  private TrimResult trimInput(LogicalRollingMatch match, RelNode input, ImmutableBitSet used) {
    TrimResult trimmed = trimChild(match, input, used, Set.of());
    ImmutableBitSet.Builder needed = used.rebuild();
    List<RelCollation> orders = input.getCluster().getMetadataQuery().collations(input);
    if (orders != null) {
      orders.forEach(order -> needed.addAll(order.getKeys()));
    }
    List<Integer> kept = needed.build().asList();
    if (kept.size() == trimmed.right.getTargetCount()) {
      return trimmed;
    }
    Mapping moves =
        Mappings.create(
            MappingType.INVERSE_SURJECTION, input.getRowType().getFieldCount(), kept.size());
    for (int i = 0; i < kept.size(); i++) {
      moves.set(kept.get(i), i);
    }
    List<Integer> places = kept.stream().map(trimmed.right::getTarget).toList();
    return result(RelOptUtil.createProject(trimmed.left, places), moves);
  }
}
