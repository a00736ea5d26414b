package org.rollingmatch.core.rule;

import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;

/** Which of two duplicates KEEP takes. */
public final class KeepOrder {
  /** Compares two values of a cell, neither of which is NULL. */
  public interface CellOrder {
    int compare(int cell, Object first, Object second);
  }

  private final MatchPlan.Master master;
  private final CellOrder engine;
  private final boolean last;

  public KeepOrder(MatchPlan plan) {
    master = plan.master();
    engine = (cell, a, b) -> plan.master().types().get(cell).compare(a, b);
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
    return compare(master.keepBy(), engine, first, second);
  }

  /** Compares two master rows under any sort items. */
  public static int compare(
      List<MatchPlan.SortItem> items,
      CellOrder cells,
      IntFunction<@Nullable Object> first,
      IntFunction<@Nullable Object> second) {
    for (MatchPlan.SortItem item : items) {
      Object a = first.apply(item.cell());
      Object b = second.apply(item.cell());
      int order;
      if (a == null || b == null) {
        order = Boolean.compare(a == null, b == null) * (item.nullsFirst() ? -1 : 1);
      } else {
        order =
            item.descending() ? cells.compare(item.cell(), b, a) : cells.compare(item.cell(), a, b);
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
    return bestFirst(this::compare, Row::position);
  }

  /** The same for rows in any form, given their order under KEEP BY and their positions. */
  public <T> Comparator<T> bestFirst(Comparator<T> byItems, ToLongFunction<T> position) {
    Comparator<T> order = byItems.thenComparingLong(position);
    return last ? order.reversed() : order;
  }
}
