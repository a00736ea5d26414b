package org.rollingmatch.core.columnar;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.store.StoredColumn;

/** Finds, for each key of some master rows, the rows at its lowest or its highest roll value. */
public final class Edges {
  private Edges() {}

  /**
   * The positions of those rows, in stored order.
   *
   * @param rolls longs that order as the roll values do, or {@link StoredColumn#NULL} for none
   */
  public static IntStream of(MatchPlan plan, List<StoredColumn> master, long[] rolls, Side side) {
    List<MatchPlan.Key> keys =
        plan.keys().stream()
            .map(key -> new MatchPlan.Key(key.master(), key.master(), key.nulls(), key.name()))
            .toList();
    KeyCodes codes = KeyCodes.of(keys, master, master);
    IntPredicate canMatch =
        row -> rolls[row] != StoredColumn.NULL && codes.code(codes.master()[row]) >= 0;
    long[] edges = new long[codes.count()];
    Arrays.fill(edges, side == Side.BACK ? Long.MAX_VALUE : Long.MIN_VALUE);
    IntStream.range(0, rolls.length)
        .filter(canMatch)
        .forEach(
            row -> {
              int key = codes.code(codes.master()[row]);
              edges[key] =
                  side == Side.BACK
                      ? Math.min(edges[key], rolls[row])
                      : Math.max(edges[key], rolls[row]);
            });
    return IntStream.range(0, rolls.length)
        .filter(canMatch)
        .filter(row -> rolls[row] == edges[codes.code(codes.master()[row])]);
  }
}
