package org.rollingmatch.core.window;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Longs;

/**
 * The eligible master rows of one key, each at a <em>place</em>: by ascending roll value, and among
 * duplicates in KEEP's order.
 */
public interface Timeline {
  /** The most rows that a timeline may have. */
  int MOST_ROWS = 1 << 30;

  int size();

  /** Whether the rows at two places have the same roll value. */
  boolean areDuplicates(int first, int second);

  @Nullable Object cell(int place, int cell);

  /**
   * Copies a cell's packed value at each place, if the cells are held in that form. NULL is {@link
   * CellType#NOT_PACKED}.
   */
  default boolean copyPacked(int cell, Longs into) {
    return false;
  }

  /** The first place that has the roll value of a place. */
  default int firstDuplicate(int place) {
    return farthestDuplicate(place, -1);
  }

  /** The place after the last that has the roll value of a place. */
  default int afterDuplicates(int place) {
    return farthestDuplicate(place, 1) + 1;
  }

  /** Steps that double in length, so that a long run of duplicates costs its logarithm. */
  private int farthestDuplicate(int place, int direction) {
    int found = place;
    boolean growing = true;
    for (long step = 1; step > 0; step = growing ? 2 * step : step / 2) {
      long next = found + direction * step;
      if (next >= 0 && next < size() && areDuplicates(place, (int) next)) {
        found = (int) next;
      } else {
        growing = false;
      }
    }
    return found;
  }
}
