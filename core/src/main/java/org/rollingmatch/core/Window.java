package org.rollingmatch.core;

import org.jspecify.annotations.Nullable;

/** A left row and how far it reaches on each side; null is any distance. */
record Window(Row left, @Nullable Number back, @Nullable Number forward) {
  /** Negative if a master row lies below the left value, positive if above. */
  int place(Row master) {
    return Numbers.compare(master.value(), left.value());
  }

  Number distance(Row master) {
    return place(master) < 0
        ? Numbers.subtract(left.value(), master.value())
        : Numbers.subtract(master.value(), left.value());
  }

  boolean holds(Row master) {
    int place = place(master);
    Number reach = place < 0 ? back : forward;
    return place == 0 || reach == null || Numbers.compare(distance(master), reach) <= 0;
  }

  /** The closer of a row below and a row above, as {@link Rules#BELOW} or {@link Rules#ABOVE}. */
  int closer(Rules rules, Row below, Row above) {
    return rules.closer(Numbers.compare(distance(below), distance(above)));
  }
}
