package org.rollingmatch.core.columnar;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.packed.PackedReach;
import org.rollingmatch.core.packed.PackedRolls;
import org.rollingmatch.core.rule.KeepOrder;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.window.LeftValue;
import org.rollingmatch.core.window.Timeline;

/**
 * A key of sorted {@link KeyGroups} as a timeline, and one left row's view of it. Both can be
 * moved, and it belongs to one thread.
 */
final class PackedTimeline implements Timeline, LeftValue {
  /**
   * What all timelines of a match share.
   *
   * @param carriedCells the master cells that the groups carry
   */
  record Inputs(
      KeyGroups groups,
      List<Integer> carriedCells,
      List<StoredColumn> master,
      PackedRolls rolls,
      PackedReach back,
      PackedReach forward) {}

  /** A zone has usually moved by fewer places than this since the left row before. */
  private static final int NEAR = 32;

  private final Inputs inputs;
  private final PackedRolls rolls;
  private final long[] values;
  private final int[] positions;
  private int start;
  private int size;
  private long left;
  private long backReach;
  private long forwardReach;

  PackedTimeline(Inputs inputs) {
    this.inputs = inputs;
    this.rolls = inputs.rolls;
    this.values = inputs.groups.values();
    this.positions = inputs.groups.rows();
  }

  void moveToKey(int key) {
    start = inputs.groups.starts()[key];
    size = inputs.groups.starts()[key + 1] - start;
  }

  void moveToLeft(int position, long packedValue) {
    left = packedValue;
    backReach = inputs.back.from(position);
    forwardReach = inputs.forward.from(position);
  }

  /** Puts the key's duplicates, which are in stored order, in KEEP's. */
  void orderDuplicates(KeepOrder order) {
    Comparator<Integer> bestFirst =
        order.bestFirst(
            (a, b) ->
                order.compare(
                    cell -> inputs.master.get(cell).get(a), cell -> inputs.master.get(cell).get(b)),
            Integer::longValue);
    for (int place = 0; place + 1 < size; place++) {
      if (areDuplicates(place, place + 1)) {
        int end = afterDuplicates(place);
        if (order.hasItems()) {
          int[] sorted =
              Arrays.stream(positions, start + place, start + end)
                  .boxed()
                  .sorted(bestFirst)
                  .mapToInt(Integer::intValue)
                  .toArray();
          System.arraycopy(sorted, 0, positions, start + place, sorted.length);
        } else {
          reverse(start + place, start + end - 1);
        }
        place = end - 1;
      }
    }
  }

  private void reverse(int first, int last) {
    for (int low = first, high = last; low < high; low++, high--) {
      int swapped = positions[low];
      positions[low] = positions[high];
      positions[high] = swapped;
    }
  }

  /** A row's position in the master. */
  int position(int place) {
    return positions[start + place];
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean areDuplicates(int first, int second) {
    return values[start + first] == values[start + second];
  }

  @Override
  public @Nullable Object cell(int place, int cell) {
    return inputs.master.get(cell).get(position(place));
  }

  @Override
  public boolean copyPacked(int cell, Longs into) {
    int carried = inputs.carriedCells.indexOf(cell);
    if (carried >= 0 && isInStoredOrder()) {
      into.copy(inputs.groups.carried()[carried], start, size);
      return true;
    }
    long[] packedValues = inputs.master.get(cell).packedValues();
    for (int place = 0; packedValues != null && place < size; place++) {
      into.set(place, packedValues[positions[start + place]]);
    }
    return packedValues != null;
  }

  private boolean isInStoredOrder() {
    int descents = 0;
    for (int i = start + 1, end = start + size; i < end; i++) {
      descents |= positions[i] - positions[i - 1];
    }
    return descents >= 0;
  }

  @Override
  public int startOf(int zone, int guess, int rows) {
    if (rolls.form() != PackedRolls.Form.TICKS) {
      return LeftValue.super.startOf(zone, guess, rows);
    }
    // The greatest value before the zone.
    long before =
        switch (zone) {
          case BELOW -> PackedRolls.beforeReach(left, backReach);
          case EQUAL -> left - 1;
          case ABOVE -> left;
          default -> PackedRolls.lastInReach(left, forwardReach);
        };
    int place = start + Math.min(guess, rows);
    if (place == start || values[place - 1] <= before) {
      int end = start + rows;
      for (int last = Math.min(end, place + NEAR); place < last; place++) {
        if (values[place] > before) {
          return place - start;
        }
      }
    }
    return LeftValue.super.startOf(zone, place - start, rows);
  }

  @Override
  public int zone(int place) {
    long value = values[start + place];
    if (value < left) {
      return Long.compareUnsigned(rolls.distance(value, left), backReach) <= 0 ? BELOW : FAR_BELOW;
    } else if (value == left) {
      return EQUAL;
    }
    return Long.compareUnsigned(rolls.distance(left, value), forwardReach) <= 0 ? ABOVE : FAR_ABOVE;
  }

  @Override
  public int compareDistances(int below, int above) {
    return Long.compareUnsigned(
        rolls.distance(values[start + below], left), rolls.distance(left, values[start + above]));
  }

  @Override
  public double distance(int place) {
    long value = values[start + place];
    return rolls.length(rolls.distance(Math.min(value, left), Math.max(value, left)));
  }
}
