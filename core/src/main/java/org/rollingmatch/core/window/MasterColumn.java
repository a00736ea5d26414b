package org.rollingmatch.core.window;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.Scratch;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/** One cell of the rows of a {@link Timeline}, with the places at which it is not NULL. */
final class MasterColumn {
  private static final long NULL = CellType.NOT_PACKED;

  private final Timeline rows;
  private final int cell;
  private final CellType type;

  /** The packed value at each place. If the cells do not all pack, it tells only which are NULL. */
  private final Longs values;

  private final boolean packed;

  /** How many values stand before each place, and the place of each; null if none is NULL. */
  private final @Nullable Longs counts;

  private final @Nullable Longs places;

  MasterColumn(Timeline rows, int cell, CellType type, Scratch scratch) {
    this.rows = rows;
    this.cell = cell;
    this.type = type;
    int size = rows.size();
    this.values = scratch.take(size);
    this.packed = rows.copyPacked(cell, values) || pack();
    int firstNull = 0;
    while (firstNull < size && !isNull(firstNull)) {
      firstNull++;
    }
    this.counts = firstNull == size ? null : scratch.take(size + 1);
    this.places = firstNull == size ? null : scratch.take(size + 1);
    if (counts != null && places != null) {
      int count = 0;
      for (int place = 0; place < size; place++) {
        counts.set(place, count);
        places.set(count, place);
        count += isNull(place) ? 0 : 1;
      }
      counts.set(size, count);
      places.set(count, Window.NONE);
    }
  }

  private boolean pack() {
    boolean all = type.packs();
    for (int place = 0; place < rows.size(); place++) {
      Object value = rows.cell(place, cell);
      long packedValue = value == null ? NULL : all ? type.pack(value) : 0;
      all &= value == null || packedValue != NULL;
      values.set(place, value == null || all ? packedValue : 0);
    }
    return all;
  }

  int size() {
    return rows.size();
  }

  ValueKind kind() {
    return type.kind();
  }

  boolean isNull(int place) {
    return values.get(place) == NULL;
  }

  boolean isPacked() {
    return packed;
  }

  long packed(int place) {
    return values.get(place);
  }

  /** The number at a place that is not NULL. */
  Number number(int place) {
    return type.number(requireNonNull(rows.cell(place, cell)));
  }

  /** The same as a double. */
  double real(int place) {
    if (packed && kind() == ValueKind.FLOAT) {
      return values.getDouble(place);
    }
    return packed && kind() == ValueKind.INTEGER
        ? (double) values.get(place)
        : number(place).doubleValue();
  }

  /** How many of a window's rows are not NULL. */
  int count(Window window) {
    return counts == null ? window.size() : (int) window.total(counts);
  }

  /** The first place, from one of the timeline's on, that is not NULL; or NONE. */
  int firstFrom(int place) {
    return counts == null || places == null ? place : (int) places.get((int) counts.get(place));
  }

  /** The last place before one that is not NULL; or NONE. */
  int lastBefore(int place) {
    if (counts == null || places == null) {
      return place - 1;
    }
    int before = (int) counts.get(place);
    return before == 0 ? Window.NONE : (int) places.get(before - 1);
  }
}
