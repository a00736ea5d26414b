package org.rollingmatch.core.packed;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.store.StoredColumn;

/**
 * The greatest distance on one side, as {@link PackedRolls} count it: one for all left rows, or one
 * for each.
 */
public record PackedReach(long constant, long @Nullable [] perRow) {
  public static PackedReach of(
      MatchPlan plan, List<StoredColumn> left, PackedRolls rolls, Side side) {
    RollDomain domain = plan.domain();
    SideLimit reach = new SideLimit(plan.left(), domain, side);
    if (!reach.varies()) {
      return new PackedReach(rolls.distanceWithin(reach.from(0L, null)), null);
    }
    StoredColumn roll = left.get(plan.left().roll().index());
    long[] perRow = new long[roll.size()];
    for (int i = 0; i < perRow.length; i++) {
      Number from = reach.countsMonths() ? domain.value(roll.type(), roll.get(i)) : null;
      Object cell = reach.cell() < 0 ? null : left.get(reach.cell()).get(i);
      perRow[i] = rolls.distanceWithin(reach.from(from == null ? 0L : from, cell));
    }
    return new PackedReach(0, perRow);
  }

  public long from(int left) {
    return perRow == null ? constant : perRow[left];
  }

  public boolean allows(int left, long distance) {
    return Long.compareUnsigned(distance, from(left)) <= 0;
  }

  /** Whether some left row has a limit. */
  public boolean limits() {
    return perRow != null || constant != PackedRolls.UNLIMITED;
  }
}
