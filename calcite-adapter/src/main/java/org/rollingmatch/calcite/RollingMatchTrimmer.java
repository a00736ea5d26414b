package org.rollingmatch.calcite;

import java.util.Set;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.sql2rel.RelFieldTrimmer;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.mapping.Mapping;
import org.apache.calcite.util.mapping.MappingType;
import org.apache.calcite.util.mapping.Mappings;

/** Calcite's trimmer of unused columns, taught to go through a match. */
public final class RollingMatchTrimmer extends RelFieldTrimmer {
  public RollingMatchTrimmer(RelBuilder builder) {
    super(null, builder);
  }

  /** Calcite finds this method by reflection. */
  public TrimResult trimFields(
      LogicalRollingMatch match, ImmutableBitSet wanted, Set<RelDataTypeField> extraFields) {
    int leftCount = match.getLeft().getRowType().getFieldCount();
    int inputCount = leftCount + match.getRight().getRowType().getFieldCount();
    ImmutableBitSet used = wanted.union(match.columns().used(leftCount));
    TrimResult left = trimChild(match, match.getLeft(), used.get(0, leftCount), Set.of());
    TrimResult master =
        trimChild(
            match, match.getRight(), used.get(leftCount, inputCount).shift(-leftCount), Set.of());

    int newLeftCount = left.right.getTargetCount();
    int newInputCount = newLeftCount + master.right.getTargetCount();
    int auditCount = match.getRowType().getFieldCount() - inputCount;
    Mapping moves =
        Mappings.create(
            MappingType.INVERSE_SURJECTION, inputCount + auditCount, newInputCount + auditCount);
    left.right.forEach(move -> moves.set(move.source, move.target));
    master.right.forEach(move -> moves.set(leftCount + move.source, newLeftCount + move.target));
    for (int i = 0; i < auditCount; i++) {
      moves.set(inputCount + i, newInputCount + i);
    }
    MatchColumns columns = match.columns().renumber(leftCount, newLeftCount, moves::getTarget);
    return result(
        LogicalRollingMatch.create(left.left, master.left, match.options(), columns), moves);
  }
}
