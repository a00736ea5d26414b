package org.rollingmatch.core.scan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.MatchWatch;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.type.RollArithmetic;

/**
 * The output rows of a match, one at a time, in the left's order. Unused master rows come last, in
 * stored order.
 */
public abstract class MatchCursor implements AutoCloseable {
  /** The left position of an unused master row. */
  public static final int NO_LEFT_ROW = -1;

  private final MatchPlan plan;
  private final RollDomain domain;

  protected MatchCursor(MatchPlan plan) {
    this.plan = plan;
    this.domain = plan.domain();
  }

  /** Moves to the next output row, or returns false at the end. */
  public abstract boolean next();

  /** The current row's place in the output, from 0. */
  public abstract long rowNumber();

  /** The place of its left row in the left input, from 0. */
  public abstract long leftPosition();

  public abstract @Nullable Object left(int cell);

  /** A cell of the master row; null if there is none. Under MEASURES it means nothing. */
  public abstract @Nullable Object master(int cell);

  public abstract boolean matched();

  /** Why the row matched or not. Only an audited match knows. */
  public abstract MatchStatus status();

  /** How many duplicates lost to the winner. Only an audited match knows. */
  public abstract long duplicates();

  /** Under TAKE alone, a matched row's place in its window, from 1. */
  public abstract long rank();

  /** A matched row's measure, as its {@link ComputedColumn.Kind} describes it. */
  public abstract @Nullable Object measure(int measure);

  /**
   * Master minus left, in the unit of the plan's {@link RollDomain}; null if unmatched, or if that
   * has no distances.
   */
  public final @Nullable Number distance() {
    if (domain == RollDomain.ORDER) {
      return null;
    }
    Number to = domain.value(plan.master().rollType(), master(plan.master().roll().index()));
    Number from = domain.value(plan.left().rollType(), left(plan.left().roll().index()));
    return to == null || from == null ? null : RollArithmetic.subtract(to, from);
  }

  /** As {@code MatchResult#warnings}. From a stream, they are complete after the last row. */
  public abstract List<String> warnings();

  /** The left rows by status, if the context counts them. From a stream, those so far. */
  protected abstract Map<MatchStatus, Long> statuses();

  public final String masterName() {
    return plan.master().name();
  }

  /** Tells any {@link MatchWatch} of this run of a match. */
  public final void report(Object match) {
    MatchWatch.report(match, () -> new MatchWatch.Tally(masterName(), plan.options(), statuses()));
  }

  /** Frees what a stream holds. The cursors of a {@code MatchResult} hold nothing. */
  @Override
  public void close() {}
}
