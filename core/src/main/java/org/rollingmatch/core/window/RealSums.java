package org.rollingmatch.core.window;

import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;

/** Sums of doubles over any window, from a tree of {@link RealSum}s. */
final class RealSums {
  /** Values beyond this could overflow on the way to a finite sum or mean. */
  private static final double HUGE = 0x1p990;

  private static final double SHRINK = 0x1p-32;

  private final Tree sums;

  /** The same for values that were shrunk; null if none is huge. */
  private final @Nullable Tree shrunkSums;

  RealSums(int places, IntToDoubleFunction values, Scratch scratch) {
    sums = new Tree(places, values, scratch);
    shrunkSums =
        sums.anyHuge
            ? new Tree(places, place -> values.applyAsDouble(place) * SHRINK, scratch)
            : null;
  }

  /** The sum over a window, divided by a count. */
  double quotient(Window window, int count) {
    double sum = sums.sum(window.cover()).value();
    return shrunkSums == null || Double.isFinite(sum)
        ? sum / count
        : shrunkSums.sum(window.cover()).value() / count / SHRINK;
  }

  private static final class Tree {
    private final int places;
    private final Longs rounded;

    /** Only for the nodes after those of the places, which have lost nothing. */
    private final Longs lost;

    private boolean anyHuge;

    Tree(int places, IntToDoubleFunction values, Scratch scratch) {
      this.places = places;
      rounded = scratch.take(Cover.nodes(places));
      lost = scratch.take(Cover.nodes(places) - places);
      for (int place = 0; place < places; place++) {
        double value = values.applyAsDouble(place);
        rounded.setDouble(place, value);
        anyHuge |= Math.abs(value) > HUGE;
      }
      Cover.build(
          places,
          (node, children) -> {
            RealSum sum = sum(children);
            rounded.set(node, sum.rounded());
            lost.set(node - places, sum.lost());
          });
    }

    RealSum sum(Cover cover) {
      RealSum sum = new RealSum(0, 0);
      for (int run = 0; run < cover.runs(); run++) {
        for (int node = cover.from(run), end = cover.to(run); node < end; node++) {
          sum.add(rounded.get(node), node < places ? 0 : lost.get(node - places));
        }
      }
      return sum;
    }
  }
}
