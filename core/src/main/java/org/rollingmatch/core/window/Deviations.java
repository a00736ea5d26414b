package org.rollingmatch.core.window;

import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;

/**
 * STDDEV_SAMP over any window, from a tree whose nodes hold a count, a mean, and the root of the
 * mean squared distance from it.
 *
 * <p>Squares are taken only of distances from a mean, so a small spread around a large mean is not
 * lost; and only as shares of the largest distance, so none overflows.
 */
final class Deviations implements Measurer {
  private final Longs counts;

  /** These two are for half of each value, so that no distance overflows either. */
  private final Longs means;

  private final Longs spreads;

  Deviations(MasterColumn column, Scratch scratch) {
    int nodes = Cover.nodes(column.size());
    counts = scratch.take(nodes);
    means = scratch.take(nodes);
    spreads = scratch.take(nodes);
    for (int place = 0; place < column.size(); place++) {
      counts.set(place, column.isNull(place) ? 0 : 1);
      means.setDouble(place, column.isNull(place) ? 0 : column.real(place) / 2);
      spreads.setDouble(place, 0);
    }
    Cover.build(
        column.size(),
        (node, children) -> {
          long count = count(children);
          double mean = mean(children, count);
          counts.set(node, count);
          means.setDouble(node, mean);
          spreads.setDouble(node, spread(children, mean, count));
        });
  }

  @Override
  public long measure(Window window) {
    Cover cover = window.cover();
    long count = count(cover);
    return count < 2 ? NULL : Measurer.ofReal(2 * spread(cover, mean(cover, count), count - 1));
  }

  private long count(Cover cover) {
    long count = 0;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run); node < cover.to(run); node++) {
        count += counts.get(node);
      }
    }
    return count;
  }

  /** Adds up the distances from the first mean, so equal values give exactly that. */
  private double mean(Cover cover, long count) {
    boolean found = false;
    double first = 0;
    double shift = 0;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run); node < cover.to(run); node++) {
        if (counts.get(node) > 0) {
          first = found ? first : means.getDouble(node);
          found = true;
          shift += (means.getDouble(node) - first) * ((double) counts.get(node) / count);
        }
      }
    }
    return first + shift;
  }

  /** The root of: the sum of the squared distances from a mean, over a divisor. */
  private double spread(Cover cover, double mean, long divisor) {
    double largest = 0;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run); node < cover.to(run); node++) {
        if (counts.get(node) > 0) {
          largest =
              Math.max(
                  largest,
                  Math.max(Math.abs(means.getDouble(node) - mean), spreads.getDouble(node)));
        }
      }
    }
    if (largest == 0) {
      return 0;
    }
    // Dividing by a power of two rounds nothing.
    double unit = Math.scalb(1.0, Math.getExponent(largest));
    double squares = 0;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run); node < cover.to(run); node++) {
        double between = (means.getDouble(node) - mean) / unit;
        double within = spreads.getDouble(node) / unit;
        squares +=
            counts.get(node) == 0 ? 0 : counts.get(node) * (between * between + within * within);
      }
    }
    return unit * Math.sqrt(squares / divisor);
  }
}
