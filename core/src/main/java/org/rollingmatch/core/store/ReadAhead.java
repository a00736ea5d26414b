package org.rollingmatch.core.store;

import org.jspecify.annotations.Nullable;

/**
 * Brings scattered elements of an array into the processor's cache before they are needed, for one
 * thread. The processor waits for a batch of such reads little longer than for one.
 */
public final class ReadAhead {
  private static final int BATCH = 64;

  @SuppressWarnings("UnusedVariable") // Without a use, the compiler would drop the reads.
  private long touched;

  /** Call it for each place in turn. Negative positions are skipped. */
  public void read(long @Nullable [] array, int[] positions, int place) {
    if (place % BATCH == 0 && array != null) {
      for (int i = place; i < Math.min(positions.length, place + BATCH); i++) {
        touched += positions[i] < 0 ? 0 : array[positions[i]];
      }
    }
  }

  /** Reads all of some positions. */
  public void read(int[] array, int[] positions) {
    for (int position : positions) {
      touched += position < 0 ? 0 : array[position];
    }
  }
}
