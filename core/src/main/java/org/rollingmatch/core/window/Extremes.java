package org.rollingmatch.core.window;

import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * MIN or MAX of packed numbers or times, from a tree of the values themselves. It gives the packed
 * value.
 */
final class Extremes implements Measurer {
  private final MasterColumn column;
  private final boolean floats;

  /** All bits for MAX, which is the least of the inverted values; none for MIN. */
  private final long inversion;

  private final Longs least;

  Extremes(MasterColumn column, boolean greatest, Scratch scratch) {
    this.column = column;
    this.floats = column.kind() == ValueKind.FLOAT;
    this.inversion = greatest ? -1 : 0;
    int size = column.size();
    this.least = scratch.take(Cover.nodes(size));
    for (int place = 0; place < size; place++) {
      least.set(
          place, column.isNull(place) ? Long.MAX_VALUE : inOrder(column.packed(place)) ^ inversion);
    }
    Cover.build(size, (node, children) -> least.set(node, children.least(least)));
  }

  /** It is its own inverse. */
  private long inOrder(long packed) {
    return floats ? RollArithmetic.flipNegative(packed) : packed;
  }

  @Override
  public long measure(Window window) {
    return column.count(window) == 0 ? NULL : inOrder(window.cover().least(least) ^ inversion);
  }
}
