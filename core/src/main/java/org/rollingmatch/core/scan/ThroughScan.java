package org.rollingmatch.core.scan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.type.RollArithmetic;

/**
 * Matches THROUGH in linear time, with a stack of the master rows that have begun.
 *
 * <p>The latest rows are on top. Left values ascend, so a row that has ended stays ended and is
 * popped for good. So is one that a later row outlasts, since it could never win again. Only rows
 * whose spans lie within one another stay on the stack.
 */
final class ThroughScan implements KeyScan {
  private final RowEnds ends;
  private final KeepOrder order;
  private final boolean strictly;
  private final Deque<Begun> stack = new ArrayDeque<>();
  private RowStream master = () -> null;
  private @Nullable Row unread;

  ThroughScan(MatchPlan plan) {
    ends = new RowEnds(plan);
    order = new KeepOrder(plan);
    strictly = plan.options().strictly();
  }

  @Override
  public void start(RowStream rows) {
    master = rows;
    unread = rows.next();
    stack.clear();
  }

  @Override
  public Outcome match(LeftBounds bounds) {
    while (unread != null && bounds.place(unread) < (strictly ? 0 : 1)) {
      Begun begun = readDuplicates(unread);
      while (!stack.isEmpty() && RowEnds.lasts(begun.lastEnd(), stack.element().lastEnd())) {
        stack.pop();
      }
      stack.push(begun);
    }
    Number now = ends.now(bounds.left());
    while (!stack.isEmpty() && !RowEnds.lasts(stack.element().lastEnd(), now)) {
      stack.pop();
    }
    Outcome best = stack.isEmpty() ? null : stack.element().bestAt(now);
    return best != null && bounds.holds(best.row())
        ? best
        : Outcome.miss(NeighbourRules.unmatched(true, best != null));
  }

  private Begun readDuplicates(Row first) {
    List<Row> rows = new ArrayList<>(1);
    rows.add(first);
    unread = master.next();
    while (unread != null && RollArithmetic.compare(unread.value(), first.value()) == 0) {
      rows.add(unread);
      unread = master.next();
    }
    return new Begun(rows);
  }

  /** The rows that begin at one value, which end at different times. */
  private final class Begun {
    private final List<Row> bestFirst;
    private final Number[] ascendingEnds;
    private int ended;

    /** The best and the next best row that may still last. Neither ever moves back. */
    private int best;

    private int rival;

    Begun(List<Row> rows) {
      bestFirst = rows;
      ascendingEnds = new Number[rows.size()];
      Arrays.setAll(ascendingEnds, i -> ends.of(rows.get(i)));
      if (rows.size() > 1) {
        rows.sort(order.bestFirst());
        Arrays.sort(ascendingEnds, RollArithmetic::compare);
      }
    }

    Number lastEnd() {
      return ascendingEnds[ascendingEnds.length - 1];
    }

    /** The winner among the rows that last, of which there is at least one. */
    Outcome bestAt(Number now) {
      while (!RowEnds.lasts(ascendingEnds[ended], now)) {
        ended++;
      }
      best = firstLasting(best, now);
      int duplicates = ascendingEnds.length - ended - 1;
      if (duplicates == 0) {
        return Outcome.of(bestFirst.get(best));
      }
      rival = firstLasting(Math.max(rival, best + 1), now);
      boolean tied = order.compare(bestFirst.get(best), bestFirst.get(rival)) == 0;
      return new Outcome(MatchStatus.MATCHED, bestFirst.get(best), duplicates, tied);
    }

    private int firstLasting(int from, Number now) {
      int i = from;
      while (!RowEnds.lasts(ends.of(bestFirst.get(i)), now)) {
        i++;
      }
      return i;
    }
  }
}
