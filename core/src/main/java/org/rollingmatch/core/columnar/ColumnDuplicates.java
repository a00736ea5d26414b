package org.rollingmatch.core.columnar;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.store.StoredColumn;

/** Settles duplicates between master positions, and counts how many each winner beat. */
final class ColumnDuplicates {
  private final KeepOrder order;
  private final List<StoredColumn> master;

  /**
   * How many duplicates each master row has beaten. It is made at the first duplicate, and no two
   * threads write the same element.
   */
  private volatile int @Nullable [] beaten;

  ColumnDuplicates(MatchPlan plan, List<StoredColumn> master) {
    this.order = new KeepOrder(plan);
    this.master = master;
  }

  /** Into how many parts a scan may be cut, to run on several threads. */
  int parts(long rows) {
    return order.hasItems() ? 1 : Parallel.parts(rows);
  }

  /** The winner between the best duplicate so far and one that is stored later. */
  int settle(int earlier, int later) {
    int comparison =
        order.hasItems()
            ? order.compare(cell -> master.get(cell).get(later), c -> master.get(c).get(earlier))
            : 0;
    int winner = order.displaces(comparison) ? later : earlier;
    int[] counts = beaten;
    if (counts == null) {
      counts = allocate();
    }
    counts[winner] = counts[earlier] + 1;
    return winner;
  }

  private synchronized int[] allocate() {
    if (beaten == null) {
      beaten = new int[master.get(0).size()];
    }
    return beaten;
  }

  /** How many duplicates each winner beat; null if the master has none. */
  int @Nullable [] beaten() {
    return beaten;
  }
}
