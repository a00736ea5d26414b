package org.rollingmatch.core;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key's master rows, which can be read in any order: by ascending roll value, and among
 * duplicates the one that KEEP takes first. They go to disk if they exceed the budget.
 */
final class KeyRows implements AutoCloseable {
  private final Workspace workspace;
  private final RowCodec codec;
  private final RowSorter sorter;
  private List<Row> held = List.of();
  private @Nullable Spool spool;

  KeyRows(MatchPlan plan, Workspace workspace) {
    this.workspace = workspace;
    this.codec = RowLayout.master(plan).codec();
    Comparator<Row> byValue = (a, b) -> Numbers.compare(a.value(), b.value());
    this.sorter =
        new RowSorter(codec, byValue.thenComparing(new KeepOrder(plan).bestFirst()), workspace);
  }

  /** Replaces the rows with those of another key. */
  void load(RowStream rows) {
    close();
    for (Row row = rows.next(); row != null; row = rows.next()) {
      sorter.add(row);
    }
    if (sorter.hasSpilled()) {
      spool = new Spool(codec, workspace.spillFiles().get());
      spool.addAll(sorter.sorted());
      sorter.close();
    } else {
      held = sorter.sortInMemory();
    }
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

  /** Gallops, so that a long run of duplicates costs its logarithm. */
  private long farthestDuplicate(long place, int direction) {
    Number value = get(place).value();
    long found = place;
    long step = 1;
    boolean growing = true;
    while (step > 0) {
      long next = found + direction * step;
      if (next >= 0 && next < size() && Numbers.compare(get(next).value(), value) == 0) {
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
    sorter.close();
    if (spool != null) {
      spool.close();
      spool = null;
    }
  }
}
