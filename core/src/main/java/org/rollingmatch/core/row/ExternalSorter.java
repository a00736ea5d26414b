package org.rollingmatch.core.row;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Reservation;

/**
 * A stable merge sort that goes to disk when the memory budget is spent.
 *
 * <p>Call {@link #add} for each row; then {@link #sorted}, or {@link #sortInMemory} if nothing
 * {@link #hasSpilled has spilled}; and last {@link #close}. Rows gather in memory. Whenever they
 * fill the budget, they are sorted and written out as a <em>run</em>. With room for three rows:
 *
 * <pre>
 * add      5 1 4   2 6 1   3
 * runs     1 4 5   1 2 6   3
 * sorted   1 1 2 3 4 5 6         of two equal rows, that of the earlier run comes first
 * </pre>
 *
 * <p>A merge holds a block and two rows of each run, so the size of the largest row decides how
 * many runs merge at a time. So that it always makes progress, it may exceed the budget by one
 * block of added rows, and by {@link #FREE_MERGE_BYTES} or else two runs while it merges.
 */
public final class ExternalSorter implements AutoCloseable {
  private static final int MOST_FAN_IN = 128;
  private static final long FREE_MERGE_BYTES = 1L << 21;

  /**
   * A merge takes at most one part in so many of the budget, since the next sort fills meanwhile.
   */
  private static final int BUDGET_PARTS = 8;

  /** Longer runs would sort more slowly, out of the cache, and could not be canceled meanwhile. */
  private static final long MOST_RUN_BYTES = 1L << 26;

  private record Run(long from, long to) {}

  private final RowCodec codec;
  private final Comparator<Row> order;
  private final MatchContext context;
  private final Reservation reservation;
  private List<Row> rows = new ArrayList<>();
  private long bytes;
  private long largestRow;
  private long allowed = SpilledRows.BLOCK_BYTES;
  private List<Run> runs = new ArrayList<>();
  private @Nullable SpilledRows onDisk;

  public ExternalSorter(RowCodec codec, Comparator<Row> order, MatchContext context) {
    this.codec = codec;
    this.order = order;
    this.context = context;
    this.reservation = new Reservation(context.budget());
  }

  public void add(Row row) {
    rows.add(row);
    long size = codec.size(row);
    bytes += size;
    largestRow = Math.max(largestRow, size);
    if (bytes > allowed) {
      long more = bytes - allowed + SpilledRows.BLOCK_BYTES;
      if (bytes < MOST_RUN_BYTES && reservation.tryGrow(more)) {
        allowed += more;
      } else {
        spill();
      }
    }
  }

  public boolean hasSpilled() {
    return onDisk != null;
  }

  /** The rows in order, if none has spilled. They count against the budget until close. */
  public List<Row> sortInMemory() {
    rows.sort(order);
    return rows;
  }

  /** Ends the input, frees all memory but the merge's, and gives the rows in order until close. */
  public RowStream sorted() {
    SpilledRows stored = spill();
    int fanIn = reserveFanIn();
    while (runs.size() > fanIn) {
      List<Run> merged = new ArrayList<>();
      for (int first = 0; first < runs.size(); first += fanIn) {
        long from = stored.size();
        stored.addAll(merge(stored, runs.subList(first, Math.min(runs.size(), first + fanIn))));
        merged.add(new Run(from, stored.size()));
      }
      runs = merged;
    }
    return merge(stored, runs);
  }

  /** The rows in order, until close: from memory if none has spilled. */
  public RowStream inOrder() {
    if (hasSpilled()) {
      return sorted();
    }
    Iterator<Row> each = sortInMemory().iterator();
    return () -> each.hasNext() ? each.next() : null;
  }

  /** How many runs can merge at a time. Their memory stays reserved until close. */
  private int reserveFanIn() {
    long runBytes = SpilledRows.BLOCK_BYTES + 2 * largestRow;
    long free = Math.max(2, FREE_MERGE_BYTES / runBytes);
    long wanted = Math.min(runs.size(), MOST_FAN_IN) - free;
    long more = Math.max(0, Math.min(wanted, context.budget().limit() / BUDGET_PARTS / runBytes));
    while (more > 0 && !reservation.tryGrow(more * runBytes)) {
      more /= 2;
    }
    return (int) (free + more);
  }

  private SpilledRows spill() {
    if (onDisk == null) {
      onDisk = new SpilledRows(codec, context.spillFiles().get());
    }
    long from = onDisk.size();
    sortInMemory().forEach(onDisk::add);
    onDisk.flush();
    runs.add(new Run(from, onDisk.size()));
    freeRows();
    return onDisk;
  }

  private void freeRows() {
    rows = new ArrayList<>();
    bytes = 0;
    allowed = SpilledRows.BLOCK_BYTES;
    reservation.close();
  }

  /** A balanced tree of two-way merges, which costs one comparison a level for each row. */
  private RowStream merge(SpilledRows stored, List<Run> some) {
    if (some.size() == 1) {
      return stored.stream(some.get(0).from, some.get(0).to);
    }
    int half = some.size() / 2;
    return new Merge(
        merge(stored, some.subList(0, half)), merge(stored, some.subList(half, some.size())));
  }

  @Override
  public void close() {
    freeRows();
    runs.clear();
    largestRow = 0;
    if (onDisk != null) {
      onDisk.close();
      onDisk = null;
    }
  }

  private final class Merge implements RowStream {
    private final RowStream earlier;
    private final RowStream later;
    private @Nullable Row first;
    private @Nullable Row second;
    private long count;

    Merge(RowStream earlier, RowStream later) {
      this.earlier = earlier;
      this.later = later;
      this.first = earlier.next();
      this.second = later.next();
    }

    @Override
    public @Nullable Row next() {
      context.poll(++count);
      Row row;
      if (first != null && (second == null || order.compare(first, second) <= 0)) {
        row = first;
        first = earlier.next();
      } else {
        row = second;
        second = later.next();
      }
      return row;
    }
  }
}
