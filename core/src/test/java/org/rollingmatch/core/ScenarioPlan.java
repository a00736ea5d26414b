package org.rollingmatch.core;

import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchOptions.Direction;
import org.rollingmatch.core.MatchOptions.Ends;
import org.rollingmatch.core.MatchOptions.Join;
import org.rollingmatch.core.MatchOptions.Keep;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.WindowOptions.Take;
import org.rollingmatch.core.plan.Field;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.PairTest;
import org.rollingmatch.core.plan.WindowPlan;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.testkit.Answer;
import org.rollingmatch.testkit.ColumnType;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.DistanceTerm;
import org.rollingmatch.testkit.Expected;
import org.rollingmatch.testkit.NestedLoop;
import org.rollingmatch.testkit.Options;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.ScenarioSql;
import org.rollingmatch.testkit.Window;

/** A scenario as a front end would give it to the operator, on plain Java values. */
record ScenarioPlan(Scenario scenario) {
  // Both sides' rows start with these cells, and end with the keys.
  private static final int ID = 0;
  private static final int ROLL = 1;
  private static final int X = 2;
  private static final int KEYS = 6;

  private static JavaCell type(ColumnType type) {
    return switch (type) {
      case INTEGER, BIGINT -> JavaCell.LONG;
      case DECIMAL, WIDE_DECIMAL, FINE_DECIMAL, DECFLOAT -> JavaCell.DECIMAL;
      case REAL, DOUBLE -> JavaCell.DOUBLE;
      case TEXT -> JavaCell.STRING;
      default -> JavaCell.valueOf(type.name());
    };
  }

  private static Object cell(Object value) {
    if (value instanceof Integer number) {
      return number.longValue();
    } else if (value instanceof Float number) {
      return number.doubleValue();
    }
    return value instanceof Period period ? (Object) period.toTotalMonths() : value;
  }

  private static Object[] row(List<Object> keys, Object... first) {
    return Stream.concat(Stream.of(first), keys.stream()).map(ScenarioPlan::cell).toArray();
  }

  private boolean has(Options.Term term) {
    return scenario.options().terms().contains(term);
  }

  private static boolean positive(Integer x) {
    return x != null && x > 0;
  }

  List<Object[]> left() {
    return scenario.left().stream()
        .map(
            r ->
                row(
                    r.keys(),
                    r.id(),
                    r.roll(),
                    r.x(),
                    r.backLimit(),
                    r.forwardLimit(),
                    positive(r.x()) ? 1 : null))
        .toList();
  }

  /** After its keys, a master row has the argument of each measure. */
  List<Object[]> master() {
    return scenario.master().stream()
        .filter(r -> window().addsUnused() || isEligible(r))
        .map(
            r -> {
              List<Object> rest = new ArrayList<>(r.keys());
              window()
                  .measures()
                  .forEach(
                      measure ->
                          rest.add(
                              measure.filtered() && !positive(r.x())
                                  ? null
                                  : r.get(columnOf(measure))));
              return row(
                  rest,
                  r.id(),
                  isEligible(r) ? r.roll() : null,
                  r.x(),
                  r.end(),
                  r.grade(),
                  r.tag());
            })
        .toList();
  }

  private boolean isEligible(Scenario.MasterRow row) {
    return !has(Options.Term.MASTER_ONLY) || positive(row.x());
  }

  private Window window() {
    return scenario.options().window();
  }

  private static Options.SortColumn columnOf(Window.Measure measure) {
    return measure.column() == null ? Options.SortColumn.MID : measure.column();
  }

  private static int cellOf(Options.SortColumn column) {
    return List.of(4, 5, ID, 3).get(column.ordinal());
  }

  private List<CellType> masterTypes() {
    List<CellType> types =
        types(scenario.masterRollType(), type(scenario.endType()), JavaCell.LONG, JavaCell.STRING);
    window().measures().forEach(measure -> types.add(types.get(cellOf(columnOf(measure)))));
    return types;
  }

  private static List<MatchPlan.SortItem> sortItems(List<Options.SortItem> items) {
    return items.stream()
        .map(i -> new MatchPlan.SortItem(cellOf(i.column()), i.descending(), i.nullsFirst()))
        .toList();
  }

  private WindowPlan windowPlan() {
    List<Optional<WindowPlan.Argument>> arguments = new ArrayList<>();
    for (Window.Measure measure : window().measures()) {
      Field field = new Field(KEYS + scenario.keys().size() + arguments.size(), "X");
      arguments.add(
          Optional.of(new WindowPlan.Argument(field))
              .filter(unused -> measure.column() != null || measure.filtered()));
    }
    return new WindowPlan(
        Limit.of(JavaCell.LONG, cell(window().take()), Object::toString),
        sortItems(window().chooseBy()),
        arguments);
  }

  private WindowOptions windowOptions() {
    List<Measure> measures = new ArrayList<>();
    window()
        .measures()
        .forEach(
            measure ->
                measures.add(
                    new Measure(
                        Measure.Aggregate.valueOf(measure.aggregate().name()),
                        "M" + measures.size())));
    Integer count = window().take();
    Take take =
        count == null
            ? Take.UNSTATED
            : count == Window.ALL
                ? Take.ALL
                : window().withTies() ? Take.COUNT_WITH_TIES : Take.COUNT;
    return new WindowOptions(take, !window().chooseBy().isEmpty(), measures);
  }

  private List<CellType> types(ColumnType roll, JavaCell... rest) {
    List<CellType> types = new ArrayList<>(List.of(JavaCell.LONG, type(roll), JavaCell.LONG));
    types.addAll(List.of(rest));
    scenario.keys().forEach(key -> types.add(type(key.leftType())));
    return types;
  }

  MatchPlan plan() {
    Options words = scenario.options();
    List<MatchPlan.Key> keys = new ArrayList<>();
    for (Scenario.KeyPair key : scenario.keys()) {
      int cell = KEYS + keys.size();
      keys.add(
          new MatchPlan.Key(
              cell,
              cell,
              key.nullSafe() ? MatchPlan.NullKeys.MATCH : MatchPlan.NullKeys.UNSTATED,
              "K"));
    }
    return new MatchPlan(
        options(words),
        keys,
        List.of(),
        new MatchPlan.Left(
            types(
                scenario.leftRollType(),
                type(words.backLimit()),
                type(words.forwardLimit()),
                JavaCell.LONG),
            new Field(ROLL, "T"),
            limit(words.backLimit(), 3),
            limit(words.forwardLimit(), 4),
            has(Options.Term.LEFT_ONLY) ? OptionalInt.of(5) : OptionalInt.empty()),
        new MatchPlan.Master(
            "M",
            masterTypes(),
            new Field(ROLL, "T"),
            Optional.of(new Field(3, "END")).filter(end -> words.through()),
            sortItems(words.keepBy())),
        has(Options.Term.TWO_SIDED)
                || has(Options.Term.BOUND_BACK)
                || has(Options.Term.BOUND_FORWARD)
            ? Optional.of(new TermsOnBoth())
            : Optional.empty(),
        windowPlan(),
        MatchPlan.Spelling.CLAUSE);
  }

  /** For every other seed, it tells the scan of its bounds on the distance. */
  private final class TermsOnBoth implements PairTest {
    @Override
    public boolean test(Object[] l, Object[] m) {
      return (!has(Options.Term.TWO_SIDED) || (l[X] != null && m[X] != null && !l[X].equals(m[X])))
          && holds(MatchOptions.Side.BACK, l, m)
          && holds(MatchOptions.Side.FORWARD, l, m);
    }

    @Override
    public boolean endsAt(MatchOptions.Side side, Object[] l, Object[] m, Object[] farthest) {
      return scenario.seed() % 2 == 0 && !holds(side, l, m);
    }

    private boolean holds(MatchOptions.Side side, Object[] l, Object[] m) {
      return DistanceTerm.holds(
          scenario,
          side == MatchOptions.Side.BACK ? Options.Term.BOUND_BACK : Options.Term.BOUND_FORWARD,
          scenario.left().get(((Number) l[ID]).intValue()),
          scenario.master().get(((Number) m[ID]).intValue()));
    }
  }

  private static JavaCell type(Options.Limit limit) {
    return limit == null ? JavaCell.LONG : type(limit.type());
  }

  private static Limit limit(Options.Limit limit, int cell) {
    if (limit == null) {
      return Limit.NONE;
    }
    return limit.source() == Options.Source.LEFT_COLUMN
        ? new Limit.PerRow(new Field(cell, "LIMIT"))
        : Limit.of(type(limit), cell(limit.value()), Object::toString);
  }

  private MatchOptions options(Options words) {
    return new MatchOptions(
        Join.valueOf(new ScenarioSql(scenario, Dialect.H2).join()),
        Direction.valueOf(words.direction().name()),
        words.strictly(),
        Optional.ofNullable(words.prefer()).map(side -> Side.valueOf(side.name())),
        Optional.ofNullable(words.ends()).map(ends -> Ends.valueOf(ends.name())),
        words.through(),
        words.keep() == null ? Keep.UNSTATED : Keep.valueOf(words.keep().name()),
        words.audit(),
        windowOptions());
  }

  /**
   * Reads a cursor to its end, and compares all it says with the nested loop. A stream gives its
   * rows in an order of its own.
   */
  void verify(Supplier<MatchCursor> match, boolean streamed) {
    Expected expected = NestedLoop.solve(scenario);
    List<Answer> answers = new ArrayList<>();
    try (MatchCursor cursor = match.get()) {
      while (cursor.next()) {
        answers.add(answer(cursor));
      }
      List<Integer> leftIds = answers.stream().map(Answer::leftId).toList();
      if (streamed) {
        expected.verifyInAnyOrder(answers);
      } else {
        expected.verify(answers);
      }
      expected.verifyWarnings(cursor.warnings(), leftIds, true);
    } catch (MatchException e) {
      if (!expected.fails() || e.fault() != Fault.DUPLICATE_MASTER_ROW) {
        throw expected.failure(e.toString());
      }
    }
  }

  private Answer answer(MatchCursor cursor) {
    List<Object> row = new ArrayList<>();
    row.add(cursor.left(ID));
    if (window().measures().isEmpty()) {
      row.add(cursor.master(ID));
    }
    ComputedColumn.of(options(scenario.options())).forEach(column -> row.add(column.read(cursor)));
    return Answer.of(scenario.options(), row);
  }
}
