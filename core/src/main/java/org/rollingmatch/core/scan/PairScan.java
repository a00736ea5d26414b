package org.rollingmatch.core.scan;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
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
  private final PassingRows passing;
  private final KeepOrder order;

  /** How many passing duplicates must be found to know the outcome. */
  private final long duplicatesNeeded;

  private final KeyRows rows;

  PairScan(MatchPlan plan, MatchContext context, Ties ties) {
    this.options = plan.options();
    this.rules = new NeighbourRules(options);
    this.passing = new PassingRows(plan, context);
    this.order = new KeepOrder(plan);
    this.rows = passing.all();

    if (options.audit() || options.keep() == Keep.UNIQUE) {
      duplicatesNeeded = Long.MAX_VALUE;
    } else {
      duplicatesNeeded = !options.reportsDuplicates() && ties == Ties.STORED_ORDER ? 1 : 2;
    }
  }

  @Override
  public void start(RowStream master) {
    passing.start(master);
  }

  @Override
  public Outcome match(LeftBounds bounds) {
    passing.advanceTo(bounds);
    Outcome best = options.strictly() ? null : bestOf(bounds, passing.notBelow(), passing.above());
    if (best == null) {
      best = walk(bounds);
    }
    if (best != null) {
      return best;
    }
    return Outcome.miss(passing.whyUnmatched(bounds));
  }

  @Override
  public long allDuplicates(Row left, Outcome outcome) {
    long found = 0;
    for (int place = 0; place < rows.size(); place++) {
      Row row = rows.get(place);
      if (RollArithmetic.compare(row.value(), outcome.row().value()) == 0
          && passing.passes(left, row)) {
        found++;
      }
    }
    return found - 1;
  }

  private @Nullable Outcome walk(LeftBounds bounds) {
    // The rows not yet tried are those before `down` and those from `up` on.
    int down = options.reaches(Side.BACK) ? passing.notBelow() : 0;
    int up = options.reaches(Side.FORWARD) ? passing.above() : rows.size();
    while (true) {
      Row lower = passing.within(bounds, down - 1);
      Row upper = passing.within(bounds, up);
      if (lower == null && upper == null) {
        return null;
      }
      if (lowerComesFirst(bounds, lower, upper)) {
        int start = rows.firstDuplicate(down - 1);
        if (passing.endsAt(bounds, Side.BACK, start)) {
          down = rows.afterLowInfinity();
          continue;
        }
        Outcome best = bestOf(bounds, start, down);
        if (best != null && passing.looks(bounds, Side.BACK)) {
          return best;
        }
        down = best == null ? start : 0;
      } else {
        if (passing.endsAt(bounds, Side.FORWARD, up)) {
          up = rows.firstHighInfinity();
          continue;
        }
        int end = rows.afterDuplicates(up);
        Outcome best = bestOf(bounds, up, end);
        if (best != null && passing.looks(bounds, Side.FORWARD)) {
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

  /** The winner among the duplicates in a range of places, which hold the best first. */
  private @Nullable Outcome bestOf(LeftBounds bounds, int from, int to) {
    Row winner = null;
    boolean tied = false;
    long found = 0;
    for (int place = from; place < to && found < duplicatesNeeded; place++) {
      Row row = rows.get(place);
      if (passing.passes(bounds.left(), row)) {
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

  @Override
  public void close() {
    passing.close();
  }
}
