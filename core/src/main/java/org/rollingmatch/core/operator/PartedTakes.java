package org.rollingmatch.core.operator;

import java.nio.IntBuffer;
import java.util.BitSet;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.columnar.TakenRows;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MappedInts;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.SpillLog;
import org.rollingmatch.core.parts.Parts;

/**
 * The rows that TAKE alone gives in a {@link PartedResult}, on disk. {@link #add} each part, {@link
 * #finish}, and then read.
 */
final class PartedTakes implements AutoCloseable {
  private final MatchContext context;
  private final MatchOptions.Join join;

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
  private long size;

  PartedTakes(MatchOptions.Join join, int leftRows, MappedInts disk, MatchContext context) {
    this.context = context;
    this.join = join;
    this.counts = disk.allocate(leftRows);
    this.firstHigh = disk.allocate(leftRows);
    this.firstLow = disk.allocate(leftRows);
    this.entries = new SpillLog(context);
    this.starts = new SpillLog(context);
    this.runs = new RowRuns(starts::getLong, leftRows);
  }

  void add(Parts.Part part, Winners found, boolean audit) {
    try (TakenRows taken = found.taken()) {
      for (int row = 0; row < part.leftPositions().length; row++) {
        int left = part.leftPositions()[row];
        counts.put(left, found.takenCount(row));
        firstHigh.put(left, (int) (size >>> Integer.SIZE));
        firstLow.put(left, (int) size);
        for (int rank = 0; rank < found.takenCount(row); rank++) {
          context.poll(size++);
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

  /** Returns how many left rows got none. */
  long finish() {
    long rows = 0;
    long unmatched = 0;
    for (int left = 0; left < counts.capacity(); left++) {
      starts.addLong(rows);
      rows += Math.max(counts.get(left), join.keeps(false) ? 1 : 0);
      unmatched += counts.get(left) == 0 ? 1 : 0;
    }
    starts.addLong(rows);
    starts.finish();
    entries.finish();
    return unmatched;
  }

  RowRuns runs() {
    return runs;
  }

  /** Only RIGHT and FULL know. */
  boolean isUsed(int masterPosition) {
    return used.get(masterPosition);
  }

  /** That of an output row that has a left row; negative if it has no master row. */
  int masterPosition(long row) {
    return counts.get(runs.leftOf(row)) == 0 ? Winners.NONE : (int) entry(row);
  }

  long duplicates(long row) {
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
