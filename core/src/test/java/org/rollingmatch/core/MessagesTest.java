package org.rollingmatch.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.core.Fault.INVALID_VALUE;
import static org.rollingmatch.core.Fault.SYNTAX;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.math.BigDecimal;
import java.sql.SQLFeatureNotSupportedException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Ends;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.operator.MatchOperator;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.rule.Ties;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.JavaCell;

/** Mistakes in the options, the types and the data. */
class MessagesTest {
  private static Limit limit(String text) {
    return Limit.parse(text).orElseThrow();
  }

  private static MatchPlan plan(JavaCell left, JavaCell master, Limit limit) {
    return Plans.of(Plans.BACK, JavaCell.LONG, left, master, limit);
  }

  private static void assertBlames(Runnable action, Part part, String... words) {
    assertThatThrownBy(action::run)
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(MatchException.class, e -> assertThat(e.part()).contains(part));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          STRING    | LONG            | 1       | ROLL       | LT: it is text
          LONG      | DURATION        | 1       | TO         | Give the number a unit
          LONG      | DATE            | 1       | TO         | LT, which is a number, to MT, which is a date. Add the number to
          TIME      | DOUBLE          | 1       | TO         | which is a time, to MT
          DATE      | ZONED_TIMESTAMP | 1       | TO         | a timestamp with time zone. CAST one, to say which time zone
          TIME      | ZONED_TIME      | 1       | TO         | which time zone
          LONG      | DOUBLE          | 1 day   | BACK_LIMIT | must be a number
          DATE      | TIMESTAMP       | 1       | BACK_LIMIT | must be an INTERVAL, such
          TIME      | TIME            | 1 month | BACK_LIMIT | an interval of months, but a limit on LT must be an INTERVAL of hours
          DATE      | DATE            | -1 week | BACK_LIMIT | -1 week is negative
          DOUBLE    | DOUBLE          | -1e-999 | BACK_LIMIT | negative
          """)
  void typesAreCheckedBeforeAnyRow(
      JavaCell left, JavaCell master, String limit, Part part, String words) {
    assertBlames(() -> plan(left, master, limit(limit)), part, words);
  }

  @ParameterizedTest
  @CsvSource({
    "1500 ns, 0.0000015",
    "2 microseconds, 0.000002",
    "2ms, 0.002",
    "1.5 SECONDS, 1.5",
    "2 min, 120",
    "1 hour, 3600",
    "+2 days, 172800",
    ".5 weeks, 302400",
    "1.5 years, 18",
    "2 months, 2",
    "1e2, 100"
  })
  void limitsAreReadFromText(String text, BigDecimal amount) {
    assertThat(
            (BigDecimal)
                ((Limit.Constant) Limit.of(JavaCell.STRING, text, Object::toString)).amount())
        .isEqualByComparingTo(amount);
  }

  @Test
  void otherTextIsNoLimit() {
    assertThat(Limit.parse("max_gap")).isEmpty();
    assertThatThrownBy(() -> limit("1.5 months")).hasMessageContaining("whole number of months");
    assertThatThrownBy(() -> limit("3 m")).hasMessageContaining("unknown unit");
    for (Limit limit :
        List.of(
            Limit.of(JavaCell.STRING, "soon", Object::toString),
            Limit.of(JavaCell.DATE, LocalDate.EPOCH, Object::toString))) {
      assertBlames(
          () -> plan(JavaCell.DATE, JavaCell.DATE, limit),
          Part.BACK_LIMIT,
          "a number of days or an INTERVAL");
    }
  }

  @ParameterizedTest
  @CsvSource({"-1, 0, negative", "NaN, 0, NaN", "-1, 1000000, negative"})
  void aRowsLimitIsCheckedEvenIfItMatchesNothing(double limit, long budget, String word) {
    for (Object widest : List.of(1L, Long.MIN_VALUE)) {
      MatchPlan plain = Plans.ofLongs(Plans.BACK);
      Limit perRow = new Limit.PerRow(new Field(2, "GAP"));
      MatchPlan.Left left =
          new MatchPlan.Left(
              List.of(JavaCell.LONG, JavaCell.LONG, JavaCell.DOUBLE),
              plain.left().roll(),
              Limit.NONE,
              perRow,
              OptionalInt.empty());
      MatchPlan plan =
          new MatchPlan(
              Plans.BACK, plain.keys(), left, plain.master(), Optional.empty(), plain.spelling());
      MatchOperator operator =
          new MatchOperator(
              plan, new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {}));
      assertBlames(
          () ->
              operator.run(
                  Plans.source(List.<Object[]>of(new Object[] {9L, null, limit})),
                  Plans.pairs(1L, widest)),
          Part.FORWARD_LIMIT,
          "GAP = " + limit + " is " + word);
    }
  }

  @Test
  void optionsThatContradictAreRefused() {
    Optional<Ends> both = Optional.of(Ends.BOTH);
    assertBlames(
        () -> options(Direction.BACK, Optional.of(Side.BACK), both, false),
        Part.PREFER,
        "Use NEAREST");
    assertBlames(
        () -> options(Direction.FORWARD, Optional.empty(), Optional.empty(), true),
        Part.THROUGH,
        "only with BACK");
    assertBlames(
        () -> options(Direction.BACK, Optional.empty(), both, true), Part.ENDS, "Drop ENDS");
    assertBlames(
        () -> Plans.BACK.checkLimitOn(Side.FORWARD), Part.FORWARD_LIMIT, "never looks forward");
    assertBlames(
        () -> MatchOptions.of(Join.LEFT, Direction.BACK, false).asof("<").checkLimitOn(Side.BACK),
        Part.BACK_LIMIT,
        "never looks back");
    options(Direction.BACK, Optional.empty(), both, false).checkLimitOn(Side.FORWARD);
    assertThatThrownBy(() -> MatchOptions.of(Join.LEFT, Direction.BACK, false).asof("="))
        .hasMessageContaining("one inequality");
  }

  @Test
  void optionsPrintAsTheClause() {
    assertThat(
            Stream.of(">=", ">", "<=", "<")
                .map(
                    sign ->
                        MatchOptions.of(Join.INNER, Direction.BACK, false).asof(sign).toString()))
        .containsExactly(
            "INNER BACK", "INNER STRICTLY BACK", "INNER FORWARD", "INNER STRICTLY FORWARD");
    assertThat(options(Direction.NEAREST, Optional.of(Side.FORWARD), Optional.of(Ends.NONE), false))
        .hasToString("LEFT NEAREST PREFER FORWARD ENDS NONE KEEP UNIQUE WITH AUDIT");
    assertThat(options(Direction.BACK, Optional.empty(), Optional.empty(), true).toString())
        .contains("THROUGH");
  }

  private static MatchOptions options(
      Direction direction, Optional<Side> prefer, Optional<Ends> ends, boolean through) {
    return new MatchOptions(Join.LEFT, direction, false, prefer, ends, through, Keep.UNIQUE, true);
  }

  private static MatchResult duplicates(MatchOptions options, long budget) {
    return new MatchOperator(
            Plans.ofLongs(options),
            new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {}))
        .run(Plans.pairs(2L, 11L, 1L, 5L), Plans.pairs(1L, 4L, 1L, 4L, 2L, 10L, 2L, 10L, 2L, 10L));
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void theWarningShowsTheFirstLeftRowThatADuplicateWon(long budget) {
    try (MatchResult result = duplicates(Plans.BACK, budget)) {
      assertThat(result.warnings())
          .containsExactly(
              "2 left rows matched duplicate master rows, and the first stored won. For example, M"
                  + " has 3 rows with K = 2 and MT = 10. Add KEEP FIRST, KEEP LAST or KEEP FIRST BY"
                  + " (...) to choose and to silence this warning.");
    }
    MatchOptions unique = options(Direction.BACK, Optional.empty(), Optional.empty(), false);
    assertBlames(() -> duplicates(unique, budget), Part.KEEP, "KEEP UNIQUE: M has ");
  }

  @Test
  void undecidedNullKeysFailOnlyIfBothSidesHaveThem() {
    MatchPlan plain = Plans.ofLongs(Plans.BACK);
    List<MatchPlan.Key> keys = List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.UNDECIDED, "K"));
    MatchOperator operator =
        new MatchOperator(
            new MatchPlan(
                Plans.BACK, keys, plain.left(), plain.master(), Optional.empty(), plain.spelling()),
            Plans.ROOMY);
    assertThat(operator.run(Plans.pairs(null, 1L, 1L, 1L), Plans.pairs(1L, 1L)).size())
        .isEqualTo(2);
    assertThat(operator.run(Plans.pairs(1L, 1L), Plans.pairs(null, 1L)).size()).isEqualTo(1);
    assertThatThrownBy(
            () -> operator.run(Plans.pairs(null, 1L, 1L, 1L), Plans.pairs(1L, 1L, null, 1L)))
        .hasMessageContaining("null_keys=MATCH");
  }

  @ParameterizedTest
  @ValueSource(longs = {0, 1_000_000})
  void unstatedNullKeysWarnAfterTheDuplicates(long budget) {
    MatchPlan plain = Plans.ofLongs(Plans.BACK);
    List<MatchPlan.Key> keys = List.of(new MatchPlan.Key(0, 0, MatchPlan.NullKeys.UNSTATED, "K"));
    MatchOperator operator =
        new MatchOperator(
            new MatchPlan(
                Plans.BACK, keys, plain.left(), plain.master(), Optional.empty(), plain.spelling()),
            new MatchContext(MemoryBudget.of(budget), SpillFile::create, () -> {}));
    try (MatchResult result =
        operator.run(Plans.pairs(null, 1L, 1L, 1L), Plans.pairs(1L, 1L, 1L, 1L))) {
      assertThat(result.warnings())
          .hasSize(2)
          .endsWith(
              "Left rows with NULL in the key K matched nothing. After USING (...), write NULLS NOT"
                  + " DISTINCT to match NULL to NULL, or NULLS DISTINCT to leave them unmatched and"
                  + " to silence this warning.");
    }
    try (MatchResult result = operator.run(Plans.pairs(1L, 1L), Plans.pairs(null, 1L))) {
      assertThat(result.warnings()).isEmpty();
    }
  }

  @Test
  void aStreamChecksItsOrderToTheEnd() {
    MatchCursor cursor =
        new MatchOperator(Plans.ofLongs(Plans.BACK), Plans.ROOMY)
            .stream(Plans.pairs(1L, 5L), Plans.pairs(1L, 1L, 2L, 1L, 3L, 1L, 1L, 4L), Ties.FAIL);
    assertThat(cursor.next()).isTrue();
    assertThatThrownBy(cursor::next)
        .hasMessageContaining("M claims to be sorted")
        .hasMessageContaining("row 4 ");
  }

  @Test
  void anEnormousExponentIsRefusedBeforeItIsSubtracted() {
    MatchOperator operator =
        new MatchOperator(plan(JavaCell.DECIMAL, JavaCell.LONG, Limit.NONE), Plans.ROOMY);
    assertThatThrownBy(
            () ->
                operator.run(Plans.pairs(1L, new BigDecimal("1E+999999999")), Plans.pairs(1L, 1L)))
        .hasMessageContaining("exponent");
  }

  @Test
  void errorsReachJdbcWithTheirClassAndPlace() {
    assertThat((Throwable) SYNTAX.error("x").at(2, 3).toSqlException())
        .isInstanceOf(java.sql.SQLSyntaxErrorException.class)
        .hasMessage("x (line 2, column 3)")
        .hasFieldOrPropertyWithValue("SQLState", "42601");
    assertThat((Throwable) INVALID_VALUE.error("x").toSqlException())
        .isInstanceOf(java.sql.SQLDataException.class);
    assertThat((Throwable) UNSUPPORTED.error("x").toSqlException())
        .isInstanceOf(SQLFeatureNotSupportedException.class);
  }

  @Test
  void probesAreChosenForASmallLeftAndAnIndex() {
    assertThat(AccessPath.cheapest(10, 10_000, true)).isEqualTo(AccessPath.INDEX_PROBES);
    assertThat(AccessPath.cheapest(10, 10_000, false)).isEqualTo(AccessPath.SCAN);
    assertThat(AccessPath.cheapest(5_000, 10_000, true)).isEqualTo(AccessPath.SCAN);
  }
}
