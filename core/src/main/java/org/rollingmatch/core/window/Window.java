package org.rollingmatch.core.window;

import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.rule.Ties;

/**
 * The window of one left row after another, as places of a {@link Timeline}. It belongs to one
 * thread.
 *
 * <p>A window has two sides. The rows <em>back</em> lie below the left value, and those
 * <em>ahead</em> at or above it. Each side is one range of places, until TAKE cuts through
 * duplicates back. Those that it keeps are the first, which are not the nearest places:
 *
 * <pre>
 * value    3  7  7  7  9  |  12        left value 10, TAKE 3
 * rank        2  3     1  |
 * </pre>
 */
public final class Window {
  /** In place of a place. */
  public static final int NONE = -1;

  private final boolean looksBack;
  private final boolean looksForward;
  private final boolean strictly;
  private final int mostRows;
  private final boolean withTies;
  private final NeighbourRules rules;
  private final Contest contest;

  private final Timeline rows;
  private final LeftValue left;

  /** The first place of each zone. The next left row's search starts there. */
  private final int[] zoneStarts = new int[LeftValue.FAR_ABOVE + 1];

  /** Where the sides meet, and how many rows each has after the cut. */
  private int backEnd;

  private int aheadStart;
  private int backRows;
  private int aheadRows;

  /**
   * The <em>spans</em>: the window's ranges of places, ascending, each as its start and its end.
   */
  private final int[] spans = new int[6];

  private int spanEnds;

  private final Cover whole = new Cover();
  private final Cover part = new Cover();

  /** The rank after the one that was last asked for, and how many rows before it lie back. */
  private int nextRank;

  private int backBeforeNext;

  /** The timeline and the left value may change between calls of {@link #locate}. */
  public Window(MatchPlan plan, Ties ties, Timeline rows, LeftValue left) {
    MatchOptions options = plan.options();
    this.looksBack = options.reaches(Side.BACK);
    this.looksForward = options.reaches(Side.FORWARD);
    this.strictly = options.strictly();
    this.mostRows = plan.mostRowsInWindow();
    this.withTies = options.window().take() == WindowOptions.Take.COUNT_WITH_TIES;
    this.rules = new NeighbourRules(options);
    this.contest = new Contest(plan, ties, rows);
    this.rows = rows;
    this.left = left;
  }

  /** Finds the window, for the rows that the timeline has now and for the present left value. */
  public void locate() {
    int equal = startOf(LeftValue.EQUAL);
    int above =
        equal < rows.size() && left.zone(equal) == LeftValue.EQUAL
            ? rows.afterDuplicates(equal)
            : equal;
    backEnd = equal;
    aheadStart = strictly ? above : equal;
    backRows = looksBack ? equal - startOf(LeftValue.BELOW) : 0;
    aheadRows = (looksForward ? startOf(LeftValue.FAR_ABOVE) : above) - aheadStart;
    spanEnds = 0;
    nextRank = 0;
    backBeforeNext = 0;
    whole.clear();
    contest.clear();
    if (size() > mostRows) {
      cut();
    } else {
      addSpan(backEnd - backRows, backEnd);
    }
    addSpan(aheadStart, aheadStart + aheadRows);
  }

  /**
   * Has the next search start near a place, such as the {@link #backEnd} that its left row had
   * before.
   */
  public void startNear(int place) {
    zoneStarts[LeftValue.EQUAL] = place;
  }

  private int startOf(int zone) {
    zoneStarts[zone] = left.startOf(zone, zoneStarts[zone], rows.size());
    return zoneStarts[zone];
  }

  /**
   * Keeps the first rows in closeness order, and adds the spans back. At most one side's duplicates
   * are parted.
   */
  private void cut() {
    backRows = backAmongFirst(mostRows);
    aheadRows = mostRows - backRows;
    int aheadEnd = aheadStart + aheadRows;
    if (aheadRows > 0 && aheadEnd < rows.size() && rows.areDuplicates(aheadEnd - 1, aheadEnd)) {
      if (withTies) {
        aheadRows = rows.afterDuplicates(aheadEnd) - aheadStart;
      } else {
        contest.note(aheadEnd - 1, aheadEnd);
      }
    }
    int start = backEnd - backRows;
    int first = backRows == 0 ? start : rows.firstDuplicate(start);
    if (first == start || withTies) {
      backRows = backEnd - first;
      addSpan(first, backEnd);
    } else {
      int after = rows.afterDuplicates(start);
      int parted = first + after - start;
      contest.note(parted - 1, parted);
      addSpan(first, parted);
      addSpan(after, backEnd);
    }
  }

  private void addSpan(int from, int to) {
    if (spanEnds > 0 && spans[spanEnds - 1] == from) {
      spans[spanEnds - 1] = to;
    } else if (from < to) {
      spans[spanEnds++] = from;
      spans[spanEnds++] = to;
    }
  }

  /** How many of the first rows in closeness order lie back. */
  private int backAmongFirst(int count) {
    int low = Math.max(0, count - aheadRows);
    int high = Math.min(count, backRows);
    while (low < high) {
      int back = (low + high) >>> 1;
      if (backComesFirst(backEnd - 1 - back, aheadStart + count - back - 1)) {
        low = back + 1;
      } else {
        high = back;
      }
    }
    return low;
  }

  private boolean backComesFirst(int back, int ahead) {
    return rules.closer(left.compareDistances(back, ahead)) == NeighbourRules.BELOW;
  }

  /**
   * The first in closeness order of a place back and a place ahead, either of which may be NONE.
   */
  int closer(int back, int ahead) {
    return ahead == NONE || (back != NONE && backComesFirst(back, ahead)) ? back : ahead;
  }

  /** The number of rows, after the cut. */
  public int size() {
    return backRows + aheadRows;
  }

  /** Why the window is empty. */
  public MatchStatus whyEmpty() {
    return NeighbourRules.unmatched(
        rows.size() > 0, (looksBack && backEnd > 0) || (looksForward && aheadStart < rows.size()));
  }

  /**
   * The place of a row by its rank in closeness order, from 0. Consecutive ranks cost a step each.
   */
  public int placeOf(int rank) {
    int back = rank == nextRank ? backBeforeNext : backAmongFirst(rank);
    int ahead = rank - back;
    int mirrored = backEnd - 1 - back;
    boolean liesBack =
        back < backRows && (ahead == aheadRows || backComesFirst(mirrored, aheadStart + ahead));
    nextRank = rank + 1;
    backBeforeNext = liesBack ? back + 1 : back;
    return liesBack
        ? rows.firstDuplicate(mirrored) + (rows.afterDuplicates(mirrored) - 1 - mirrored)
        : aheadStart + ahead;
  }

  /** How many other rows the uncut window has at the roll value of a place. */
  public int duplicatesOf(int place) {
    return rows.afterDuplicates(place) - rows.firstDuplicate(place) - 1;
  }

  /** Where stored order has chosen among duplicates, since the window was located. */
  public Contest contest() {
    return contest;
  }

  LeftValue left() {
    return left;
  }

  /** The place after the side back. The side ahead starts there, or later. */
  public int backEnd() {
    return backEnd;
  }

  /** The sum over the window, given an array of the sums before each place. */
  long total(Longs running) {
    long total = 0;
    for (int i = 0; i < spanEnds; i += 2) {
      total += running.get(spans[i + 1]) - running.get(spans[i]);
    }
    return total;
  }

  /** The first place of the window, from one on, at which a column is not NULL; or NONE. */
  int firstFrom(int place, MasterColumn column) {
    for (int i = 0; i < spanEnds; i += 2) {
      int found = place < spans[i + 1] ? column.firstFrom(Math.max(place, spans[i])) : NONE;
      if (found != NONE && found < spans[i + 1]) {
        return found;
      }
    }
    return NONE;
  }

  /** The last place of the window, before one, at which a column is not NULL; or NONE. */
  int lastBefore(int place, MasterColumn column) {
    for (int i = spanEnds - 2; i >= 0; i -= 2) {
      int found = column.lastBefore(Math.min(place, spans[i + 1]));
      if (found >= spans[i]) {
        return found;
      }
    }
    return NONE;
  }

  /** The whole window as nodes of a tree. */
  Cover cover() {
    return whole.runs() > 0 ? whole : fill(whole, 0, rows.size());
  }

  /** Its places from one up to another as nodes of a tree, until the next call. */
  Cover cover(int from, int to) {
    return fill(part, from, to);
  }

  private Cover fill(Cover cover, int from, int to) {
    cover.clear();
    for (int i = 0; i < spanEnds; i += 2) {
      cover.add(rows.size(), Math.max(from, spans[i]), Math.min(to, spans[i + 1]));
    }
    return cover;
  }
}
