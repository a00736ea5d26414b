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

  /** How the distance of a row below the left value compares with that of a row at or above it. */
  int compareDistances(int below, int above);

  /** About how far away a row is, in any one unit. */
  double distance(int place);
}
