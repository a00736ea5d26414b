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
  /** The same, without the left rows that are unmatched. */
  MATCHED_LEFT_ROWS;

  public static OutputRows of(MatchOptions options) {
    return switch (options.form()) {
      case CLOSEST_ROW ->
          switch (options.join()) {
            case LEFT -> EACH_LEFT_ROW;
            case INNER -> MATCHED_LEFT_ROWS;
          };
    };
  }
}
