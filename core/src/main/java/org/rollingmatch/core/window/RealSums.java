package org.rollingmatch.core.window;

import java.util.function.IntToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;

/** Sums of doubles over any window, from a tree. */
final class RealSums {
  /** Values beyond this could overflow on the way to a finite sum or mean. */
  private static final double HUGE = 0x1p990;

  private static final double SHRINK = 0x1p-32;

  private final Longs sums;

  /** The same for values that were shrunk; null if none is huge. */
  private final @Nullable Longs shrunkSums;

  RealSums(int places, IntToDoubleFunction values, Scratch scratch) {
    sums = scratch.take(Cover.nodes(places));
    boolean anyHuge = false;
    for (int place = 0; place < places; place++) {
      double value = values.applyAsDouble(place);
      sums.setDouble(place, value);
      anyHuge |= Math.abs(value) > HUGE;
    }
    build(sums, places);
    shrunkSums = anyHuge ? scratch.take(Cover.nodes(places)) : null;
    if (shrunkSums != null) {
      for (int place = 0; place < places; place++) {
        shrunkSums.setDouble(place, sums.getDouble(place) * SHRINK);
      }
      build(shrunkSums, places);
    }
  }

  private static void build(Longs tree, int places) {
    Cover.build(places, (node, children) -> tree.setDouble(node, sum(tree, children)));
  }

  private static double sum(Longs tree, Cover cover) {
    double sum = 0;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run), end = cover.to(run); node < end; node++) {
        sum += tree.getDouble(node);
      }
    }
    return sum;
  }

  /** The sum over a window, divided by a count. */
  double quotient(Window window, int count) {
    double sum = sum(sums, window.cover());
    return shrunkSums == null || Double.isFinite(sum)
        ? sum / count
        : sum(shrunkSums, window.cover()) / count / SHRINK;
  }
}
