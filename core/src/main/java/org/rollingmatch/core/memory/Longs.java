package org.rollingmatch.core.memory;

import java.nio.LongBuffer;
import org.jspecify.annotations.Nullable;

/** An array of longs from a {@link Scratch}: on the heap, or else mapped from a file. */
public final class Longs {
  /** One mapping holds less than 2 GB. */
  static final int CHUNK_BITS = 27;

  private static final int IN_CHUNK = (1 << CHUNK_BITS) - 1;

  private final long @Nullable [] heap;
  private final LongBuffer[] mapped;
  private final int capacity;

  Longs(int capacity) {
    this.heap = new long[capacity];
    this.mapped = new LongBuffer[0];
    this.capacity = capacity;
  }

  Longs(int capacity, SpillFile file) {
    this.heap = null;
    this.mapped = new LongBuffer[(capacity >>> CHUNK_BITS) + 1];
    this.capacity = capacity;
    for (int chunk = 0; chunk < mapped.length; chunk++) {
      int longs = Math.min(capacity - (chunk << CHUNK_BITS), 1 << CHUNK_BITS);
      mapped[chunk] = file.mapZeros(longs * Long.BYTES).asLongBuffer();
    }
  }

  int capacity() {
    return capacity;
  }

  long heapBytes() {
    return heap == null ? 0 : (long) Long.BYTES * capacity;
  }

  public long get(int index) {
    return heap != null ? heap[index] : mapped[index >>> CHUNK_BITS].get(index & IN_CHUNK);
  }

  public void set(int index, long value) {
    if (heap != null) {
      heap[index] = value;
    } else {
      mapped[index >>> CHUNK_BITS].put(index & IN_CHUNK, value);
    }
  }

  /** Fills the start of this array from a part of another. */
  public void copy(long[] source, int from, int length) {
    if (heap != null) {
      System.arraycopy(source, from, heap, 0, length);
    } else {
      for (int i = 0; i < length; i++) {
        set(i, source[from + i]);
      }
    }
  }

  public double getDouble(int index) {
    return Double.longBitsToDouble(get(index));
  }

  public void setDouble(int index, double value) {
    set(index, Double.doubleToRawLongBits(value));
  }
}
