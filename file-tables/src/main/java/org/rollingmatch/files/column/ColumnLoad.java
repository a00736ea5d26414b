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
 * Collects the segments that one pass over a file makes, from any thread and in any order. Closing
 * it gives back the memory of all that {@link #finish} did not hand over.
 */
public final class ColumnLoad implements AutoCloseable {
  /** Spill files are mapped in windows that start this far apart, and overlap by half as much. */
  private static final int MAPPING_STEP = 1 << 30;

  /** A segment on the heap, or else at an offset of the spill file. */
  private record PendingSegment(
      int rows, boolean hasTimes, int size, @Nullable ByteBuffer heap, long offset) {}

  private final ColumnMemory memory;
  private final Runnable checkCanceled;
  private final Map<Integer, Map<Long, PendingSegment>> columns = new HashMap<>();
  private final Map<Long, ByteBuffer> mappings = new HashMap<>();
  private @Nullable SpillFile spill;
  private long spilledBytes;
  private long reservedBytes;

  public ColumnLoad(ColumnMemory memory, Runnable checkCanceled) {
    this.memory = memory;
    this.checkCanceled = checkCanceled;
  }

  public void checkCanceled() {
    checkCanceled.run();
  }

  /** Makes a column part of this load. */
  public synchronized void addColumn(int column) {
    columns.put(column, new TreeMap<>());
  }

  /** Gives a column a free position, or with -1 takes it out of this load. */
  public synchronized void renumber(int column, int position) {
    Map<Long, PendingSegment> parts = columns.remove(column);
    if (parts != null && position >= 0) {
      columns.put(position, parts);
    }
  }

  /** Copies the builder's rows. A column's segments end up in ascending {@code order}. */
  public void add(int column, long order, SegmentBuilder builder) {
    if (builder.rows() == 0) {
      return;
    }
    ByteBuffer bytes = builder.toBytes();
    int size = bytes.capacity();
    synchronized (this) {
      PendingSegment part;
      if (memory.tryReserve(size)) {
        reservedBytes += size;
        part = new PendingSegment(builder.rows(), builder.hasTimes(), size, bytes, 0);
      } else {
        spill = spill == null ? SpillFile.create() : spill;
        part =
            new PendingSegment(builder.rows(), builder.hasTimes(), size, null, spill.append(bytes));
        spilledBytes += size;
      }
      requireNonNull(columns.get(column)).put(order, part);
    }
  }

  public synchronized Map<Integer, ColumnValues> finish(TableReader source) {
    Map<Integer, ColumnValues> finished = new HashMap<>();
    long kept = 0;
    for (Map.Entry<Integer, Map<Long, PendingSegment>> column : columns.entrySet()) {
      List<Segment> segments = new ArrayList<>();
      int rows = 0;
      for (PendingSegment part : column.getValue().values()) {
        ByteBuffer bytes = part.heap == null ? mapped(part) : part.heap;
        segments.add(new Segment(rows, part.rows, part.hasTimes, bytes));
        rows += part.rows;
        kept += part.heap == null ? 0 : part.size;
      }
      if (rows != source.rows()) {
        throw new IllegalStateException("loaded " + rows + " of " + source.rows() + " rows");
      }
      ColumnKind kind = source.columns().get(column.getKey()).kind();
      finished.put(column.getKey(), new ColumnValues(kind, segments));
    }
    reservedBytes -= kept;
    return finished;
  }

  private ByteBuffer mapped(PendingSegment part) {
    long start = part.offset / MAPPING_STEP * MAPPING_STEP;
    int length = (int) Math.min(spilledBytes - start, MAPPING_STEP + MAPPING_STEP / 2);
    return mappings
        .computeIfAbsent(start, from -> requireNonNull(spill).map(from, length))
        .slice((int) (part.offset - start), part.size)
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
