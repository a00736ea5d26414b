package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.type.RollArithmetic;

/**
 * Matches under terms that need both rows: walks outward from the left value, closest rows first,
 * until one passes the pair test.
 *
 * <p>A left row costs one test for each row that is closer than its winner, and none beyond its
 * limits or a term that bounds the distance. Only an audit counts every duplicate, and looks
 * further to tell why nothing won.
 */
final class PairScan implements KeyScan {
  private final MatchOptions options;
  private final NeighbourRules rules;
  private final MatchContext context;
  private final PairTest test;
  private final @Nullable RowEnds ends;
  private final KeepOrder order;

  /** How many passing duplicates must be found to know the outcome. */
  private final long duplicatesNeeded;

  private final KeyRows rows;
  private long tests;

  /** The first row that is not below the left value, and the first that is above it. */
  private long notBelow;

  private long above;

  PairScan(MatchPlan plan, MatchContext context, Ties ties) {
    this.options = plan.options();
    this.rules = new NeighbourRules(options);
    this.context = context;
    this.test = plan.pairTest().orElseThrow();
    this.ends = options.through() ? new RowEnds(plan) : null;
    this.order = new KeepOrder(plan);
    this.rows = new KeyRows(plan, context);
    boolean stated = options.keep() == Keep.FIRST || options.keep() == Keep.LAST;
    if (options.audit() || options.keep() == Keep.UNIQUE) {
      duplicatesNeeded = Long.MAX_VALUE;
    } else {
      duplicatesNeeded = stated && ties == Ties.STORED_ORDER ? 1 : 2;
    }
  }

  @Override
  public void start(RowStream master) {
    rows.load(master);
    notBelow = 0;
    above = 0;
  }

  @Override
  public Outcome match(LeftBounds bounds) {
    while (notBelow < rows.size() && bounds.place(rows.get(notBelow)) < 0) {
      notBelow++;
    }
    while (above < rows.size() && bounds.place(rows.get(above)) <= 0) {
      above++;
    }
    Outcome best = options.strictly() ? null : bestOf(bounds, notBelow, above);
    if (best == null) {
      best = walk(bounds);
    }
    if (best != null) {
      return best;
    }
    return Outcome.miss(options.audit() ? whyUnmatched(bounds) : MatchStatus.NO_CANDIDATE);
  }

  @Override
  public long allDuplicates(Row left, Outcome outcome) {
    long found = 0;
    for (long place = 0; place < rows.size(); place++) {
      Row row = rows.get(place);
      if (RollArithmetic.compare(row.value(), outcome.row().value()) == 0
          && passes(left, row, true)) {
        found++;
      }
    }
    return found - 1;
  }

  private @Nullable Outcome walk(LeftBounds bounds) {
    // The rows not yet tried are those before `down` and those from `up` on.
    long down = options.reaches(Side.BACK) ? notBelow : 0;
    long up = options.reaches(Side.FORWARD) ? above : rows.size();
    while (true) {
      Row lower = within(bounds, down - 1);
      Row upper = within(bounds, up);
      if (lower == null && upper == null) {
        return null;
      }
      if (lowerComesFirst(bounds, lower, upper)) {
        long start = rows.firstDuplicateOf(down - 1);
        if (endsAt(bounds, Side.BACK, start)) {
          down = rows.afterLowInfinity();
          continue;
        }
        Outcome best = bestOf(bounds, start, down);
        if (best != null && looks(bounds, Side.BACK)) {
          return best;
        }
        down = best == null ? start : 0;
      } else {
        if (endsAt(bounds, Side.FORWARD, up)) {
          up = rows.firstHighInfinity();
          continue;
        }
        long end = rows.afterDuplicatesOf(up);
        Outcome best = bestOf(bounds, up, end);
        if (best != null && looks(bounds, Side.FORWARD)) {
          return best;
        }
        up = best == null ? end : rows.size();
      }
    }
  }

  private boolean lowerComesFirst(LeftBounds bounds, @Nullable Row lower, @Nullable Row upper) {
    return lower != null
        && (upper == null || bounds.closer(rules, lower, upper) == NeighbourRules.BELOW);
  }

  /**
   * Whether a row and the finite rows beyond it all fail. Infinite ones are still tried, since the
   * difference of two infinities is NaN, which has no place in the order.
   */
  private boolean endsAt(LeftBounds bounds, Side side, long place) {
    Row row = rows.get(place);
    return !KeyRows.isInfinite(row)
        && test.endsAt(side, bounds.left().cells(), row.cells(), rows.farthest(side).cells());
  }

  private @Nullable Row within(LeftBounds bounds, long place) {
    Row row = place >= 0 && place < rows.size() ? rows.get(place) : null;
    return row != null && bounds.holds(row) ? row : null;
  }

  /** Whether eligible rows on a side are candidates, which under ENDS depends on the other side. */
  private boolean looks(LeftBounds bounds, Side side) {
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

  private MatchStatus whyUnmatched(LeftBounds bounds) {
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
  private boolean anyPasses(LeftBounds bounds, long from, long to, boolean mustLast) {
    Side side = from < to ? Side.FORWARD : Side.BACK;
    long place = from;
    while (place != to) {
      if (endsAt(bounds, side, place)) {
        place = side == Side.BACK ? rows.afterLowInfinity() - 1 : rows.firstHighInfinity();
      } else if (passes(bounds.left(), rows.get(place), mustLast)) {
        return true;
      } else {
        place += side == Side.BACK ? -1 : 1;
      }
    }
    return false;
  }

  /** The winner among the duplicates in a range of places, which hold the best first. */
  private @Nullable Outcome bestOf(LeftBounds bounds, long from, long to) {
    Row winner = null;
    boolean tied = false;
    long found = 0;
    for (long place = from; place < to && found < duplicatesNeeded; place++) {
      Row row = rows.get(place);
      if (passes(bounds.left(), row, true)) {
        found++;
        if (winner == null) {
          winner = row;
        } else if (found == 2) {
          tied = order.compare(winner, row) == 0;
        }
      }
    }
    return winner == null ? null : new Outcome(MatchStatus.MATCHED, winner, found - 1, tied);
  }

  private boolean passes(Row left, Row row, boolean mustLast) {
    context.poll(tests++);
    if (mustLast && ends != null && !RowEnds.lasts(ends.of(row), ends.now(left))) {
      return false;
    }
    return test.test(left.cells(), row.cells());
  }

  @Override
  public void close() {
    rows.close();
  }
}
