package org.rollingmatch.testkit.around;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.ToIntFunction;
import org.rollingmatch.testkit.around.Tables.Row;

/**
 * Who wins a match, or is in its window, by the specification, found by trying every master row.
 *
 * @param eligible the terms of ON other than the key, given the left roll value and a master row
 * @param keep the order of duplicates, the winner first; stored order settles the rest
 */
record Rule(
    boolean keyed,
    Direction direction,
    boolean strictly,
    int limit,
    BiPredicate<Integer, Row> eligible,
    Comparator<Row> keep) {
  /** Where a match looks. */
  enum Direction {
    BACK,
    FORWARD,
    NEAREST
  }

  /** An expression that gives the winner's n, or NULL, for any left key and roll value. */
  String winner(List<Row> master, String key, String time) {
    StringBuilder cases = new StringBuilder("CASE " + code(key, time));
    windows(master)
        .forEach(
            (code, rows) ->
                rows.stream()
                    .limit(1)
                    .forEach(row -> cases.append(" WHEN " + code + " THEN " + row.n())));
    return cases + " WHEN -1 THEN -1 END";
  }

  /** An expression that gives a left row's number in {@link #windows}. */
  String code(String key, String time) {
    return (keyed ? key + " * 10 + " : "") + time;
  }

  /** The window of each possible left row, in closeness order. */
  Map<Integer, List<Row>> windows(List<Row> master) {
    Map<Integer, List<Row>> windows = new TreeMap<>();
    for (int k = keyed ? 1 : 0; k <= (keyed ? Tables.KEYS : 0); k++) {
      for (int t = 0; t <= Tables.LAST_TIME; t++) {
        windows.put(k * 10 + t, window(master, k, t));
      }
    }
    return windows;
  }

  private List<Row> window(List<Row> master, int key, int time) {
    ToIntFunction<Row> distance = row -> requireNonNull(row.t()) - time;
    return master.stream()
        .filter(row -> row.t() != null && (!keyed || Objects.equals(row.k(), key)))
        .filter(row -> eligible.test(time, row) && reaches(distance.applyAsInt(row)))
        .sorted(
            Comparator.<Row>comparingInt(row -> Math.abs(distance.applyAsInt(row)))
                .thenComparingInt(distance)
                .thenComparing(keep))
        .toList();
  }

  private boolean reaches(int distance) {
    return Math.abs(distance) <= limit
        && !(strictly && distance == 0)
        && !(direction == Direction.BACK && distance > 0)
        && !(direction == Direction.FORWARD && distance < 0);
  }
}
