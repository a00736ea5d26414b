package org.rollingmatch.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.rollingmatch.testkit.NestedLoop.roll;
import static org.rollingmatch.testkit.NestedLoop.where;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Options.SortColumn;
import org.rollingmatch.testkit.Options.SortItem;
import org.rollingmatch.testkit.Scenario.LeftRow;
import org.rollingmatch.testkit.Scenario.MasterRow;

/**
 * The part of the {@link NestedLoop} that turns one left row's window into its output.
 *
 * @param uncut the window in closeness order; it has at least one row
 */
record WindowLoop(NestedLoop loop, Window words, LeftRow left, List<MasterRow> uncut) {
  List<Answer> answers() {
    if (!words.isUsed()) {
      contest(duplicates(uncut.get(0), uncut));
      return List.of(answer(uncut.get(0), null));
    }
    List<MasterRow> rows = cut();
    if (!words.measures().isEmpty()) {
      List<@Nullable Object> values = new ArrayList<>();
      words.measures().forEach(measure -> values.add(measure(measure, rows)));
      return List.of(new Answer(left.id(), null, "MATCHED", null, null, null, values));
    } else if (words.chooseBy().isEmpty()) {
      return IntStream.range(0, rows.size()).mapToObj(i -> answer(rows.get(i), i + 1)).toList();
    }
    Comparator<MasterRow> order = NestedLoop.by(words.chooseBy());
    MasterRow winner = rows.stream().sorted(order).findFirst().orElseThrow();
    contest(where(duplicates(winner, rows), row -> order.compare(row, winner) == 0));
    return List.of(answer(winner, null));
  }

  private List<MasterRow> cut() {
    int count = Math.min(requireNonNullElse(words.take(), Window.ALL), uncut.size());
    List<MasterRow> rows = new ArrayList<>(uncut.subList(0, count));
    List<MasterRow> parted =
        duplicates(uncut.get(count - 1), uncut.subList(count - 1, uncut.size()));
    if (words.withTies()) {
      rows.addAll(parted.subList(1, parted.size()));
    } else {
      contest(parted);
    }
    return rows;
  }

  private List<MasterRow> duplicates(MasterRow row, List<MasterRow> among) {
    return loop.at(roll(row), among);
  }

  private void contest(List<MasterRow> bestFirst) {
    loop.contest(left, bestFirst, duplicates(bestFirst.get(0), uncut).size());
  }

  private Answer answer(MasterRow row, @Nullable Integer rank) {
    return new Answer(
        left.id(),
        row.id(),
        "MATCHED",
        distance(row),
        duplicates(row, uncut).size() - 1,
        rank,
        List.of());
  }

  private Number distance(MasterRow row) {
    return loop.distance(requireNonNull(left.roll()), roll(row));
  }

  private @Nullable Object measure(Window.Measure measure, List<MasterRow> window) {
    SortColumn column = requireNonNullElse(measure.column(), SortColumn.MID);
    List<MasterRow> rows =
        where(
            window,
            row ->
                row.get(column) != null
                    && (!measure.filtered() || requireNonNullElse(row.x(), 0) > 0));
    if (rows.isEmpty()) {
      return measure.aggregate() == Window.Aggregate.COUNT ? 0 : null;
    }
    Comparator<MasterRow> byValue = NestedLoop.by(List.of(new SortItem(column, false, false)));
    Comparator<MasterRow> byRoll = (a, b) -> loop.compare(roll(a), roll(b));
    byRoll = byRoll.thenComparing(loop.storedOrder());
    Terms terms = new Terms(rows.stream().map(row -> requireNonNull(row.get(column))).toList());
    return switch (measure.aggregate()) {
      case COUNT -> rows.size();
      case SUM -> terms.sum();
      case AVG -> terms.mean();
      case STDDEV_SAMP -> terms.deviation();
      case MIN -> Collections.min(rows, byValue).get(column);
      case MAX -> Collections.max(rows, byValue).get(column);
      case CLOSEST -> first(rows, column);
      case EARLIEST -> first(rows.stream().sorted(byRoll).toList(), column);
      case LATEST -> first(rows.stream().sorted(byRoll.reversed()).toList(), column);
      case INTERPOLATE -> interpolate(rows, column);
    };
  }

  private Object first(List<MasterRow> rows, SortColumn column) {
    contest(duplicates(rows.get(0), rows));
    return requireNonNull(rows.get(0).get(column));
  }

  private @Nullable Object interpolate(List<MasterRow> rows, SortColumn column) {
    Object value = requireNonNull(left.roll());
    List<MasterRow> below = where(rows, row -> loop.compare(roll(row), value) < 0);
    List<MasterRow> above = where(rows, row -> loop.compare(roll(row), value) > 0);
    if (below.size() + above.size() < rows.size()) {
      return new Terms(List.of(first(rows, column))).mean();
    } else if (below.isEmpty() || above.isEmpty()) {
      return null;
    }
    List<Number> distances = List.of(distance(below.get(0)), distance(above.get(0)));
    if (distances.stream()
        .anyMatch(distance -> distance instanceof Double real && real.isInfinite())) {
      return null;
    }
    return new Terms(List.of(first(below, column), first(above, column)))
        .weighted(List.of(Axis.of(distances.get(1)), Axis.of(distances.get(0)).negate()));
  }
}
