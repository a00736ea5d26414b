package org.rollingmatch.core.scan;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.util.BitSet;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowStream;

/** Keeps all master rows as they go by, to give those that no left row got. They spill. */
final class UnusedRows implements AutoCloseable {
  private final ExternalSorter held;
  private final BitSet used = new BitSet();
  private @Nullable RowStream inStoredOrder;

  UnusedRows(MatchPlan plan, MatchContext context) {
    held =
        new ExternalSorter(
            RowCodec.plain(plan.master().types()),
            Comparator.comparingLong(Row::position),
            context);
  }

  RowStream watch(RowStream master) {
    return () -> {
      Row row = master.next();
      if (row != null && row.position() >= Integer.MAX_VALUE) {
        throw TOO_LARGE.error(
            "The master of a RIGHT or FULL match may have %,d rows. Match it in parts.",
            Integer.MAX_VALUE);
      } else if (row != null) {
        held.add(row);
      }
      return row;
    };
  }

  void markUsed(Row row) {
    used.set((int) row.position());
  }

  /** The next unused row, once the whole master has gone by; null from the end on. */
  @Nullable Row next() {
    inStoredOrder = inStoredOrder == null ? held.inOrder() : inStoredOrder;
    Row row = inStoredOrder.next();
    while (row != null && used.get((int) row.position())) {
      row = inStoredOrder.next();
    }
    return row;
  }

  @Override
  public void close() {
    held.close();
  }
}
