package org.rollingmatch.core.scan;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.ExternalSorter;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.row.SpilledRows;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.type.RollArithmetic;

/**
 * One key's master rows, which can be read in any order: by ascending roll value, and among
 * duplicates the one that KEEP takes first. They go to disk if they exceed the budget.
 */
final class KeyRows implements AutoCloseable {
  private final MatchContext context;
  private final RowCodec codec;
  private final ExternalSorter sorter;
  private List<Row> held = List.of();
  private @Nullable SpilledRows spool;

  /** The rows at both ends, which are kept so that asking for them reads nothing from disk. */
  private List<Row> ends = List.of();

  private long afterLowInfinity;
  private long firstHighInfinity;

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
    for (Row row = rows.next(); row != null; row = rows.next()) {
      sorter.add(row);
    }
    if (sorter.hasSpilled()) {
      spool = new SpilledRows(codec, context.spillFiles().get());
      spool.addAll(sorter.sorted());
      sorter.close();
    } else {
      held = sorter.sortInMemory();
    }
    long last = size() - 1;
    if (last >= 0) {
      ends = List.of(get(0), get(last));
      afterLowInfinity = isInfinite(ends.get(0)) ? afterDuplicatesOf(0) : 0;
      firstHighInfinity = isInfinite(ends.get(1)) ? firstDuplicateOf(last) : size();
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
  long afterLowInfinity() {
    return afterLowInfinity;
  }

  /** The place after the last finite row, if there is one. */
  long firstHighInfinity() {
    return firstHighInfinity;
  }

  long size() {
    return spool == null ? held.size() : spool.size();
  }

  Row get(long place) {
    return spool == null ? held.get((int) place) : spool.get(place);
  }

  long firstDuplicateOf(long place) {
    return farthestDuplicate(place, -1);
  }

  long afterDuplicatesOf(long place) {
    return farthestDuplicate(place, 1) + 1;
  }

  /** Steps that double in length, so that a long run of duplicates costs its logarithm. */
  private long farthestDuplicate(long place, int direction) {
    Number value = get(place).value();
    long found = place;
    long step = 1;
    boolean growing = true;
    while (step > 0) {
      long next = found + direction * step;
      if (next >= 0 && next < size() && RollArithmetic.compare(get(next).value(), value) == 0) {
        found = next;
      } else {
        growing = false;
      }
      step = growing ? 2 * step : step / 2;
    }
    return found;
  }

  @Override
  public void close() {
    held = List.of();
    ends = List.of();
    sorter.close();
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }
}
