package org.rollingmatch.core.operator;

import java.nio.IntBuffer;
import java.util.BitSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.TakenRows;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.SpillLog;
import org.rollingmatch.core.parts.Parts;

/** The {@link PartedRows} of TAKE alone. */
final class PartedTakes implements PartedRows {
  private final MatchContext context;
  private final MatchOptions.Join join;
  private final boolean audit;

  /**
   * An entry for each taken row: a count of duplicates above a master position. Those of a left row
   * stand together.
   */
  private final SpillLog entries;

  private final SpillLog starts;

  /** For each left position, its count of entries, and the halves of the first one's number. */
  private final IntBuffer counts;

  private final IntBuffer firstHigh;
  private final IntBuffer firstLow;
  private final RowRuns runs;
  private final BitSet used = new BitSet();
  private long added;

  PartedTakes(MatchOptions options, int leftRows, MappedInts disk, MatchContext context) {
    this.context = context;
    this.join = options.join();
    this.audit = options.audit();
    this.counts = disk.allocate(leftRows);
    this.firstHigh = disk.allocate(leftRows);
    this.firstLow = disk.allocate(leftRows);
    this.entries = new SpillLog(context);
    this.starts = new SpillLog(context);
    this.runs = new RowRuns(starts::getLong, leftRows);
  }

  @Override
  public void add(Parts.Part part, Winners found) {
    try (TakenRows taken = found.taken()) {
      for (int row = 0; row < part.leftPositions().length; row++) {
        int left = part.leftPositions()[row];
        counts.put(left, found.takenCount(row));
        firstHigh.put(left, (int) (added >>> Integer.SIZE));
        firstLow.put(left, (int) added);
        for (int rank = 0; rank < found.takenCount(row); rank++) {
          context.poll(added++);
          taken.moveTo(row, rank);
          int position = part.masterPositions()[taken.position()];
          entries.addLong((audit ? (long) taken.duplicates() << Integer.SIZE : 0) | position);
          if (join.addsUnusedRows()) {
            used.set(position);
          }
        }
      }
    }
  }

  @Override
  public void finish() {
    long rows = 0;
    for (int left = 0; left < counts.capacity(); left++) {
      starts.addLong(rows);
      rows += Math.max(counts.get(left), join.keeps(false) ? 1 : 0);
    }
    starts.addLong(rows);
    starts.finish();
    entries.finish();
  }

  @Override
  public long size() {
    return runs.size();
  }

  @Override
  public long unmatched() {
    return IntStream.range(0, counts.capacity()).filter(left -> counts.get(left) == 0).count();
  }

  @Override
  public boolean isWholeLeft() {
    return false;
  }

  @Override
  public int leftPosition(long row) {
    return runs.leftOf(row);
  }

  @Override
  public int masterPosition(long row) {
    return counts.get(runs.leftOf(row)) == 0 ? Winners.NONE : (int) entry(row);
  }

  @Override
  public BitSet used() {
    return used;
  }

  @Override
  public long rank(long row) {
    return runs.rankOf(row) + 1L;
  }

  @Override
  public @Nullable Object measure(long row, int measure) {
    throw new IllegalStateException("TAKE alone has no measures");
  }

  @Override
  public long duplicates(long row) {
    return entry(row) >>> Integer.SIZE;
  }

  private long entry(long row) {
    int left = runs.leftOf(row);
    long first =
        (long) firstHigh.get(left) << Integer.SIZE | Integer.toUnsignedLong(firstLow.get(left));
    return entries.getLong(first + runs.rankOf(row));
  }

  @Override
  public void close() {
    try (starts) {
      entries.close();
    }
  }
}
