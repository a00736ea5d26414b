package org.rollingmatch.core.window;

/**
 * A left row's roll value and reach, as seen from the places of a {@link Timeline}. They divide it
 * into five <em>zones</em>, any of which may be empty.
 *
 * <pre>
 * FAR_BELOW   |   BELOW   | EQUAL |   ABOVE   |   FAR_ABOVE
 *             '-- reach --- left ----- reach -'
 * </pre>
 */
public interface LeftValue {
  int FAR_BELOW = 0;
  int BELOW = 1;
  int EQUAL = 2;
  int ABOVE = 3;
  int FAR_ABOVE = 4;

  int zone(int place);

  /**
   * The first place in or after a zone, among so many rows. From a guess, steps double, and then
   * halve.
   */
  default int startOf(int zone, int guess, int rows) {
    int high = Math.min(guess, rows);
    int low = high - 1;
    for (long step = 1; high < rows && zone(high) < zone; step *= 2) {
      low = high;
      high = (int) Math.min(rows, high + step);
    }
    if (high <= guess) {
      for (long step = 1; low >= 0 && zone(low) >= zone; step *= 2) {
        high = low;
        low = (int) Math.max(-1, low - step);
      }
    }
    while (high - low > 1) {
      int middle = (low + high) >>> 1;
      if (zone(middle) < zone) {
        low = middle;
      } else {
        high = middle;
      }
    }
    return high;
  }

  /** How the distance of a row below the left value compares with that of a row at or above it. */
  int compareDistances(int below, int above);

  /** About how far away a row is, in any one unit. */
  double distance(int place);
}
