package org.rollingmatch.core.scan;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCache;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.row.SpilledRows;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.window.Timeline;

/**
 * One key's master rows, which can be read in any order: by ascending roll value, and among
 * duplicates the one that KEEP takes first. They go to disk if they exceed the budget.
 */
final class KeyRows implements Timeline, AutoCloseable {
  private final MatchContext context;
  private final RowCodec codec;
  private final ExternalSorter sorter;
  private List<Row> held = List.of();
  private @Nullable SpilledRows spool;
  private @Nullable RowCache cache;

  /** The rows at both ends, which are kept so that asking for them reads nothing from disk. */
  private List<Row> ends = List.of();

  private int afterLowInfinity;
  private int firstHighInfinity;

  KeyRows(MatchPlan plan, MatchContext context) {
    this.context = context;
    this.codec = RowLayout.master(plan).codec();
    Comparator<Row> byValue = (a, b) -> RollArithmetic.compare(a.value(), b.value());
    this.sorter =
        new ExternalSorter(codec, byValue.thenComparing(new KeepOrder(plan).bestFirst()), context);
  }

  /** Replaces the rows with those of another key. */
  void load(RowStream rows) {
    close();
    int count = 0;
    for (Row row = rows.next(); row != null; row = rows.next()) {
      if (++count > MOST_ROWS) {
        throw TOO_LARGE.error(
            "One key may have %,d master rows in a window, or under a term of ON on both rows. Add"
                + " a key, or match in parts.",
            MOST_ROWS);
      }
      sorter.add(row);
    }
    if (sorter.hasSpilled()) {
      spool = new SpilledRows(codec, context.spillFiles().get());
      spool.addAll(sorter.sorted());
      cache = new RowCache(spool);
      sorter.close();
    } else {
      held = sorter.sortInMemory();
    }
    int last = size() - 1;
    if (last >= 0) {
      ends = List.of(get(0), get(last));
      afterLowInfinity = isInfinite(ends.get(0)) ? afterDuplicates(0) : 0;
      firstHighInfinity = isInfinite(ends.get(1)) ? firstDuplicate(last) : size();
    }
  }

  static boolean isInfinite(Row row) {
    return row.value() instanceof Double value && value.isInfinite();
  }

  /** The lowest or the highest row. */
  Row farthest(Side side) {
    return ends.get(side == Side.BACK ? 0 : 1);
  }

  /** The place of the first finite row, if there is one. */
  int afterLowInfinity() {
    return afterLowInfinity;
  }

  /** The place after the last finite row, if there is one. */
  int firstHighInfinity() {
    return firstHighInfinity;
  }

  @Override
  public int size() {
    return spool == null ? held.size() : (int) spool.size();
  }

  Row get(int place) {
    return cache == null ? held.get(place) : cache.get(place);
  }

  @Override
  public boolean areDuplicates(int first, int second) {
    return RollArithmetic.compare(get(first).value(), get(second).value()) == 0;
  }

  @Override
  public @Nullable Object cell(int place, int cell) {
    return get(place).cell(cell);
  }

  @Override
  public void close() {
    held = List.of();
    ends = List.of();
    sorter.close();
    if (spool != null) {
      spool.close();
      spool = null;
      cache = null;
    }
  }
}
