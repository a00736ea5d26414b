package org.rollingmatch.core.row;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Reservation;

/**
 * A stable external merge sort.
 *
 * <p>Rows gather in memory while the budget lasts, and are then sorted and spooled as a run. Runs
 * merge {@link #FAN_IN} at a time. Beyond the budget it holds a block for each run being merged,
 * and at least a block's worth of rows, so that it always makes progress.
 */
public final class ExternalSorter implements AutoCloseable {
  private static final int FAN_IN = 128;

  /** Longer runs would sort more slowly, out of the cache, and could not be canceled meanwhile. */
  private static final long MOST_RUN_BYTES = 1L << 26;

  private record Run(long from, long to) {}

  private final RowCodec codec;
  private final Comparator<Row> order;
  private final MatchContext context;
  private final Reservation reservation;
  private List<Row> rows = new ArrayList<>();
  private long bytes;
  private long allowed = SpilledRows.BLOCK_BYTES;
  private List<Run> runs = new ArrayList<>();
  private @Nullable SpilledRows spool;

  public ExternalSorter(RowCodec codec, Comparator<Row> order, MatchContext context) {
    this.codec = codec;
    this.order = order;
    this.context = context;
    this.reservation = new Reservation(context.budget());
  }

  public void add(Row row) {
    rows.add(row);
    bytes += codec.size(row);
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
    return spool != null;
  }

  /** The rows in order, if none has spilled. They count against the budget until close. */
  public List<Row> sortInMemory() {
    rows.sort(order);
    return rows;
  }

  /** Ends the input, frees the memory, and gives the rows in order until close. */
  public RowStream sorted() {
    SpilledRows spooled = spill();
    while (runs.size() > FAN_IN) {
      List<Run> merged = new ArrayList<>();
      for (int first = 0; first < runs.size(); first += FAN_IN) {
        long from = spooled.size();
        spooled.addAll(merge(spooled, runs.subList(first, Math.min(runs.size(), first + FAN_IN))));
        merged.add(new Run(from, spooled.size()));
      }
      runs = merged;
    }
    return merge(spooled, runs);
  }

  private SpilledRows spill() {
    if (spool == null) {
      spool = new SpilledRows(codec, context.spillFiles().get());
    }
    long from = spool.size();
    sortInMemory().forEach(spool::add);
    spool.flush();
    runs.add(new Run(from, spool.size()));
    freeRows();
    return spool;
  }

  private void freeRows() {
    rows = new ArrayList<>();
    bytes = 0;
    allowed = SpilledRows.BLOCK_BYTES;
    reservation.close();
  }

  /** A balanced tree of two-way merges, which costs one comparison a level for each row. */
  private RowStream merge(SpilledRows spooled, List<Run> some) {
    if (some.size() == 1) {
      return spooled.stream(some.get(0).from, some.get(0).to);
    }
    int half = some.size() / 2;
    return new Merge(
        merge(spooled, some.subList(0, half)), merge(spooled, some.subList(half, some.size())));
  }

  @Override
  public void close() {
    freeRows();
    runs.clear();
    if (spool != null) {
      spool.close();
      spool = null;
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
