package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.NeighbourRules;

/**
 * One key's master rows, and which of them pass the pair test and have not ended for a left row.
 */
final class PassingRows implements AutoCloseable {
  private final MatchOptions options;
  private final MatchContext context;
  private final PairTest test;
  private final @Nullable RowEnds ends;
  private final KeyRows rows;
  private long tests;
  private int notBelow;
  private int above;

  PassingRows(MatchPlan plan, MatchContext context) {
    this.options = plan.options();
    this.context = context;
    this.test = plan.pairTest().orElse((left, master) -> true);
    this.ends = options.through() ? new RowEnds(plan) : null;
    this.rows = new KeyRows(plan, context);
  }

  KeyRows all() {
    return rows;
  }

  void start(RowStream master) {
    rows.load(master);
    notBelow = 0;
    above = 0;
  }

  /** Moves to the key's next left row. */
  void advanceTo(LeftBounds bounds) {
    while (notBelow < rows.size() && bounds.place(rows.get(notBelow)) < 0) {
      notBelow++;
    }
    while (above < rows.size() && bounds.place(rows.get(above)) <= 0) {
      above++;
    }
  }

  /** The first place that is not below the left value. */
  int notBelow() {
    return notBelow;
  }

  /** The first place that is above the left value. */
  int above() {
    return above;
  }

  /** The row at a place, if there is one and it is in reach. */
  @Nullable Row within(LeftBounds bounds, int place) {
    Row row = place >= 0 && place < rows.size() ? rows.get(place) : null;
    return row != null && bounds.holds(row) ? row : null;
  }

  boolean passes(Row left, Row row) {
    return lasts(left, row) && passesTest(left, row);
  }

  boolean lasts(Row left, Row row) {
    context.poll(tests++);
    return ends == null || RowEnds.lasts(ends.of(row), ends.now(left));
  }

  private boolean passesTest(Row left, Row row) {
    context.poll(tests++);
    return test.test(left.cells(), row.cells());
  }

  /**
   * Whether a row and the finite rows beyond it all fail. Infinite ones are still tried, since the
   * difference of two infinities is NaN, which has no place in the order.
   */
  boolean endsAt(LeftBounds bounds, Side side, int place) {
    Row row = rows.get(place);
    return !KeyRows.isInfinite(row)
        && test.endsAt(side, bounds.left().cells(), row.cells(), rows.farthest(side).cells());
  }

  /** The first place beyond the finite rows on a side. */
  int beyondFinite(Side side) {
    return side == Side.BACK ? rows.afterLowInfinity() - 1 : rows.firstHighInfinity();
  }

  /** Whether eligible rows on a side are candidates, which under ENDS depends on the other side. */
  boolean looks(LeftBounds bounds, Side side) {
    boolean inside = options.looks(side, true);
    if (inside == options.looks(side, false)) {
      return inside;
    }
    return options.looks(
        side,
        side == Side.BACK
            ? anyPasses(bounds, notBelow, rows.size(), false)
            : anyPasses(bounds, above - 1, -1, false));
  }

  /**
   * Why no row in reach passed. Finding out may try all others, so the answer is true only if it is
   * needed.
   */
  MatchStatus whyUnmatched(LeftBounds bounds) {
    if (!context.needsStatuses(options)) {
      return MatchStatus.NO_CANDIDATE;
    }
    boolean candidate =
        (options.reaches(Side.BACK)
                && anyPasses(bounds, notBelow - 1, -1, true)
                && looks(bounds, Side.BACK))
            || (options.reaches(Side.FORWARD)
                && anyPasses(bounds, above, rows.size(), true)
                && looks(bounds, Side.FORWARD));
    boolean eligible =
        candidate
            || anyPasses(bounds, notBelow, rows.size(), false)
            || anyPasses(bounds, notBelow - 1, -1, false);
    return NeighbourRules.unmatched(eligible, candidate);
  }

  /** Tries the rows from one place up or down to the key's end, which is excluded. */
  private boolean anyPasses(LeftBounds bounds, int from, int to, boolean mustLast) {
    Side side = from < to ? Side.FORWARD : Side.BACK;
    int place = from;
    while (place != to) {
      if (endsAt(bounds, side, place)) {
        place = beyondFinite(side);
      } else if ((!mustLast || lasts(bounds.left(), rows.get(place)))
          && passesTest(bounds.left(), rows.get(place))) {
        return true;
      } else {
        place += side == Side.BACK ? -1 : 1;
      }
    }
    return false;
  }

  @Override
  public void close() {
    rows.close();
  }
}
