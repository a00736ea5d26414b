package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.WindowOptions.Take;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.JavaCell;

/**
 * Windows over inputs large enough for threads, deep trees and mapped tables, against plain loops.
 */
class LargeWindowTest {
  private static final int MASTER_ROWS = 60_000;
  private static final int KEY = 0;
  private static final int TIME = 1;
  private static final int LIMIT = 2;
  private static final int WHOLE = 2;
  private static final int REAL = 3;

  private static List<Object[]> rows(int count, int keys, boolean left) {
    Random random = new Random(count);
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long key = random.nextInt(keys);
      // One key of several is stored in order of time, without duplicates, and so needs no sort.
      long time =
          key == 1 && !left && keys > 2 ? i - MASTER_ROWS / 4 : random.nextInt(MASTER_ROWS / 2);
      Double real =
          i % 9_001 == 0 ? Double.NaN : i % 7_001 == 0 ? 1e300 : random.nextInt(1_000) / 8.0;
      Long whole = i % 11 == 0 ? null : random.nextLong() >> (key % 2 == 0 ? 1 : 40);
      rows.add(
          left
              ? new Object[] {key, time, (long) random.nextInt(1 << random.nextInt(13))}
              : new Object[] {key, time, whole, real});
    }
    return rows;
  }

  private static MatchPlan plan(WindowOptions words, WindowPlan window) {
    Limit limit = new Limit.PerRow(new Field(LIMIT, "LIMIT"));
    return new MatchPlan(
        new MatchOptions(
            Join.LEFT,
            Direction.NEAREST,
            false,
            Optional.empty(),
            Optional.empty(),
            false,
            Keep.LAST,
            false,
            words),
        List.of(new MatchPlan.Key(KEY, KEY, MatchPlan.NullKeys.DISTINCT, "K")),
        List.of(),
        new MatchPlan.Left(
            Collections.nCopies(3, JavaCell.LONG),
            new Field(TIME, "T"),
            limit,
            limit,
            OptionalInt.empty()),
        new MatchPlan.Master(
            "M",
            List.of(JavaCell.LONG, JavaCell.LONG, JavaCell.LONG, JavaCell.DOUBLE),
            new Field(TIME, "T"),
            Optional.empty(),
            List.of()),
        Optional.empty(),
        window,
        MatchPlan.Spelling.CLAUSE);
  }

  /** The window in closeness order. */
  private static List<Object[]> window(Object[] left, List<Object[]> master) {
    long time = (Long) left[TIME];
    List<Object[]> rows =
        new ArrayList<>(
            master.stream()
                .filter(
                    row ->
                        row[KEY].equals(left[KEY])
                            && Math.abs((Long) row[TIME] - time) <= (Long) left[LIMIT])
                .toList());
    Collections.reverse(rows);
    rows.sort(
        Comparator.<Object[]>comparingLong(row -> Math.abs((Long) row[TIME] - time))
            .thenComparingLong(row -> (Long) row[TIME]));
    return rows;
  }

  /** Runs a match, and checks the output of some left rows given their windows. */
  private static void check(
      MatchPlan plan,
      int keys,
      long budget,
      Function<MatchCursor, List<Object>> read,
      Function<List<Object[]>, List<List<Object>>> expected) {
    List<Object[]> left = rows(keys == 1 && budget > 1e8 ? 40_000 : 4_000, keys, true);
    List<Object[]> master = rows(MASTER_ROWS, keys, false);
    MatchContext context = new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {});
    Map<Integer, List<List<Object>>> sampled = new HashMap<>();
    try (MatchResult result =
        new MatchOperator(plan, context).run(Plans.source(left), Plans.source(master))) {
      assertThat(result.spilled()).isEqualTo(budget < 1e8);
      for (MatchCursor cursor = result.open(); cursor.next(); ) {
        if (cursor.matched() && cursor.leftPosition() % (left.size() / 100) == 0) {
          sampled
              .computeIfAbsent((int) cursor.leftPosition(), position -> new ArrayList<>())
              .add(read.apply(cursor));
        }
      }
    }
    assertThat(sampled).hasSizeGreaterThan(50);
    sampled.forEach(
        (position, rows) ->
            assertThat(rows)
                .as("left row %d", position)
                .isEqualTo(expected.apply(window(left.get(position), master))));
    assertThat(context.budget().reserved()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"1, 1000000000", "6, 1000000000", "2, 0"})
  void measures(int keys, long budget) {
    List<Measure> measures = new ArrayList<>();
    Stream.of(
            Aggregate.COUNT,
            Aggregate.SUM,
            Aggregate.MIN,
            Aggregate.SUM,
            Aggregate.MAX,
            Aggregate.STDDEV_SAMP)
        .forEach(aggregate -> measures.add(new Measure(aggregate, "M" + measures.size())));
    List<Optional<WindowPlan.Argument>> arguments =
        Stream.of(WHOLE, WHOLE, WHOLE, REAL, REAL, TIME)
            .map(cell -> Optional.of(new WindowPlan.Argument(new Field(cell, "X"))))
            .toList();
    check(
        plan(
            WindowOptions.NONE.withMeasures(measures),
            new WindowPlan(Limit.NONE, List.of(), arguments)),
        keys,
        budget,
        row ->
            Arrays.asList(
                row.measure(0),
                row.measure(1) == null ? null : row.measure(1).toString(),
                row.measure(2),
                row.measure(3),
                row.measure(4),
                rounded((Double) row.measure(5))),
        rows -> {
          List<Long> wholes =
              rows.stream().map(row -> (Long) row[WHOLE]).filter(Objects::nonNull).toList();
          double mean = rows.stream().mapToDouble(row -> (Long) row[TIME]).average().orElseThrow();
          double squares =
              rows.stream().mapToDouble(row -> Math.pow((Long) row[TIME] - mean, 2)).sum();
          return List.of(
              Arrays.asList(
                  (long) wholes.size(),
                  wholes.stream()
                      .map(BigInteger::valueOf)
                      .reduce(BigInteger::add)
                      .map(String::valueOf)
                      .orElse(null),
                  wholes.stream().min(Long::compare).orElse(null),
                  rows.stream().mapToDouble(row -> (Double) row[REAL]).reduce(0, Double::sum),
                  rows.stream().map(row -> (Double) row[REAL]).max(Double::compare).orElseThrow(),
                  rows.size() < 2 ? null : rounded(Math.sqrt(squares / (rows.size() - 1)))));
        });
  }

  private static Long rounded(Double value) {
    return value == null ? null : Math.round(value * 1e6);
  }

  @ParameterizedTest
  @CsvSource({"1, 1000000000", "6, 1000000000", "2, 0"})
  void choice(int keys, long budget) {
    WindowPlan window =
        new WindowPlan(
            Limit.parse("700").orElseThrow(),
            List.of(new MatchPlan.SortItem(REAL, false, false)),
            List.of());
    check(
        plan(new WindowOptions(Take.COUNT, true, List.of()), window),
        keys,
        budget,
        LargeWindowTest::master,
        rows ->
            rows.stream()
                .limit(700)
                .sorted(Comparator.comparing(row -> (Double) row[REAL]))
                .limit(1)
                .map(Arrays::asList)
                .toList());
  }

  /** A pair test sends the rows through a log. */
  @ParameterizedTest
  @CsvSource({"6, 1000000000, false", "6, 1000000000, true", "2, 0, false", "2, 0, true"})
  void takenRows(int keys, long budget, boolean pairTest) {
    MatchPlan plan =
        plan(
            new WindowOptions(Take.COUNT, false, List.of()),
            new WindowPlan(Limit.parse("20").orElseThrow(), List.of(), List.of()));
    check(
        pairTest ? Plans.withPairTest(plan, (left, master) -> true) : plan,
        keys,
        budget,
        LargeWindowTest::master,
        rows -> rows.stream().limit(20).map(Arrays::asList).toList());
  }

  private static List<Object> master(MatchCursor row) {
    return IntStream.rangeClosed(KEY, REAL).mapToObj(row::master).toList();
  }
}
