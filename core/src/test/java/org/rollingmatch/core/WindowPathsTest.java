package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.Measure.Aggregate;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.operator.MatchResult.Storage;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * The same windows by each path: for a master in order of time, for one with a row out of order,
 * and in parts.
 */
class WindowPathsTest {
  private static final int TIME = 1;
  private static final int WHOLE = 2;
  private static final int REAL = 3;
  private static final List<Aggregate> TOTALS =
      List.of(Aggregate.COUNT, Aggregate.SUM, Aggregate.AVG, Aggregate.MIN, Aggregate.MAX);

  private static <T> T pick(Random random, List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<Object[]> rows(Random random, int count, int keys, long first, int span) {
    boolean extreme = random.nextInt(8) == 0;
    List<Double> huge =
        pick(random, List.of(List.of(1.7e308), List.of(Double.NaN, Double.NEGATIVE_INFINITY)));
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      boolean rare = extreme && random.nextInt(3) == 0;
      Object[] row = {
        (long) random.nextInt(keys),
        first + random.nextInt(span),
        random.nextLong() >> (rare ? 1 : i % 2 == 0 ? 30 : 62),
        rare ? pick(random, huge) : random.nextGaussian() * 1_000
      };
      Arrays.setAll(row, cell -> random.nextInt(12) == 0 ? null : row[cell]);
      rows.add(row);
    }
    return rows;
  }

  private static MatchPlan plan(Random random, Supplier<Limit> limit) {
    List<Measure> measures = new ArrayList<>();
    List<Optional<WindowPlan.Argument>> arguments = new ArrayList<>();
    for (int count = 1 + random.nextInt(4); count > 0; count--) {
      Aggregate aggregate = pick(random, TOTALS);
      measures.add(new Measure(aggregate, "M" + count));
      arguments.add(
          Optional.of(new WindowPlan.Argument(new Field(WHOLE + random.nextInt(2), "X")))
              .filter(any -> aggregate != Aggregate.COUNT || random.nextBoolean()));
    }
    return plan(
        pick(random, List.of(Direction.values())),
        random.nextInt(3) == 0,
        limit,
        measures,
        arguments);
  }

  private static MatchPlan plan(
      Direction direction,
      boolean strictly,
      Supplier<Limit> limit,
      List<Measure> measures,
      List<Optional<WindowPlan.Argument>> arguments) {
    List<CellType> types = List.of(JavaCell.LONG, JavaCell.LONG, JavaCell.LONG, JavaCell.DOUBLE);
    return new MatchPlan(
        MatchOptions.of(Join.LEFT, direction, strictly)
            .withWindow(WindowOptions.NONE.withMeasures(measures)),
        List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.DISTINCT, "K")),
        List.of(),
        new MatchPlan.Left(
            types,
            new Field(TIME, "T"),
            direction == Direction.FORWARD ? Limit.NONE : limit.get(),
            direction == Direction.BACK ? Limit.NONE : limit.get(),
            OptionalInt.empty()),
        new MatchPlan.Master("M", types, new Field(TIME, "T"), Optional.empty(), List.of()),
        Optional.empty(),
        new WindowPlan(Limit.NONE, List.of(), arguments),
        MatchPlan.Spelling.CLAUSE);
  }

  private static List<List<Object>> measures(
      MatchPlan plan, List<Object[]> left, List<Object[]> master) {
    return measures(plan, left, master, Plans.ROOMY, Storage.IN_MEMORY);
  }

  private static List<List<Object>> measures(
      MatchPlan plan,
      List<Object[]> left,
      List<Object[]> master,
      MatchContext context,
      Storage storage) {
    List<ComputedColumn> columns = ComputedColumn.of(plan.options());
    List<List<Object>> rows = new ArrayList<>();
    try (MatchResult result =
        new MatchOperator(plan, context).run(Plans.source(left), Plans.source(master))) {
      assertThat(result.storage()).isEqualTo(storage);
      for (MatchCursor cursor = result.open(); cursor.next(); ) {
        List<Object> row = new ArrayList<>(List.of(cursor.matched()));
        for (ComputedColumn column : columns) {
          row.add(String.valueOf(column.read(cursor)));
        }
        rows.add(row);
      }
    }
    return rows;
  }

  /** The last row has a key that no left row has. */
  private static List<Object[]> outOfOrder(List<Object[]> master) {
    return Stream.concat(master.stream(), Stream.<Object[]>of(new Object[] {-1L, null, null, null}))
        .toList();
  }

  @ParameterizedTest
  @CsvSource({"1500, 60", "12, 50000"})
  void theOrderOfTheMasterChangesNothing(int seeds, int mostRows) {
    Comparator<Object[]> byTime =
        Comparator.comparing(row -> (Long) row[TIME], Comparator.nullsFirst(Long::compare));
    for (int seed = 0; seed < seeds; seed++) {
      Random random = new Random(seed * 7_919L);
      int keys = pick(random, List.of(1, 3, mostRows / 4));
      int span = pick(random, List.of(10, mostRows, 100 * mostRows));
      long first =
          pick(random, List.of(0L, -span / 2L, Long.MIN_VALUE + 1, Long.MAX_VALUE - span + 1));
      List<Object[]> master =
          rows(random, mostRows / 2 + random.nextInt(mostRows / 2), keys + 1, first, span);
      master.sort(byTime);
      boolean small = random.nextBoolean();
      List<Object[]> left =
          rows(random, random.nextInt(mostRows / (small ? 16 : 1)), keys, first, span);
      if (!small) {
        left.sort(byTime);
      }
      MatchPlan plan =
          plan(
              random,
              () ->
                  random.nextInt(6) == 0
                      ? Limit.NONE
                      : Limit.parse(
                              ""
                                  + pick(
                                      random,
                                      List.of(0, 1, 7, span / 50, span / 3, Long.MAX_VALUE)))
                          .orElseThrow());
      assertThat(measures(plan, left, master))
          .as("seed %d", seed)
          .isEqualTo(measures(plan, left, outOfOrder(master)));
    }
  }

  @Test
  void keysThatAreCutByRollValueGiveTheSameMeasures() {
    for (int seed = 0; seed < 40; seed++) {
      Random random = new Random(seed * 7_919L);
      int keys = pick(random, List.of(1, 2));
      List<Object[]> master = rows(random, 6_000, keys, -3_000, 6_000);
      List<Object[]> left = rows(random, pick(random, List.of(20, 3_000)), keys, -3_100, 6_200);
      MatchPlan plan =
          plan(random, () -> Limit.parse("" + pick(random, List.of(0, 1, 7, 90))).orElseThrow());

      assertThat(measures(plan, left, master, within(150_000), Storage.IN_PARTS))
          .as("seed %d", seed)
          .isEqualTo(measures(plan, left, master));
    }
  }

  /** The order is checked in slices of this length. */
  @Test
  void aMasterThatIsOutOfOrderOnlyBetweenTwoSlicesIsSorted() {
    int slice = 1 << 16;
    List<Object[]> master =
        LongStream.range(0, 2 * slice).mapToObj(i -> new Object[] {0L, i % slice, i, 0.0}).toList();
    MatchPlan plan =
        plan(
            Direction.BACK,
            false,
            () -> Limit.parse("1").orElseThrow(),
            List.of(new Measure(Aggregate.COUNT, "N")),
            List.of(Optional.empty()));
    assertThat(measures(plan, master.subList(9, 10), master)).containsExactly(List.of(true, "4"));
  }

  @Test
  void takenRowsInPartsAreThoseInMemoryInAnyOrderOfReading() {
    Random random = new Random(1);
    List<Object[]> left =
        rows(random, 12_000, 90, 0, 5_000).stream().map(row -> Arrays.copyOf(row, 2)).toList();
    List<Object[]> master =
        rows(random, 12_000, 80, 0, 5_000).stream().map(row -> Arrays.copyOf(row, 2)).toList();
    MatchPlan plain = Plans.ofLongs(Plans.BACK);
    MatchPlan plan =
        new MatchPlan(
            MatchOptions.of(Join.UNSTATED, Direction.BACK, false)
                .withWindow(new WindowOptions(WindowOptions.Take.COUNT, false, List.of())),
            plain.keys(),
            List.of(),
            plain.left(),
            plain.master(),
            Optional.empty(),
            new WindowPlan(Limit.parse("3").orElseThrow(), List.of(), List.of()),
            plain.spelling());
    try (MatchResult whole =
            new MatchOperator(plan, Plans.ROOMY).run(Plans.source(left), Plans.source(master));
        MatchResult parted =
            new MatchOperator(plan, within(600_000))
                .run(Plans.source(left), Plans.source(master))) {
      assertThat(parted.storage()).isEqualTo(Storage.IN_PARTS);
      assertThat(parted.warnings())
          .isEqualTo(whole.warnings())
          .anyMatch(warning -> warning.contains("dropped"));
      assertThat(parted.size()).isEqualTo(whole.size()).isGreaterThan(20_000);
      List<List<Object>> expected = new ArrayList<>();
      for (MatchCursor row = whole.open(); row.next(); ) {
        expected.add(List.of(row.leftPosition(), row.rank(), row.master(TIME)));
      }
      MatchResult.Reader reader = parted.open();
      random
          .ints(5_000, 0, expected.size())
          .forEach(
              row -> {
                reader.moveTo(row);
                assertThat(List.of(reader.leftPosition(), reader.rank(), reader.master(TIME)))
                    .isEqualTo(expected.get(row));
              });
    }
  }

  private static MatchContext within(long budget) {
    return new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {});
  }

  @Test
  void aSumOfDoublesIsRoundedOnce() {
    Random random = new Random(1);
    List<Object[]> rows =
        LongStream.range(0, 2_000)
            .mapToObj(
                time -> new Object[] {0L, time, 0L, random.nextGaussian() * Math.pow(10, time % 7)})
            .toList();
    List<List<Object>> expected =
        IntStream.range(0, rows.size())
            .mapToObj(
                last ->
                    List.<Object>of(
                        true,
                        rows.subList(Math.max(0, last - 300), last + 1).stream()
                            .map(row -> new BigDecimal((Double) row[REAL]))
                            .reduce(BigDecimal::add)
                            .map(sum -> String.valueOf(sum.doubleValue()))
                            .orElseThrow()))
            .toList();
    MatchPlan plan =
        plan(
            Direction.BACK,
            false,
            () -> Limit.parse("300").orElseThrow(),
            List.of(new Measure(Aggregate.SUM, "S")),
            List.of(Optional.of(new WindowPlan.Argument(new Field(REAL, "X")))));
    assertThat(measures(plan, rows, rows)).isEqualTo(expected);
    assertThat(measures(plan, rows, outOfOrder(rows))).isEqualTo(expected);
  }
}
