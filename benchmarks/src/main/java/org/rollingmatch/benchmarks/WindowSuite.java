package org.rollingmatch.benchmarks;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.Measure;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.WindowOptions;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.JavaCell;

/**
 * COUNT, SUM and MIN over the window before each left row of {@code ticks}, at two widths: the
 * operator on columns in memory, against QuestDB's WINDOW JOIN and DuckDB's range join on loaded
 * tables.
 *
 * <p>The checksum is the sum of each measure over all left rows.
 */
final class WindowSuite implements Suite {
  /** A key has a master row about once in so many units of time. */
  private static final long SPACING = 10_000;

  private static final List<Measure> MEASURES =
      List.of(
          new Measure(Aggregate.COUNT, "n"),
          new Measure(Aggregate.SUM, "total"),
          new Measure(Aggregate.MIN, "low"));

  @Override
  public void run(Bench bench) throws Exception {
    Workload ticks = Workloads.ticks(bench.scale());
    for (int rows : List.of(10, 1_000)) {
      String name = "window-" + rows;
      long width = rows * SPACING;
      if (bench.wantsWorkload(name)) {
        Checksum expected = plainSums(ticks, width);
        if (bench.wants(Bench.OURS)) {
          List<StoredColumn> left =
              List.of(
                  column(ticks.left(), ticks.left().key()),
                  column(ticks.left(), ticks.left().time()));
          List<StoredColumn> master =
              Stream.of(ticks.master().key(), ticks.master().time(), ticks.payload())
                  .map(values -> column(ticks.master(), values))
                  .toList();
          bench.time(name, Bench.OURS, expected, () -> measure(left, master, width));
        }
        QuestDb.timeWindow(bench, name, ticks, width, expected);
        DuckDb.timeWindow(bench, name, ticks, width, expected);
      }
    }
  }

  private static StoredColumn column(Input input, IntToLongFunction values) {
    return StoredColumn.ofPacked(
        JavaCell.LONG, IntStream.range(0, input.rows()).mapToLong(values).toArray());
  }

  private static Checksum measure(List<StoredColumn> left, List<StoredColumn> master, long width) {
    Field roll = new Field(1, "t");
    Optional<WindowPlan.Argument> payload = Optional.of(new WindowPlan.Argument(new Field(2, "v")));
    MatchPlan plan =
        new MatchPlan(
            MatchOptions.of(MatchOptions.Join.LEFT, Direction.BACK, false)
                .withWindow(WindowOptions.NONE.withMeasures(MEASURES)),
            List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.DISTINCT, "k")),
            List.of(),
            new MatchPlan.Left(
                Collections.nCopies(2, JavaCell.LONG),
                roll,
                Limit.parse("" + width).orElseThrow(),
                Limit.NONE,
                OptionalInt.empty()),
            new MatchPlan.Master(
                "m", Collections.nCopies(3, JavaCell.LONG), roll, Optional.empty(), List.of()),
            Optional.empty(),
            new WindowPlan(Limit.NONE, List.of(), List.of(Optional.empty(), payload, payload)),
            MatchPlan.Spelling.CLAUSE);
    Winners winners = new MatchOperator(plan, MatchContext.shared(() -> {})).match(left, master);
    long[] sums = new long[MEASURES.size()];
    long[] values = new long[1 << 12];
    for (int from = 0; from < winners.rows().length; from += values.length) {
      int count = Math.min(values.length, winners.rows().length - from);
      ColumnSource.Batch batch = new ColumnSource.Batch(null, from, from + count, values, -from);
      for (int measure = 0; measure < sums.length; measure++) {
        ColumnSource column = winners.measureColumn(measure);
        if (!column.pack(batch) && !column.ticks(batch)) {
          throw new IllegalStateException("a measure is no long");
        }
        for (int i = 0; i < count; i++) {
          sums[measure] += values[i] == StoredColumn.NULL ? 0 : values[i];
        }
      }
    }
    return new Checksum(sums[0], sums[1], sums[2]);
  }

  /** The right answer, by visiting every row of every window. Both inputs are in order of time. */
  private static Checksum plainSums(Workload ticks, long width) {
    Map<Long, int[]> rowsOfKey = new HashMap<>();
    IntStream.range(0, ticks.master().rows())
        .boxed()
        .collect(Collectors.groupingBy(ticks.master().key()::applyAsLong))
        .forEach(
            (key, rows) -> rowsOfKey.put(key, rows.stream().mapToInt(Integer::intValue).toArray()));
    long[] sums = new long[3];
    IntStream.range(0, ticks.left().rows())
        .boxed()
        .collect(Collectors.groupingBy(ticks.left().key()::applyAsLong))
        .forEach(
            (key, leftRows) -> {
              int[] rows = rowsOfKey.getOrDefault(key, new int[0]);
              long[] times = Arrays.stream(rows).mapToLong(ticks.master().time()).toArray();
              long[] values = Arrays.stream(rows).mapToLong(ticks.payload()).toArray();
              for (int left : leftRows) {
                long time = ticks.left().time().applyAsLong(left);
                int found = Arrays.binarySearch(times, time);
                long low = Long.MAX_VALUE;
                for (int i = found >= 0 ? found : -found - 2;
                    i >= 0 && times[i] >= time - width;
                    i--) {
                  sums[0]++;
                  sums[1] += values[i];
                  low = Math.min(low, values[i]);
                }
                sums[2] += low == Long.MAX_VALUE ? 0 : low;
              }
            });
    return new Checksum(sums[0], sums[1], sums[2]);
  }
}
