package org.rollingmatch.core.window;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Scratch;

/**
 * CHOOSE BY: finds a window's first row by the sort items, and of equals the first in closeness
 * order.
 */
final class Chooser {
  private final Timeline rows;
  private final FirstRows lowest;

  /** Back, the highest place has the closest value. It is null if the match never looks there. */
  private final @Nullable FirstRows highest;

  Chooser(Timeline rows, ValueOrder order, boolean looksBack, Scratch scratch) {
    this.rows = rows;
    this.lowest = new FirstRows(order, FirstRows.Equals.LOWEST_PLACE, scratch);
    this.highest = looksBack ? new FirstRows(order, FirstRows.Equals.HIGHEST_PLACE, scratch) : null;
  }

  /** The place of the winner, in a window that has rows. */
  int choose(Window window) {
    int back = highest == null ? Window.NONE : highest.among(window.cover(0, window.backEnd()));
    if (back != Window.NONE && rows.firstDuplicate(back) < back) {
      back = lowest.among(window.cover(rows.firstDuplicate(back), back + 1));
    }
    int ahead = lowest.among(window.cover(window.backEnd(), rows.size()));
    int comparison = back == Window.NONE || ahead == Window.NONE ? 0 : lowest.compare(back, ahead);
    int winner = comparison == 0 ? window.closer(back, ahead) : comparison < 0 ? back : ahead;
    if (window.contest().isWatched()) {
      int rival = lowest.among(window.cover(winner + 1, rows.afterDuplicates(winner)));
      if (rival != Window.NONE && lowest.compare(winner, rival) == 0) {
        window.contest().note(winner, rival);
      }
    }
    return winner;
  }
}
