package org.rollingmatch.core.rule;

import java.util.Comparator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.type.CellType;

/** Which of two duplicates KEEP takes. */
public final class KeepOrder {
  private final MatchPlan.Master master;
  private final boolean last;

  public KeepOrder(MatchPlan plan) {
    master = plan.master();
    last = plan.options().keep() == Keep.LAST;
  }

  /** Whether duplicates are compared by the engine, which must stay on the caller's thread. */
  public boolean hasItems() {
    return !master.keepBy().isEmpty();
  }

  /** Whether a row displaces a duplicate stored before it, given their order under KEEP BY. */
  public boolean displaces(int laterToEarlier) {
    return last ? laterToEarlier >= 0 : laterToEarlier < 0;
  }

  /** Compares two master rows under KEEP BY. Each is a function from a cell's index to the cell. */
  public int compare(IntFunction<@Nullable Object> first, IntFunction<@Nullable Object> second) {
    for (MatchPlan.SortItem item : master.keepBy()) {
      Object a = first.apply(item.cell());
      Object b = second.apply(item.cell());
      int order;
      if (a == null || b == null) {
        order = Boolean.compare(a == null, b == null) * (item.nullsFirst() ? -1 : 1);
      } else {
        CellType type = master.types().get(item.cell());
        order = item.descending() ? type.compare(b, a) : type.compare(a, b);
      }
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  public int compare(Row first, Row second) {
    return hasItems() ? compare(first::cell, second::cell) : 0;
  }

  /** Orders duplicates so that the one that KEEP takes comes first. */
  public Comparator<Row> bestFirst() {
    Comparator<Row> order = this::compare;
    order = order.thenComparingLong(Row::position);
    return last ? order.reversed() : order;
  }
}
