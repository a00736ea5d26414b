package org.rollingmatch.benchmarks;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;

/**
 * The right answer to a workload, from a TreeMap for each key.
 *
 * @param rowHash {@link Arrays#hashCode} of the winning master rows in left order, -1 for none
 */
record Reference(Checksum checksum, int rowHash) {
  /** Keys are taken a slice at a time, so that the maps fit in memory. */
  private static final int ROWS_IN_SLICE = 500_000;

  static Reference of(Workload workload) {
    int[] winners = new int[workload.left().rows()];
    int slices = 1 + workload.master().rows() / ROWS_IN_SLICE;
    for (int slice = 0; slice < slices; slice++) {
      matchSlice(workload, slice, slices, winners);
    }
    int[] matched = Arrays.stream(winners).filter(row -> row >= 0).toArray();
    long sum = Arrays.stream(matched).mapToLong(workload.payload()).sum();
    return new Reference(
        new Checksum(winners.length, matched.length, sum), Arrays.hashCode(winners));
  }

  private static void matchSlice(Workload workload, int slice, int slices, int[] winners) {
    Map<Long, NavigableMap<Long, Integer>> lasting = new HashMap<>();
    Map<Long, NavigableMap<Long, Integer>> ending = new HashMap<>();
    Input master = workload.master();
    for (int row = 0; row < master.rows(); row++) {
      long key = master.key().applyAsLong(row);
      if (key % slices == slice) {
        boolean ends = workload.match() == Match.THROUGH && !workload.isOpenEnded(row);
        (ends ? ending : lasting)
            .computeIfAbsent(key, unused -> new TreeMap<>())
            .putIfAbsent(master.time().applyAsLong(row), row);
      }
    }
    NavigableMap<Long, Integer> none = new TreeMap<>();
    Input left = workload.left();
    for (int row = 0; row < left.rows(); row++) {
      long key = left.key().applyAsLong(row);
      if (key % slices == slice) {
        long time = left.time().applyAsLong(row);
        Map.Entry<Long, Integer> winner =
            winner(workload, time, lasting.getOrDefault(key, none), ending.getOrDefault(key, none));
        winners[row] = winner == null ? -1 : winner.getValue();
      }
    }
  }

  private static Map.@Nullable Entry<Long, Integer> winner(
      Workload workload,
      long time,
      NavigableMap<Long, Integer> lasting,
      NavigableMap<Long, Integer> ending) {
    return switch (workload.match()) {
      case BACK, BACK_WITHOUT_KEY -> lasting.floorEntry(time);
      case NEAR ->
          closer(
              time,
              lasting.subMap(time - Workload.BACK_LIMIT, true, time, true).lastEntry(),
              lasting.subMap(time, true, time + Workload.FORWARD_LIMIT, true).firstEntry());
      case THROUGH ->
          closer(
              time,
              lasting.floorEntry(time),
              ending.subMap(time - workload.duration(), true, time, true).lastEntry());
    };
  }

  private static Map.@Nullable Entry<Long, Integer> closer(
      long time, Map.@Nullable Entry<Long, Integer> a, Map.@Nullable Entry<Long, Integer> b) {
    if (a == null || b == null) {
      return a == null ? b : a;
    }
    return Math.abs(a.getKey() - time) <= Math.abs(b.getKey() - time) ? a : b;
  }
}
