package org.rollingmatch.core.window;

import java.util.Arrays;
import org.rollingmatch.core.memory.Longs;

/**
 * Some places as a few runs of the nodes of a <em>tree</em>.
 *
 * <p>A tree is one array. It has a node for each place, then one that sums up each eight of those,
 * and so on. With two to a node:
 *
 * <pre>
 * nodes   [    12     ] [    13     ]
 *         [ 8 ] [ 9  ]  [ 10 ] [ 11 ]
 * places   0 1   2  3    4  5   6  7       the places 1 to 6 are the nodes 1, 9, 10 and 6
 * </pre>
 *
 * <p>No node of a cover holds a place outside it, so no value there can leave a trace.
 */
final class Cover {
  private static final int BITS = 3;
  private static final int FAN_OUT = 1 << BITS;

  /** Sums up the nodes that a cover has into another node. */
  interface Parent {
    void fill(int node, Cover children);
  }

  private int[] bounds = new int[2];
  private int length;

  /** How many nodes a tree over so many places has. */
  static int nodes(int places) {
    int nodes = 0;
    for (int width = places; width > 0; width >>= BITS) {
      nodes += width;
    }
    return nodes;
  }

  /** Fills the nodes of a tree that come after those of the places. */
  static void build(int places, Parent parent) {
    Cover children = new Cover();
    int start = 0;
    for (int width = places; width >= FAN_OUT; start += width, width >>= BITS) {
      for (int i = 0; i < width >> BITS; i++) {
        children.clear();
        children.addRun(start + (i << BITS), start + ((i + 1) << BITS));
        parent.fill(start + width + i, children);
      }
    }
  }

  void clear() {
    length = 0;
  }

  /** Adds the places from one up to another, in a tree over so many places. */
  void add(int places, int fromPlace, int toPlace) {
    int from = fromPlace;
    int to = toPlace;
    int start = 0;
    for (int width = places; to - from >= 2 * FAN_OUT; start += width, width >>= BITS) {
      int firstWhole = (from + FAN_OUT - 1) >> BITS;
      int afterWhole = to >> BITS;
      addRun(start + from, start + (firstWhole << BITS));
      addRun(start + (afterWhole << BITS), start + to);
      from = firstWhole;
      to = afterWhole;
    }
    addRun(start + from, start + to);
  }

  private void addRun(int from, int to) {
    if (length == bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * length);
    }
    bounds[length] = from;
    bounds[length + 1] = to;
    length += from < to ? 2 : 0;
  }

  /** The least of its nodes in a tree of longs; the greatest long, if it has none. */
  long least(Longs tree) {
    long least = Long.MAX_VALUE;
    for (int run = 0; run < runs(); run++) {
      for (int node = from(run), end = to(run); node < end; node++) {
        least = Math.min(least, tree.get(node));
      }
    }
    return least;
  }

  int runs() {
    return length >> 1;
  }

  /** The first node of a run. */
  int from(int run) {
    return bounds[2 * run];
  }

  /** The node after the last of a run. */
  int to(int run) {
    return bounds[2 * run + 1];
  }
}
