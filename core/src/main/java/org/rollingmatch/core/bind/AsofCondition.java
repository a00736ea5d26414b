package org.rollingmatch.core.bind;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchOptions;

/**
 * The condition of an ASOF JOIN, split into what it rolls on and the rest.
 *
 * <p>It rolls on the one inequality between its sides in MATCH_CONDITION, where a constant may
 * stand for either side if there is no other term. Without a MATCH_CONDITION it rolls back on the
 * last column of USING, or else on the one such inequality in ON.
 *
 * @param <E> the front end's kind of expression
 */
public final class AsofCondition<E> {
  private final List<Comparison<E>> inequalities = new ArrayList<>();
  private final List<E> otherTerms = new ArrayList<>();

  private AsofCondition() {}

  /**
   * Whether the last column of USING is the roll value, and so no key. Then there is nothing to
   * {@link #split}.
   */
  public static boolean rollsOnUsing(boolean hasMatchCondition, boolean hasUsing) {
    return hasUsing && !hasMatchCondition;
  }

  /** The options of a join that {@link #rollsOnUsing}. */
  public static MatchOptions usingOptions(MatchOptions written) {
    return written.asof(Comparison.Operator.GREATER_OR_EQUAL.sql());
  }

  /** Splits the terms of MATCH_CONDITION and of ON. Either list may be empty. */
  public static <E, X extends Exception> AsofCondition<E> split(
      TermRules<E, X> rules, List<E> matchCondition, List<E> on) throws X {
    AsofCondition<E> condition = new AsofCondition<>();
    List<E> candidates = on;
    if (!matchCondition.isEmpty()) {
      condition.otherTerms.addAll(on);
      candidates = matchCondition;
    }
    for (E term : candidates) {
      Optional<Comparison<E>> inequality = rules.asInequality(term);
      if (inequality.isEmpty() && matchCondition.size() == 1) {
        inequality = rules.asInequalityWithConstant(term);
      }
      inequality.ifPresentOrElse(condition.inequalities::add, () -> condition.otherTerms.add(term));
    }

    return condition;
  }

  /** The terms that mean what they would in the ON of a ROLLING MATCH. */
  public List<E> otherTerms() {
    return List.copyOf(otherTerms);
  }

  /**
   * The inequality to roll on, with the left value first.
   *
   * @throws MatchException unless there is exactly one
   */
  public Comparison<E> roll() {
    if (inequalities.size() != 1) {
      throw MatchOptions.asofNeedsOneInequality(inequalities.size());
    }
    return inequalities.get(0);
  }

  /** The options that the operator of {@link #roll} stands for. */
  public MatchOptions options(MatchOptions written) {
    return written.asof(roll().operator().sql());
  }
}
