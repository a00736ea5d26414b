package org.rollingmatch.core.plan;

import org.rollingmatch.core.MatchOptions;

/**
 * A property of a match: how its output rows relate to its left rows.
 *
 * <p>Code that relies on that relation switches on this, with no default. So a new value does not
 * compile until each fast path and pushdown has said whether it still holds.
 */
public enum OutputRows {
  /** One for each left row, in the left's order. No left row affects another's output. */
  EACH_LEFT_ROW,
  /** The same, without some left rows. */
  SOME_LEFT_ROWS,
  /** The same, but a left row may come several times in a row. */
  REPEATED_LEFT_ROWS,
  /** Any of those, and then the unused master rows, which depend on all left rows together. */
  ALSO_UNUSED_ROWS;

  public static OutputRows of(MatchOptions options) {
    OutputRows ofLeft =
        switch (options.form()) {
          case TAKEN_ROWS -> REPEATED_LEFT_ROWS;
          case CLOSEST_ROW, CHOSEN_ROW, MEASURES ->
              options.join() == MatchOptions.Join.LEFT ? EACH_LEFT_ROW : SOME_LEFT_ROWS;
        };
    return options.join().addsUnusedRows() ? ALSO_UNUSED_ROWS : ofLeft;
  }
}
