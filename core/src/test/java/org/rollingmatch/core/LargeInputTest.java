package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.store.StoredColumn;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/** Inputs large enough for threads, sweeps, deep bucket sorts and many runs, against a TreeMap. */
class LargeInputTest {
  private static final int ROWS = 70_000;

  /** How keys and roll values are drawn. */
  enum Shape {
    SHUFFLED,
    IN_TIME_ORDER,
    SMALL_LEFT,
    LAST_ROW_LATE,
    TWO_ASCENDING_HALVES,
    REVERSED,
    ONE_KEY,
    SPARSE_KEYS,
    MANY_KEYS,
    TEXT_KEYS,
    CLUSTERED
  }

  private static List<Object[]> rows(Shape shape, boolean left) {
    Random random = new Random(2L * shape.ordinal() + (left ? 1 : 0));
    List<Object[]> rows = new ArrayList<>();
    for (int i = 0; i < (left && shape == Shape.SMALL_LEFT ? 500 : ROWS); i++) {
      long key = random.nextInt(random.nextBoolean() ? 4 : 3_000);
      long time =
          switch (shape) {
            case IN_TIME_ORDER -> i / 9;
            case SMALL_LEFT -> left ? random.nextInt(ROWS / 9) : i / 9;
            case LAST_ROW_LATE -> !left && i == ROWS - 1 ? 7 : i / 9;
            case TWO_ASCENDING_HALVES -> (left ? i : (i + ROWS / 2) % ROWS) / 9;
            case REVERSED -> -i / 3;
            case CLUSTERED -> random.nextLong() >> (2 + random.nextInt(60));
            default -> random.nextInt(ROWS / 2);
          };
      Object cell =
          switch (shape) {
            case ONE_KEY -> 7L;
            case SPARSE_KEYS -> key * 0x1234_5678_9abcL;
            case MANY_KEYS -> (left ? i % 68_000 : random.nextInt(90_000)) * 0x1234_5678_9abcL;
            case TEXT_KEYS -> "subject " + (i / 20 + key % 2);
            default -> key;
          };
      boolean noTime = i < 3 || (shape == Shape.SHUFFLED && i % 97 == 0);
      rows.add(new Object[] {i % 101 == 5 ? null : cell, noTime ? null : time});
    }
    return rows;
  }

  private static int[] reference(
      List<Object[]> left, List<Object[]> master, MatchOptions options, long limit) {
    Map<Object, TreeMap<Long, Integer>> byKey = new HashMap<>();
    for (int j = 0; j < master.size(); j++) {
      if (master.get(j)[0] != null && master.get(j)[1] instanceof Long time) {
        byKey
            .computeIfAbsent(master.get(j)[0], key -> new TreeMap<>())
            .merge(time, j, options.keep() == Keep.LAST ? Math::max : Math::min);
      }
    }
    int[] winners = new int[left.size()];
    Arrays.fill(winners, -1);
    for (int i = 0; i < winners.length; i++) {
      TreeMap<Long, Integer> times = byKey.get(left.get(i)[0]);
      if (times != null && left.get(i)[1] instanceof Long time) {
        Long back = options.strictly() ? times.lowerKey(time) : times.floorKey(time);
        Long forward = options.direction() == Direction.NEAREST ? times.ceilingKey(time) : null;
        winners[i] =
            Stream.of(back, forward)
                .filter(found -> found != null && Math.abs(found - time) <= limit)
                .min(Comparator.comparing(found -> Math.abs(found - time)))
                .map(times::get)
                .orElse(-1);
      }
    }
    return winners;
  }

  private static MatchOptions options(Direction direction, boolean strictly, Keep keep) {
    return new MatchOptions(
        Join.LEFT, direction, strictly, Optional.empty(), Optional.empty(), false, keep, false);
  }

  private static List<StoredColumn> columns(List<Object[]> rows, CellType key) {
    return List.of(
        StoredColumn.ofCells(key, rows.stream().map(row -> row[0]).toArray()),
        StoredColumn.ofPacked(
            JavaCell.LONG,
            rows.stream()
                .mapToLong(row -> row[1] == null ? StoredColumn.NULL : (Long) row[1])
                .toArray()));
  }

  @ParameterizedTest
  @EnumSource
  void columnsAgreeWithATreeMap(Shape shape) {
    List<Object[]> left = rows(shape, true);
    List<Object[]> master = rows(shape, false);
    CellType key = shape == Shape.TEXT_KEYS ? JavaCell.STRING : JavaCell.LONG;
    Map<MatchOptions, Long> limits =
        Map.of(
            options(Direction.BACK, false, Keep.UNSTATED), Long.MAX_VALUE,
            options(Direction.BACK, true, Keep.LAST), 40L,
            options(Direction.NEAREST, false, Keep.LAST), 400L);
    limits.forEach(
        (options, within) -> {
          Limit limit =
              within == Long.MAX_VALUE ? Limit.NONE : Limit.parse(within.toString()).orElseThrow();
          MatchPlan plan = Plans.of(options, key, JavaCell.LONG, JavaCell.LONG, limit);
          int[] winners =
              new MatchOperator(plan, Plans.ROOMY)
                  .match(columns(left, key), columns(master, key))
                  .rows();
          assertThat(Arrays.mismatch(winners, reference(left, master, options, within)))
              .as("%s", options)
              .isEqualTo(-1);
        });
  }

  /** With no budget there are more runs than merge at once, and the hot key's rows go to disk. */
  @ParameterizedTest
  @CsvSource({"0, false", "0, true", "2000000, false", "1000000000, true"})
  void rowsAgreeWithATreeMap(long bytes, boolean pairTest) {
    List<Object[]> left = rows(Shape.SHUFFLED, true).subList(0, 20_000);
    List<Object[]> master = rows(Shape.SHUFFLED, false);
    MatchPlan plain = Plans.ofLongs(options(Direction.NEAREST, false, Keep.FIRST));
    MatchPlan plan = pairTest ? Plans.withPairTest(plain, (l, m) -> true) : plain;
    MatchContext context = new MatchContext(MemoryBudget.of(bytes), SpillFile::create, () -> {});
    int[] expected = reference(left, master, plan.options(), Long.MAX_VALUE);
    try (MatchResult result =
        new MatchOperator(plan, context).run(Plans.source(left), Plans.source(master))) {
      assertThat(result.spilled()).isEqualTo(bytes < 1e9);
      assertThat(result.size()).isEqualTo(left.size());
      MatchResult.Reader reader = result.open();
      for (int i = left.size() - 1; i >= 0; i--) {
        reader.moveTo(i);
        Object[] wanted = {
          (long) i, left.get(i)[1], expected[i] < 0 ? null : master.get(expected[i])[1]
        };
        if (!Arrays.equals(
            new Object[] {reader.leftPosition(), reader.left(1), reader.master(1)}, wanted)) {
          throw new AssertionError("left row " + i);
        }
      }
    }
    assertThat(context.budget().reserved()).isZero();
  }
}
