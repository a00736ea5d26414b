package org.rollingmatch.files.export;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.ColumnValues;

/**
 * A whole result, ready to be written. Closing it frees its memory and disk.
 *
 * @param name the file's name without its extension
 */
public record ExportTable(
    String name,
    String label,
    List<ExportColumn> columns,
    int rows,
    SpillableMemory memory,
    Runnable checkCanceled)
    implements AutoCloseable {
  /** Each thread of a writer may hold about so many bytes of rows. */
  static final long STRETCH_BYTES =
      Math.min(
          1 << 26,
          Runtime.getRuntime().maxMemory() / 16 / Runtime.getRuntime().availableProcessors());

  private static final int STRETCH_ROWS = 1 << 17;

  /** The rows from one up to another. */
  public record Stretch(int from, int to) {}

  /**
   * The rows, cut into runs of some megabytes. A text counts for each row that has it, though it
   * may be stored once.
   */
  public List<Stretch> stretches() {
    List<ColumnValues> texts =
        columns.stream()
            .filter(
                column -> column.kind() == ColumnKind.TEXT || column.kind() == ColumnKind.BINARY)
            .map(ExportColumn::values)
            .toList();
    CellCursor[] cells = texts.stream().map(ColumnValues::cursor).toArray(CellCursor[]::new);
    long leastBytes = (long) Long.BYTES * columns.size();
    long mostBytes = leastBytes + texts.stream().mapToLong(ColumnValues::longestText).sum();
    List<Stretch> stretches = new ArrayList<>();
    for (int from = 0; from < rows; ) {
      checkCanceled.run();
      int most = (int) Math.min(rows, (long) from + STRETCH_ROWS);
      int to = mostBytes <= STRETCH_BYTES / (most - from) ? most : from;
      for (long bytes = 0; to < most && bytes < STRETCH_BYTES; to++) {
        bytes += leastBytes;
        for (CellCursor cell : cells) {
          bytes += cell.moveTo(to) ? cell.byteCount() : 0;
        }
      }
      stretches.add(new Stretch(from, to));
      from = to;
    }
    return stretches;
  }

  /** Checks for a cancel once in many rows. */
  public void poll(int row) {
    if ((row & 0x3ff) == 0) {
      checkCanceled.run();
    }
  }

  /** Refuses two columns whose names differ at most in letter case. */
  public void checkNamesDiffer() {
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (ExportColumn column : columns) {
      if (!seen.add(column.name())) {
        throw column.unfit("two columns have this name. Leave one out, or rename it with AS");
      }
    }
  }

  /** A new cursor on each column. */
  public CellCursor[] cursors() {
    return columns.stream().map(column -> column.values().cursor()).toArray(CellCursor[]::new);
  }

  @Override
  public void close() {
    memory.discard();
  }
}
