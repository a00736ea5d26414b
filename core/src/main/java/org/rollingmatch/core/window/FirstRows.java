package org.rollingmatch.core.window;

import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;

/**
 * Finds the first row by some sort items among any places, from a tree whose nodes hold the first
 * row below them.
 */
final class FirstRows {
  /** Which of the rows that the items leave equal comes first. */
  enum Equals {
    LOWEST_PLACE,
    HIGHEST_PLACE
  }

  private final ValueOrder order;
  private final boolean highest;
  private final int size;
  private final Longs leads;

  /** The place that each node holds, for the nodes after those of the places. */
  private final Longs places;

  FirstRows(ValueOrder order, Equals equals, Scratch scratch) {
    this.order = order;
    this.highest = equals == Equals.HIGHEST_PLACE;
    this.size = order.size();
    this.leads = scratch.take(Cover.nodes(size));
    this.places = scratch.take(Cover.nodes(size) - size);
    order.writeLeads(leads);
    Cover.build(
        size,
        (node, children) -> {
          int place = among(children);
          places.set(node - size, place);
          leads.set(node, leads.get(place));
        });
  }

  /** The place of the first row; NONE if the cover is empty. */
  int among(Cover cover) {
    // Finding the least lead first spares the processor a guess at each node.
    long least = cover.least(leads);
    int best = Window.NONE;
    for (int run = 0; run < cover.runs(); run++) {
      for (int node = cover.from(run), end = cover.to(run); node < end; node++) {
        if (leads.get(node) == least) {
          int place = node < size ? node : (int) places.get(node - size);
          best = best == Window.NONE || precedes(place, best) ? place : best;
        }
      }
    }
    return best;
  }

  private boolean precedes(int place, int other) {
    int comparison = order.compareBeyondLeads(place, other);
    return comparison == 0 ? (place > other) == highest : comparison < 0;
  }

  /** Compares two rows by the items alone. */
  int compare(int first, int second) {
    int comparison = Long.compare(leads.get(first), leads.get(second));
    return comparison != 0 ? comparison : order.compareBeyondLeads(first, second);
  }
}
