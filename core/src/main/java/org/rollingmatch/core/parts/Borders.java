package org.rollingmatch.core.parts;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.packed.KeyCodes;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.SideLimit;
import org.rollingmatch.core.scan.RowEnds;
import org.rollingmatch.core.store.StoredColumn;

/**
 * Finds those of some master rows that left rows beyond all of them can need. These are each key's
 * outermost rows, which also tell that the key has rows there; those in reach of a window; and
 * those that last, under THROUGH.
 */
final class Borders {
  private final MatchPlan plan;
  private final List<StoredColumn> master;
  private final long[] rolls;
  private final Side toward;
  private final KeyCodes codes;

  private Borders(MatchPlan plan, List<StoredColumn> master, long[] rolls, Side toward) {
    this.plan = plan;
    this.master = master;
    this.rolls = rolls;
    this.toward = toward;
    List<MatchPlan.Key> keys =
        plan.keys().stream()
            .map(key -> new MatchPlan.Key(key.master(), key.master(), key.nulls(), key.name()))
            .toList();
    this.codes = KeyCodes.of(keys, master, master);
  }

  /** Whether such rows are all that a match needs from far away, and give the very same result. */
  static boolean suffice(MatchPlan plan) {
    // The last digits of a deviation depend on which other rows its tree holds.
    boolean deviates =
        plan.options().window().measures().stream()
            .anyMatch(measure -> measure.aggregate() == Aggregate.STDDEV_SAMP);
    return !deviates
        && switch (plan.contributors()) {
          case NEIGHBOURS, CLOSEST_UNENDED -> true;
          case WINDOW ->
              Stream.of(Side.values())
                  .allMatch(side -> !plan.options().reaches(side) || reach(plan, side) != null);
          case PASSING_WINDOW -> plan.pairTest().isEmpty();
          case CLOSEST_PASSING -> false;
        };
  }

  /** Null if it has no limit, or differs between left rows. */
  private static @Nullable Number reach(MatchPlan plan, Side side) {
    SideLimit limit = new SideLimit(plan.left(), plan.domain(), side);
    return limit.varies() ? null : limit.from(0L, null);
  }

  /**
   * The positions of those rows, in stored order.
   *
   * @param rolls longs that order as the roll values do, or {@link StoredColumn#NULL} for none
   * @param toward the side of these rows on which the left rows lie
   */
  static IntStream of(MatchPlan plan, List<StoredColumn> master, long[] rolls, Side toward) {
    return new Borders(plan, master, rolls, toward).rows();
  }

  private IntStream rows() {
    int[] outermost = new int[codes.count()];
    Arrays.fill(outermost, Winners.NONE);
    matchable().forEach(row -> outermost[key(row)] = outer(outermost[key(row)], row));
    int border =
        Arrays.stream(outermost)
            .filter(row -> row != Winners.NONE)
            .reduce(Winners.NONE, this::outer);
    if (border == Winners.NONE) {
      return IntStream.empty();
    }
    IntPredicate needed = neededAt(border);
    return matchable().filter(row -> rolls[row] == rolls[outermost[key(row)]] || needed.test(row));
  }

  private IntStream matchable() {
    return IntStream.range(0, rolls.length)
        .filter(row -> rolls[row] != StoredColumn.NULL && key(row) >= 0);
  }

  private int key(int row) {
    return codes.code(codes.master()[row]);
  }

  private int outer(int known, int row) {
    return known == Winners.NONE
            || (toward == Side.BACK ? rolls[row] < rolls[known] : rolls[row] > rolls[known])
        ? row
        : known;
  }

  /**
   * The rows that a left row at the value of the outermost one could need. One further out needs no
   * others.
   */
  private IntPredicate neededAt(int border) {
    Side looking = toward == Side.BACK ? Side.FORWARD : Side.BACK;
    if (!plan.options().reaches(looking)) {
      return row -> false;
    }
    return switch (plan.contributors()) {
      case NEIGHBOURS -> row -> false;
      case WINDOW -> inReach(border, looking);
      case CLOSEST_UNENDED, PASSING_WINDOW -> lasting(border);
      case CLOSEST_PASSING -> throw new IllegalStateException("any row may pass");
    };
  }

  private IntPredicate inReach(int border, Side looking) {
    StoredColumn roll = master.get(plan.master().roll().index());
    PackedRolls packed = PackedRolls.of(plan.domain(), roll, roll);
    if (packed.form() == PackedRolls.Form.RANKS) {
      return row -> true;
    }
    long reach = packed.distanceWithin(reach(plan, looking));
    long[] values = packed.master();
    return row ->
        Long.compareUnsigned(
                packed.distance(
                    Math.min(values[row], values[border]), Math.max(values[row], values[border])),
                reach)
            <= 0;
  }

  private IntPredicate lasting(int border) {
    RowEnds ends = new RowEnds(plan);
    StoredColumn roll = master.get(plan.master().roll().index());
    StoredColumn end = master.get(plan.master().end().orElseThrow().index());
    Number now = ends.now(roll.type(), roll.get(border));
    return row -> RowEnds.lasts(ends.ofCell(end.get(row)), now);
  }
}
