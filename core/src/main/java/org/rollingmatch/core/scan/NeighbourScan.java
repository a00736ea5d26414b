package org.rollingmatch.core.scan;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.rule.NeighbourRules;
import org.rollingmatch.core.type.RollArithmetic;

/** Holds the winners at three values of the master: below, at and above the left value. */
final class NeighbourScan implements KeyScan {
  private final NeighbourRules rules;
  private final KeepOrder order;
  private RowStream master = () -> null;
  private @Nullable Row unread;
  private @Nullable Outcome below;

  /** The winners at the lowest two values that are not below the left value. */
  private @Nullable Outcome first;

  private @Nullable Outcome second;

  NeighbourScan(MatchPlan plan) {
    rules = new NeighbourRules(plan.options());
    order = new KeepOrder(plan);
  }

  @Override
  public void start(RowStream rows) {
    master = rows;
    unread = rows.next();
    below = null;
    first = readDuplicates();
    second = readDuplicates();
  }

  private @Nullable Outcome readDuplicates() {
    if (unread == null) {
      return null;
    }
    Outcome best = Outcome.of(unread);
    unread = master.next();
    while (unread != null && RollArithmetic.compare(unread.value(), best.row().value()) == 0) {
      best = best.with(unread, order);
      unread = master.next();
    }
    return best;
  }

  @Override
  public Outcome match(LeftBounds bounds) {
    while (first != null && bounds.place(first.row()) < 0) {
      below = first;
      first = second;
      second = readDuplicates();
    }
    boolean equal = first != null && bounds.place(first.row()) == 0;
    Outcome above = equal ? second : first;
    int candidates =
        rules.candidates(
            (below != null ? NeighbourRules.BELOW : 0)
                | (equal ? NeighbourRules.EQUAL : 0)
                | (above != null ? NeighbourRules.ABOVE : 0));
    if (candidates == NeighbourRules.EQUAL) {
      return requireNonNull(first);
    }
    Outcome back = (candidates & NeighbourRules.BELOW) == 0 ? null : within(bounds, below);
    Outcome forward = (candidates & NeighbourRules.ABOVE) == 0 ? null : within(bounds, above);
    if (back != null && forward != null) {
      return bounds.closer(rules, back.row(), forward.row()) == NeighbourRules.BELOW
          ? back
          : forward;
    } else if (back != null) {
      return back;
    }
    return forward != null
        ? forward
        : Outcome.miss(NeighbourRules.unmatched(true, candidates != 0));
  }

  private static @Nullable Outcome within(LeftBounds bounds, @Nullable Outcome neighbour) {
    return neighbour != null && bounds.holds(neighbour.row()) ? neighbour : null;
  }
}
