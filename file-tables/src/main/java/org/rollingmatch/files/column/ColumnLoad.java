package org.rollingmatch.files.column;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.SpillFile;

/**
 * Collects the segments that one pass over a file makes, from any thread and in any order.
 *
 * <p>Call {@link #addColumn} for each column, {@link #add} for each segment, {@link #finish} once,
 * and {@link #close} whatever happened. Closing gives back the memory of every segment that {@code
 * finish} did not return.
 */
public final class ColumnLoad implements AutoCloseable {
  /**
   * One buffer cannot map 2 GB, so the spill file is mapped in parts that start this far apart.
   * Each part reaches halfway into the next, so that a segment lies wholly in the part where it
   * starts.
   */
  private static final int MAPPING_STEP = 1 << 30;

  /**
   * A segment whose first row is not yet known. It is in {@code heap}, or if that is null, at
   * {@code offset} in the spill file.
   */
  private record PendingSegment(
      int rows, boolean hasTimes, int size, @Nullable ByteBuffer heap, long offset) {}

  private final ColumnMemory memory;
  private final Runnable checkCanceled;

  /** For each column, its segments by their sort keys. */
  private final Map<Integer, Map<Long, PendingSegment>> columns = new HashMap<>();

  /** The mapped parts of the spill file, by their offsets. */
  private final Map<Long, ByteBuffer> mappings = new HashMap<>();

  private @Nullable SpillFile spill;
  private long spilledBytes;
  private long reservedBytes;

  public ColumnLoad(ColumnMemory memory, Runnable checkCanceled) {
    this.memory = memory;
    this.checkCanceled = checkCanceled;
  }

  /** Throws if the statement was canceled or has timed out. */
  public void checkCanceled() {
    checkCanceled.run();
  }

  /** Makes a column part of this load. */
  public synchronized void addColumn(int column) {
    columns.put(column, new TreeMap<>());
  }

  /** Moves a column, if it is part of this load, to a position that no other column has. */
  public synchronized void moveColumn(int column, int position) {
    Map<Long, PendingSegment> segments = columns.remove(column);
    if (segments != null) {
      columns.put(position, segments);
    }
  }

  /** Takes a column out of this load, if it is part of it. */
  public synchronized void dropColumn(int column) {
    columns.remove(column);
  }

  /**
   * Copies the builder's rows as one segment.
   *
   * @param sortKey any number that rises with the segment's place in the file
   */
  public void add(int column, long sortKey, SegmentBuilder builder) {
    if (builder.rows() == 0) {
      return;
    }
    ByteBuffer bytes = builder.toBytes();
    int size = bytes.capacity();
    synchronized (this) {
      PendingSegment pending;
      if (memory.tryReserve(size)) {
        reservedBytes += size;
        pending = new PendingSegment(builder.rows(), builder.hasTimes(), size, bytes, 0);
      } else {
        spill = spill == null ? SpillFile.create() : spill;
        pending =
            new PendingSegment(builder.rows(), builder.hasTimes(), size, null, spill.append(bytes));
        spilledBytes += size;
      }
      requireNonNull(columns.get(column)).put(sortKey, pending);
    }
  }

  /** The loaded columns by position. Their memory stays reserved until the file's is released. */
  public synchronized Map<Integer, ColumnValues> finish(TableReader reader) {
    Map<Integer, ColumnValues> finished = new HashMap<>();
    long keptBytes = 0;
    for (Map.Entry<Integer, Map<Long, PendingSegment>> column : columns.entrySet()) {
      List<Segment> segments = new ArrayList<>();
      int rows = 0;
      for (PendingSegment pending : column.getValue().values()) {
        ByteBuffer bytes = pending.heap == null ? mapped(pending) : pending.heap;
        segments.add(new Segment(rows, pending.rows, pending.hasTimes, bytes));
        rows += pending.rows;
        keptBytes += pending.heap == null ? 0 : pending.size;
      }
      if (rows != reader.rows()) {
        throw new IllegalStateException("loaded " + rows + " of " + reader.rows() + " rows");
      }
      ColumnKind kind = reader.columns().get(column.getKey()).kind();
      finished.put(column.getKey(), new ColumnValues(kind, segments));
    }
    reservedBytes -= keptBytes;
    return finished;
  }

  private ByteBuffer mapped(PendingSegment pending) {
    long start = pending.offset / MAPPING_STEP * MAPPING_STEP;
    int length = (int) Math.min(spilledBytes - start, MAPPING_STEP + MAPPING_STEP / 2);
    return mappings
        .computeIfAbsent(start, from -> requireNonNull(spill).map(from, length))
        .slice((int) (pending.offset - start), pending.size)
        .order(ByteOrder.nativeOrder());
  }

  @Override
  public synchronized void close() {
    memory.release(reservedBytes);
    if (spill != null) {
      spill.close();
    }
  }
}
