package org.rollingmatch.testkit;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.Options.Direction;
import org.rollingmatch.testkit.Options.Ends;
import org.rollingmatch.testkit.Options.Keep;
import org.rollingmatch.testkit.Options.SortItem;
import org.rollingmatch.testkit.Options.Term;
import org.rollingmatch.testkit.Scenario.LeftRow;
import org.rollingmatch.testkit.Scenario.MasterRow;

/** The oracle: the steps of the specification, taken for each left row over every master row. */
public final class NestedLoop {
  private final Scenario scenario;
  private final Options options;
  private final boolean floating;
  private final boolean dates;
  private final Map<Integer, Set<Integer>> contests = new HashMap<>();
  private boolean unsettled;

  private NestedLoop(Scenario scenario) {
    this.scenario = scenario;
    options = scenario.options();
    floating = scenario.leftRollType().isFloat() || scenario.masterRollType().isFloat();
    dates =
        scenario.leftRollType() == ColumnType.DATE && scenario.masterRollType() == ColumnType.DATE;
  }

  public static Expected solve(Scenario scenario) {
    NestedLoop loop = new NestedLoop(scenario);
    List<Answer> answers = new ArrayList<>();
    scenario.left().forEach(left -> answers.addAll(loop.answers(left)));
    Set<@Nullable Integer> used =
        answers.stream().map(Answer::masterId).collect(Collectors.toCollection(HashSet::new));
    for (MasterRow row :
        scenario.options().window().addsUnused() ? scenario.master() : List.<MasterRow>of()) {
      if (!used.contains(row.id())) {
        answers.add(new Answer(null, row.id(), "UNUSED", null, null, null, List.of()));
      }
    }
    boolean fails =
        (scenario.options().keep() == Keep.UNIQUE && !loop.contests.isEmpty())
            || (!scenario.storedOrder() && loop.unsettled);
    return new Expected(scenario, answers, loop.contests, fails);
  }

  private List<Answer> answers(LeftRow left) {
    Object value = left.roll();
    if (value == null || isNaN(value)) {
      return unmatched(left, "NULL_ROLL");
    }
    List<MasterRow> eligible = where(scenario.master(), row -> isEligible(left, row));
    if (eligible.isEmpty()) {
      return unmatched(left, "NO_MASTER");
    }
    List<MasterRow> candidates = candidates(value, eligible);
    if (candidates.isEmpty()) {
      return unmatched(left, "NO_CANDIDATE");
    }
    candidates = where(candidates, row -> isWithinLimit(left, value, roll(row)));
    if (candidates.isEmpty()) {
      return unmatched(left, "OUT_OF_LIMIT");
    }
    List<MasterRow> window = new ArrayList<>(candidates);
    window.sort(
        (a, b) ->
            compare(roll(a), roll(b)) == 0
                ? keepOrder().compare(a, b)
                : isCloser(value, roll(a), roll(b)) ? -1 : 1);
    return new WindowLoop(this, options.window(), left, window).answers();
  }

  private boolean isEligible(LeftRow left, MasterRow master) {
    for (int k = 0; k < scenario.keys().size(); k++) {
      if (!sameKey(left.keys().get(k), master.keys().get(k), scenario.keys().get(k).nullSafe())) {
        return false;
      }
    }
    return master.roll() != null
        && !isNaN(master.roll())
        && termsHold(left.x(), master.x())
        && DistanceTerm.holds(scenario, Term.BOUND_BACK, left, master)
        && DistanceTerm.holds(scenario, Term.BOUND_FORWARD, left, master);
  }

  private static boolean sameKey(@Nullable Object a, @Nullable Object b, boolean nullSafe) {
    if (a == null || b == null) {
      return nullSafe && a == null && b == null;
    }
    return a instanceof String ? a.equals(b) : Axis.of(a).compareTo(Axis.of(b)) == 0;
  }

  private boolean termsHold(@Nullable Integer left, @Nullable Integer master) {
    Set<Term> terms = options.terms();
    return (!terms.contains(Term.LEFT_ONLY) || (left != null && left > 0))
        && (!terms.contains(Term.MASTER_ONLY) || (master != null && master > 0))
        && (!terms.contains(Term.TWO_SIDED)
            || (left != null && master != null && !left.equals(master)));
  }

  private List<MasterRow> candidates(Object value, List<MasterRow> eligible) {
    if (options.through() || options.window().isUsed()) {
      return where(
          eligible,
          row -> isInDirection(value, row) && (!options.through() || lasts(row.end(), value)));
    }
    Ends ends = options.ends();
    if (ends == null) {
      ends =
          switch (options.direction()) {
            case BACK -> Ends.LAST;
            case FORWARD -> Ends.FIRST;
            case NEAREST -> Ends.BOTH;
          };
    }
    List<Object> values = eligible.stream().map(NestedLoop::roll).toList();
    Object lowest = Collections.min(values, this::compare);
    Object highest = Collections.max(values, this::compare);
    if (compare(value, lowest) < 0) {
      return ends == Ends.FIRST || ends == Ends.BOTH ? at(lowest, eligible) : List.of();
    }
    if (compare(value, highest) > 0) {
      return ends == Ends.LAST || ends == Ends.BOTH ? at(highest, eligible) : List.of();
    }
    return where(eligible, row -> isInDirection(value, row));
  }

  private boolean lasts(@Nullable Object end, Object value) {
    if (end instanceof LocalDate day) {
      return compare(value, day.plusDays(1)) < 0;
    }
    return end == null || compare(end, value) >= 0;
  }

  private boolean isInDirection(Object value, MasterRow row) {
    int order = compare(roll(row), value);
    if (order == 0) {
      return !options.strictly();
    }
    return options.direction() != (order < 0 ? Direction.FORWARD : Direction.BACK);
  }

  private boolean isWithinLimit(LeftRow left, Object value, Object master) {
    boolean back = compare(master, value) < 0;
    Object limit = back ? left.backLimit() : left.forwardLimit();
    if (limit == null) {
      return true;
    }
    if (floating) {
      return Math.abs(distance(value, master).doubleValue()) <= ((Number) limit).doubleValue();
    }
    if (limit instanceof Period months) {
      LocalDateTime from = Axis.utc(Axis.of(value));
      return back
          ? compare(master, from.minus(months)) >= 0
          : compare(master, from.plus(months)) <= 0;
    }
    boolean days = dates && !(limit instanceof Duration);
    BigDecimal length = days ? Axis.of(limit).multiply(Axis.DAY) : Axis.of(limit);
    return Axis.of(master).subtract(Axis.of(value)).abs().compareTo(length) <= 0;
  }

  /** On one side the order decides, since rounded or infinite distances may be equal. */
  private boolean isCloser(Object value, Object a, Object b) {
    int sideOfA = Integer.signum(compare(a, value));
    int sideOfB = Integer.signum(compare(b, value));
    if (sideOfA == 0 || sideOfB == 0) {
      return sideOfB != 0;
    }
    if (sideOfA == sideOfB) {
      return sideOfA * compare(a, b) < 0;
    }
    Number toA = distance(value, a);
    Number toB = distance(value, b);
    int order =
        floating
            ? Double.compare(Math.abs(toA.doubleValue()), Math.abs(toB.doubleValue()))
            : Axis.of(toA).abs().compareTo(Axis.of(toB).abs());
    int preferred = options.prefer() == Direction.FORWARD ? 1 : -1;
    return order < 0 || (order == 0 && sideOfA == preferred);
  }

  /** Duplicates by KEEP's items and then stored order, whether KEEP says FIRST or LAST. */
  Comparator<MasterRow> storedOrder() {
    return by(options.keepBy()).thenComparing(MasterRow::id);
  }

  private Comparator<MasterRow> keepOrder() {
    return options.keep() == Keep.LAST ? storedOrder().reversed() : storedOrder();
  }

  /**
   * Notes that a left row's output would differ if the first two of some duplicates were swapped.
   */
  void contest(LeftRow left, List<MasterRow> bestFirst, int rowsAtValue) {
    if (bestFirst.size() > 1) {
      contests.computeIfAbsent(left.id(), id -> new HashSet<>()).add(rowsAtValue);
      unsettled |= by(options.keepBy()).compare(bestFirst.get(0), bestFirst.get(1)) == 0;
    }
  }

  static Comparator<MasterRow> by(List<SortItem> items) {
    Comparator<MasterRow> order = Comparator.comparingInt(unused -> 0);
    for (SortItem item : items) {
      Comparator<Object> values = NestedLoop::compareValues;
      values = item.descending() ? values.reversed() : values;
      order =
          order.thenComparing(
              row -> row.get(item.column()),
              item.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  private static int compareValues(Object a, Object b) {
    if (a instanceof String text) {
      return text.compareTo((String) b);
    }
    return a instanceof Double || a instanceof Float
        ? Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0)
        : Axis.of(a).compareTo(Axis.of(b));
  }

  int compare(Object a, Object b) {
    if (floating) {
      return Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
    }
    return Axis.of(a).compareTo(Axis.of(b));
  }

  Number distance(Object left, Object master) {
    if (floating) {
      double difference = ((Number) master).doubleValue() - ((Number) left).doubleValue();
      return compare(left, master) == 0 ? 0.0 : difference;
    }
    BigDecimal difference = Axis.of(master).subtract(Axis.of(left));
    return dates ? difference.divideToIntegralValue(Axis.DAY) : difference;
  }

  List<MasterRow> at(Object value, List<MasterRow> rows) {
    return where(rows, row -> compare(roll(row), value) == 0);
  }

  static List<MasterRow> where(List<MasterRow> rows, Predicate<MasterRow> test) {
    return rows.stream().filter(test).toList();
  }

  static Object roll(MasterRow row) {
    return requireNonNull(row.roll());
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private List<Answer> unmatched(LeftRow left, String status) {
    List<@Nullable Object> measures = new ArrayList<>();
    options
        .window()
        .measures()
        .forEach(measure -> measures.add(measure.aggregate() == Window.Aggregate.COUNT ? 0 : null));
    return List.of(new Answer(left.id(), null, status, null, null, null, measures));
  }
}
