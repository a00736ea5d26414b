package org.rollingmatch.core.memory;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Working arrays for one thread, which are used again and again. They count against the budget, and
 * are mapped from a spill file once that is spent.
 */
public final class Scratch implements AutoCloseable {
  /** So many longs are always given on the heap, since a file would cost far more. */
  private static final int FEW = 1 << 10;

  private static final int MOST_SPARE = 1 << 22;

  private final MatchContext context;
  private final List<Longs> arrays = new ArrayList<>();
  private @Nullable Reservation reservation;
  private @Nullable SpillFile file;
  private int inUse;

  public Scratch(MatchContext context) {
    this.context = context;
  }

  /** An array of at least a length, with any contents. */
  public Longs take(int length) {
    if (inUse == arrays.size()) {
      arrays.add(allocate(length));
    } else if (arrays.get(inUse).capacity() < length) {
      Longs outgrown = arrays.get(inUse);
      if (reservation != null && outgrown.capacity() > FEW) {
        reservation.shrink(outgrown.heapBytes());
      }
      arrays.set(inUse, allocate(length + Math.min(length / 2, MOST_SPARE)));
    }
    return arrays.get(inUse++);
  }

  private Longs allocate(int capacity) {
    if (capacity <= FEW) {
      return new Longs(capacity);
    }
    reservation = reservation == null ? new Reservation(context.budget()) : reservation;
    if (reservation.tryGrow((long) Long.BYTES * capacity)) {
      return new Longs(capacity);
    }
    file = file == null ? context.spillFiles().get() : file;
    return new Longs(capacity, file);
  }

  /** Takes back all arrays, to give them out again. */
  public void reuse() {
    inUse = 0;
  }

  /**
   * Frees the memory. A mapping keeps its disk until it is collected, so a late read cannot fail.
   */
  @Override
  public void close() {
    arrays.clear();
    inUse = 0;
    if (reservation != null) {
      reservation.close();
    }
    if (file != null) {
      file.close();
      file = null;
    }
  }
}
