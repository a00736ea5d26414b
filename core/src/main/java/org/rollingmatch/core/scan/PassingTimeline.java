package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.window.Timeline;
import org.rollingmatch.core.window.Window;

/**
 * The timeline of a single left row, under THROUGH or a pair test: the rows in its reach that pass.
 * On each side, it stops at the value where TAKE is sure to have enough.
 */
final class PassingTimeline implements Timeline, AutoCloseable {
  private final MatchOptions options;
  private final boolean hasPairTest;
  private final int mostRows;
  private final PassingRows passing;
  private final KeyRows all;
  private final Scratch scratch;

  /** For each of our places, the row's place among all rows of the key. */
  private Longs places;

  private int size;

  /**
   * For a row that is known to have ended, how many rows from it downward have; otherwise 0. Left
   * values ascend, so those rows are skipped for good.
   */
  private Longs ended;

  PassingTimeline(MatchPlan plan, MatchContext context, PassingRows passing) {
    this.options = plan.options();
    this.hasPairTest = plan.pairTest().isPresent();
    this.mostRows = plan.mostRowsInWindow();
    this.passing = passing;
    this.all = passing.all();
    this.scratch = new Scratch(context);
    this.places = scratch.take(0);
    this.ended = scratch.take(0);
  }

  /** Begins the key that the passing rows have just begun. */
  void start() {
    scratch.reuse();
    places = scratch.take(all.size());
    ended = scratch.take(options.through() ? all.size() : 0);
    for (int place = 0; options.through() && place < all.size(); place++) {
      ended.set(place, 0);
    }
  }

  /** Finds the rows for the key's next left row. */
  void moveTo(LeftBounds bounds) {
    passing.advanceTo(bounds);
    size = 0;
    for (int place = passing.above() - 1;
        !options.strictly() && place >= passing.notBelow();
        place--) {
      addIfPasses(bounds, place);
    }
    int wanted = mostRows - size;
    if (options.reaches(Side.BACK)) {
      walk(bounds, Side.BACK, wanted);
    }
    for (int low = 0, high = size - 1; low < high; low++, high--) {
      long swapped = places.get(low);
      places.set(low, places.get(high));
      places.set(high, swapped);
    }
    if (options.reaches(Side.FORWARD)) {
      walk(bounds, Side.FORWARD, wanted);
    }
  }

  private void walk(LeftBounds bounds, Side side, int wanted) {
    int before = size;
    int previous = Window.NONE;
    int place = side == Side.BACK ? lastingFrom(bounds, passing.notBelow() - 1) : passing.above();
    while (passing.within(bounds, place) != null) {
      boolean newValue = previous == Window.NONE || !all.areDuplicates(previous, place);
      previous = place;
      if (newValue && size - before >= wanted) {
        return;
      } else if (newValue && passing.endsAt(bounds, side, place)) {
        place = passing.beyondFinite(side);
      } else {
        addIfPasses(bounds, place);
        place = side == Side.BACK ? lastingFrom(bounds, place - 1) : place + 1;
      }
    }
  }

  private void addIfPasses(LeftBounds bounds, int place) {
    if (passing.passes(bounds.left(), all.get(place))) {
      places.set(size++, place);
    }
  }

  /** The highest place, from one downward, whose row has not ended; or -1. */
  private int lastingFrom(LeftBounds bounds, int start) {
    int found = start;
    while (options.through()
        && found >= 0
        && (ended.get(found) > 0 || !passing.lasts(bounds.left(), all.get(found)))) {
      found -= (int) Math.max(1, ended.get(found));
    }
    for (int place = start; place > found; ) {
      int step = (int) Math.max(1, ended.get(place));
      ended.set(place, place - found);
      place -= step;
    }
    return found;
  }

  /** Why the left row has no rows. */
  MatchStatus whyEmpty(LeftBounds bounds) {
    return hasPairTest
        ? passing.whyUnmatched(bounds)
        : NeighbourRules.unmatched(true, lastingFrom(bounds, passing.notBelow() - 1) >= 0);
  }

  Row get(int place) {
    return all.get((int) places.get(place));
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean areDuplicates(int first, int second) {
    return all.areDuplicates((int) places.get(first), (int) places.get(second));
  }

  @Override
  public @Nullable Object cell(int place, int cell) {
    return get(place).cell(cell);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
