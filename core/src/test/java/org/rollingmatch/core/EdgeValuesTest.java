package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;

/** Values and plans that the random matches never draw, in memory and spilled. */
class EdgeValuesTest {
  private static final MatchOptions NEAREST = MatchOptions.of(Join.LEFT, Direction.NEAREST, false);

  /** Each left row's distance, or "none". */
  private static List<String> distances(
      MatchPlan plan, long budget, RowSource left, RowSource master) {
    MatchContext context = new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {});
    List<String> distances = new ArrayList<>();
    try (MatchResult result = new MatchOperator(plan, context).run(left, master)) {
      for (MatchCursor cursor = result.open(); cursor.next(); ) {
        distances.add(cursor.matched() ? cursor.distance().toString() : "none");
      }
    }
    return distances;
  }

  /** A plain type with some methods changed. */
  private static CellType altered(CellType plain, String method, InvocationHandler answer) {
    InvocationHandler handler =
        (proxy, called, arguments) ->
            called.getName().equals(method)
                ? answer.invoke(proxy, called, arguments)
                : called.invoke(plain, arguments);
    return (CellType)
        Proxy.newProxyInstance(
            CellType.class.getClassLoader(), new Class<?>[] {CellType.class}, handler);
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void keysAreEqualAsTheirTypeSays(long budget) {
    MatchPlan decimals =
        Plans.of(Plans.BACK, JavaCell.DECIMAL, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
    assertThat(
            distances(
                decimals,
                budget,
                Plans.pairs(new BigDecimal("1.0"), 5L),
                Plans.pairs(new BigDecimal("1.00"), 4L)))
        .containsExactly("-1");
    MatchPlan doubles =
        Plans.of(Plans.BACK, JavaCell.DOUBLE, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
    assertThat(
            distances(
                doubles,
                budget,
                Plans.pairs(-0.0, 5L, Double.NaN, 5L, 1.0, 5L),
                Plans.pairs(0.0, 4L, Double.NaN, 3L)))
        .containsExactly("-1", "-2", "none");
    CellType caseless =
        altered(
            altered(JavaCell.STRING, "hashes", (proxy, method, none) -> false),
            "compare",
            (proxy, method, pair) -> ((String) pair[0]).compareToIgnoreCase((String) pair[1]));
    MatchPlan texts = Plans.of(Plans.BACK, caseless, JavaCell.LONG, JavaCell.LONG, Limit.NONE);
    assertThat(
            distances(
                texts,
                budget,
                Plans.pairs("a", 5L, "B", 5L, "c", 5L),
                Plans.pairs("A", 4L, "b", 3L)))
        .containsExactly("-1", "-2", "none");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void cellsMayStandAnywhereInTheirRows(long budget) {
    List<CellType> types = List.of(JavaCell.LONG, JavaCell.LONG, JavaCell.LONG);
    MatchPlan plan =
        new MatchPlan(
            Plans.BACK,
            List.of(new MatchPlan.Key(1, 0, MatchPlan.NullKeys.DISTINCT, "K")),
            new MatchPlan.Left(
                types,
                new Field(2, "T"),
                new Limit.PerRow(new Field(0, "GAP")),
                Limit.NONE,
                OptionalInt.empty()),
            Plans.ofLongs(Plans.BACK).master(),
            Optional.empty(),
            MatchPlan.Spelling.CLAUSE);
    RowSource left = Plans.source(List.of(new Object[] {2L, 7L, 5L}, new Object[] {1L, 7L, 5L}));
    assertThat(distances(plan, budget, left, Plans.pairs(7L, 3L, 2L, 5L)))
        .containsExactly("-2", "none");
    MatchPlan.Left dated =
        new MatchPlan.Left(
            List.of(JavaCell.DATE, JavaCell.LONG, JavaCell.LONG),
            new Field(2, "T"),
            plan.left().backLimit(),
            Limit.NONE,
            OptionalInt.empty());
    assertThatThrownBy(
            () ->
                new MatchPlan(
                    Plans.BACK,
                    plan.keys(),
                    dated,
                    plan.master(),
                    Optional.empty(),
                    plan.spelling()))
        .hasMessageContaining("The limit GAP is a date");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void exactValuesMayBeInfiniteAndTheirLimitsDoubles(long budget) {
    CellType decfloat =
        altered(JavaCell.DOUBLE, "kind", (proxy, method, none) -> ValueKind.DECIMAL);
    RowSource infinities = Plans.pairs(1L, Double.NEGATIVE_INFINITY, 2L, Double.POSITIVE_INFINITY);
    MatchPlan plan = Plans.of(NEAREST, JavaCell.LONG, JavaCell.LONG, decfloat, Limit.NONE);
    assertThat(distances(plan, budget, Plans.pairs(1L, 5L, 2L, 5L), infinities))
        .containsExactly("-Infinity", "Infinity");
    Limit limit = Limit.of(JavaCell.DOUBLE, 0.3, Object::toString);
    MatchPlan limited = Plans.of(NEAREST, JavaCell.LONG, decfloat, JavaCell.LONG, limit);
    assertThat(
            distances(
                limited, budget, Plans.pairs(1L, Double.POSITIVE_INFINITY), Plans.pairs(1L, 5L)))
        .containsExactly("none");
    MatchPlan tenths = Plans.of(NEAREST, JavaCell.LONG, JavaCell.DECIMAL, JavaCell.LONG, limit);
    assertThat(
            distances(
                tenths,
                budget,
                Plans.pairs(1L, new BigDecimal("5.3"), 1L, new BigDecimal("5.31")),
                Plans.pairs(1L, 5L)))
        .containsExactly("-0.3", "none");
  }

  @Test
  void monthsAreCountedFromTheLeftValue() {
    LocalDate day = LocalDate.of(2024, 3, 31);
    assertThat(RollDomain.DAYS.daysIn(1, JavaCell.DATE, day, Side.BACK)).isEqualTo(31);
    assertThat(
            RollDomain.TIMESTAMP.daysIn(
                1, JavaCell.TIMESTAMP, LocalDateTime.of(2024, 1, 31, 12, 0), Side.FORWARD))
        .isEqualTo(29);
    assertThat(RollDomain.DAYS.daysIn(Long.MAX_VALUE, JavaCell.DATE, day, Side.BACK)).isNull();
  }

  /** Every row passes, so a left row needs only as many tests as its outcome does. */
  @Test
  void aPairTestStopsAtTheClosestRowsAndCanBeCanceled() {
    List<Object[]> rows =
        LongStream.range(0, 2_000).mapToObj(i -> new Object[] {1L, i / 500}).toList();
    for (Keep keep : List.of(Keep.LAST, Keep.UNSTATED)) {
      AtomicInteger tests = new AtomicInteger();
      MatchPlan plain =
          Plans.ofLongs(
              new MatchOptions(
                  Join.LEFT,
                  Direction.BACK,
                  false,
                  Optional.empty(),
                  Optional.empty(),
                  false,
                  keep,
                  false));
      MatchPlan plan = Plans.withPairTest(plain, (l, m) -> tests.incrementAndGet() > 0);
      assertThat(distances(plan, 1L << 30, Plans.source(rows), Plans.source(rows)))
          .containsOnly("0");
      assertThat(tests)
          .hasValue(
              keep == Keep.LAST
                  ? 2_000
                  : 4_000 + 500); // The example of the warning counts all its duplicates.
    }
    AtomicInteger failed = new AtomicInteger();
    MatchPlan plain = Plans.ofLongs(Plans.BACK);
    MatchPlan hopeless = Plans.withPairTest(plain, (l, m) -> failed.incrementAndGet() < 0);
    Runnable cancel =
        () -> {
          if (failed.get() > 0) {
            throw Fault.CANCELED.error("stop");
          }
        };
    MatchOperator operator =
        new MatchOperator(
            hopeless, new MatchContext(MemoryBudget.of(1L << 30), SpillFile::create, cancel));
    assertThatThrownBy(() -> operator.run(Plans.pairs(1L, 9L), Plans.source(rows)))
        .hasMessage("stop");
  }
}
