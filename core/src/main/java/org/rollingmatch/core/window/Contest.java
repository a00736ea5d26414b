package org.rollingmatch.core.window;

import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.rule.Ties;

/**
 * A choice among duplicates that one left row's output depends on. Of several, it holds the one
 * that is most in doubt.
 */
public final class Contest {
  private final KeepOrder order;
  private final Timeline rows;
  private final boolean checksTies;
  private final boolean watched;
  private int place = Window.NONE;
  private boolean tied;

  Contest(MatchPlan plan, Ties ties, Timeline rows) {
    this.order = new KeepOrder(plan);
    this.rows = rows;
    this.checksTies = ties == Ties.FAIL;
    this.watched = checksTies || plan.options().reportsDuplicates();
  }

  /** Whether anyone will ask for contests. */
  boolean isWatched() {
    return watched;
  }

  void clear() {
    place = Window.NONE;
    tied = false;
  }

  /** Notes that a row was preferred to the next best, if there is one and it is a duplicate. */
  void note(int winner, int rival) {
    if (watched && !tied && rival != Window.NONE && rows.areDuplicates(winner, rival)) {
      place = winner;
      tied =
          checksTies
              && order.compare(cell -> rows.cell(winner, cell), cell -> rows.cell(rival, cell))
                  == 0;
    }
  }

  /** The place of the row that won; or {@link Window#NONE}, if there was no choice. */
  public int place() {
    return place;
  }

  /** Under {@link Ties#FAIL}, whether KEEP BY leaves the choice open. */
  public boolean isTied() {
    return tied;
  }
}
