package org.rollingmatch.core.plan;

import org.rollingmatch.core.MatchOptions;

/**
 * A property of a match: which master rows of its key can affect a left row's output.
 *
 * <p>Code that reads, holds or ships only some master rows switches on this, with no default. So a
 * new value does not compile until each such shortcut has said whether it still holds.
 */
public enum Contributors {
  /** The rows at the left value, and at the closest value on each side of it. */
  NEIGHBOURS,
  /** The rows at the closest value back, among those that have not ended. */
  CLOSEST_UNENDED,
  /** The closest rows that pass a test against the left row, however far away they are. */
  CLOSEST_PASSING,
  /** All rows in reach. */
  WINDOW,
  /** Those of them that have not ended, and that pass any test against the left row. */
  PASSING_WINDOW;

  /** Takes whether ON has a pair test: a term, other than a key, that needs both rows. */
  public static Contributors of(MatchOptions options, boolean pairTest) {
    return switch (options.form()) {
      case CLOSEST_ROW -> {
        if (pairTest) {
          yield CLOSEST_PASSING;
        }
        yield options.through() ? CLOSEST_UNENDED : NEIGHBOURS;
      }
      case TAKEN_ROWS, CHOSEN_ROW, MEASURES ->
          pairTest || options.through() ? PASSING_WINDOW : WINDOW;
    };
  }
}
