package org.rollingmatch.calcite.runtime;

import org.apache.calcite.linq4j.function.Predicate2;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.PairTest;

/**
 * A pair test whose parts Calcite has generated. Each takes the left and the master row.
 *
 * @param back whether the bounds on the distance back hold
 * @param inRange whether the bounds can be computed without wrapping around
 */
public record CompiledPairTest(
    Predicate2<@Nullable Object[], @Nullable Object[]> terms,
    Predicate2<@Nullable Object[], @Nullable Object[]> back,
    Predicate2<@Nullable Object[], @Nullable Object[]> forward,
    Predicate2<@Nullable Object[], @Nullable Object[]> inRange)
    implements PairTest {
  @Override
  public boolean test(@Nullable Object[] left, @Nullable Object[] master) {
    return terms.apply(left, master);
  }

  @Override
  public boolean endsAt(
      Side side, @Nullable Object[] left, @Nullable Object[] master, @Nullable Object[] farthest) {
    return !(side == Side.BACK ? back : forward).apply(left, master)
        && inRange.apply(left, master)
        && inRange.apply(left, farthest);
  }
}
