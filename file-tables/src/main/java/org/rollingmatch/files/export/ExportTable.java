package org.rollingmatch.files.export;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.files.column.CellCursor;

/**
 * A whole result, ready to be written. Closing it frees its memory and disk.
 *
 * @param name the file's name without its extension
 * @param stretches the rows, cut into runs of a few megabytes
 */
public record ExportTable(
    String name,
    String label,
    List<ExportColumn> columns,
    int rows,
    List<Stretch> stretches,
    SpillableMemory memory,
    Runnable checkCanceled)
    implements AutoCloseable {
  /** The rows from one up to another. */
  public record Stretch(int from, int to) {}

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
