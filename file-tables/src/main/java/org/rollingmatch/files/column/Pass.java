package org.rollingmatch.files.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.SpillableMemory;

/**
 * One read through some files of a table, and the store of the segments that it makes. Closing it
 * gives back the memory of every segment that no {@link ColumnValues} took.
 */
public final class Pass implements AutoCloseable {
  /**
   * One buffer cannot map 2 GB, so the spill file is mapped in parts that start this far apart.
   * Each part reaches halfway into the next, so that a segment lies wholly in the part where it
   * starts.
   */
  private static final int MAPPING_STEP = 1 << 30;

  /**
   * A segment's bytes: in {@code heap}, or if that is null, at {@code offset} in the spill file.
   */
  record Stored(int size, @Nullable ByteBuffer heap, long offset) {}

  private final SpillableMemory memory;
  private final Runnable checkCanceled;
  private final Map<Integer, ColumnLoad> loads = new HashMap<>();

  /** The mapped parts of the spill file, by their offsets. */
  private final Map<Long, ByteBuffer> mappings = new HashMap<>();

  /** Where this pass's segments start and end in the spill file. */
  private long spillStart = -1;

  private long spillEnd;
  private long reservedBytes;
  private volatile boolean oneThreadPerFile;

  public Pass(SpillableMemory memory, Runnable checkCanceled) {
    this.memory = memory;
    this.checkCanceled = checkCanceled;
  }

  /** What this pass loads from one file, by its number in the table. */
  public synchronized ColumnLoad load(int file) {
    return loads.computeIfAbsent(file, absent -> new ColumnLoad(this));
  }

  /**
   * Does some work for each number below {@code files}. Many files are spread over the cores; a few
   * are read in turn, each on all cores. If several fail, the error is that of the first.
   */
  public void forEachFile(int files, IntConsumer work) {
    int cores = threadsPerFile();
    oneThreadPerFile = files >= 2 * cores;
    try {
      Workers.forEach(files, oneThreadPerFile ? cores : 1, checkCanceled, () -> work);
    } finally {
      oneThreadPerFile = false;
    }
  }

  int threadsPerFile() {
    return oneThreadPerFile ? 1 : Runtime.getRuntime().availableProcessors();
  }

  /** Throws if the statement was canceled or has timed out. */
  public void checkCanceled() {
    checkCanceled.run();
  }

  synchronized Stored store(ByteBuffer bytes) {
    int size = bytes.capacity();
    if (memory.tryReserve(size)) {
      reservedBytes += size;
      return new Stored(size, bytes, 0);
    }
    long offset = memory.spillFile().append(bytes);
    spillStart = spillStart < 0 ? offset : spillStart;
    spillEnd = offset + size;
    return new Stored(size, null, offset);
  }

  /** The bytes, once all are stored. Their memory stays reserved until the table's is released. */
  synchronized ByteBuffer keep(Stored stored) {
    if (stored.heap != null) {
      reservedBytes -= stored.size;
      return stored.heap;
    }
    long start = spillStart + (stored.offset - spillStart) / MAPPING_STEP * MAPPING_STEP;
    int length = (int) Math.min(spillEnd - start, MAPPING_STEP + MAPPING_STEP / 2);
    return mappings
        .computeIfAbsent(start, from -> memory.spillFile().map(from, length))
        .slice((int) (stored.offset - start), stored.size)
        .order(ByteOrder.nativeOrder());
  }

  @Override
  public synchronized void close() {
    memory.release(reservedBytes);
  }
}
