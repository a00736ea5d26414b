package org.rollingmatch.core;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Holds the winners at three values of the master: below, at and above the left value. */
final class NeighbourScan implements KeyScan {
  private final Rules rules;
  private final KeepOrder order;
  private RowStream master = () -> null;
  private @Nullable Row unread;
  private @Nullable Outcome below;

  /** The winners at the lowest two values that are not below the left value. */
  private @Nullable Outcome first;

  private @Nullable Outcome second;

  NeighbourScan(MatchPlan plan) {
    rules = new Rules(plan.options());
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
    while (unread != null && Numbers.compare(unread.value(), best.row().value()) == 0) {
      best = best.with(unread, order);
      unread = master.next();
    }
    return best;
  }

  @Override
  public Outcome match(Window window) {
    while (first != null && window.place(first.row()) < 0) {
      below = first;
      first = second;
      second = readDuplicates();
    }
    boolean equal = first != null && window.place(first.row()) == 0;
    Outcome above = equal ? second : first;
    int candidates =
        rules.candidates(
            (below != null ? Rules.BELOW : 0)
                | (equal ? Rules.EQUAL : 0)
                | (above != null ? Rules.ABOVE : 0));
    if (candidates == Rules.EQUAL) {
      return requireNonNull(first);
    }
    Outcome back = (candidates & Rules.BELOW) == 0 ? null : within(window, below);
    Outcome forward = (candidates & Rules.ABOVE) == 0 ? null : within(window, above);
    if (back != null && forward != null) {
      return window.closer(rules, back.row(), forward.row()) == Rules.BELOW ? back : forward;
    } else if (back != null) {
      return back;
    }
    return forward != null ? forward : Outcome.miss(Rules.unmatched(true, candidates != 0));
  }

  private static @Nullable Outcome within(Window window, @Nullable Outcome neighbour) {
    return neighbour != null && window.holds(neighbour.row()) ? neighbour : null;
  }
}
