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
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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
  private int rowsWithDuplicates;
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
    List<Answer> answers = scenario.left().stream().map(loop::answer).toList();
    Keep keep = scenario.options().keep();
    boolean fails =
        (keep == Keep.UNIQUE && loop.rowsWithDuplicates > 0)
            || (!scenario.storedOrder() && loop.unsettled);
    return new Expected(scenario, answers, keep == null ? loop.rowsWithDuplicates : 0, fails);
  }

  private Answer answer(LeftRow left) {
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
    Object closest = roll(candidates.get(0));
    for (MasterRow row : candidates) {
      closest = isCloser(value, roll(row), closest) ? roll(row) : closest;
    }
    List<MasterRow> duplicates = at(closest, candidates);
    return new Answer(
        left.id(),
        keep(duplicates).id(),
        "MATCHED",
        distance(value, closest),
        duplicates.size() - 1);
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
    if (options.through()) {
      return where(eligible, row -> isInDirection(value, row) && lasts(row.end(), value));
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

  private MasterRow keep(List<MasterRow> duplicates) {
    Comparator<MasterRow> order = Comparator.comparingInt(unused -> 0);
    for (SortItem item : options.keepBy()) {
      order =
          order.thenComparing(
              switch (item.column()) {
                case GRADE -> Comparator.comparing(MasterRow::grade, NestedLoop.<Integer>by(item));
                case TAG -> Comparator.comparing(MasterRow::tag, NestedLoop.<String>by(item));
                case MID -> Comparator.comparing(MasterRow::id, NestedLoop.<Integer>by(item));
              });
    }
    List<MasterRow> sorted = new ArrayList<>(duplicates);
    sorted.sort(order);
    if (options.keep() == Keep.LAST) {
      Collections.reverse(sorted);
    }
    if (sorted.size() > 1) {
      rowsWithDuplicates++;
      unsettled |= order.compare(sorted.get(0), sorted.get(1)) == 0;
    }
    return sorted.get(0);
  }

  private static <T extends Comparable<T>> Comparator<T> by(SortItem item) {
    Comparator<T> order = item.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
    return item.nullsFirst() ? Comparator.nullsFirst(order) : Comparator.nullsLast(order);
  }

  private int compare(Object a, Object b) {
    if (floating) {
      return Double.compare(((Number) a).doubleValue() + 0.0, ((Number) b).doubleValue() + 0.0);
    }
    return Axis.of(a).compareTo(Axis.of(b));
  }

  private Number distance(Object left, Object master) {
    if (floating) {
      double difference = ((Number) master).doubleValue() - ((Number) left).doubleValue();
      return compare(left, master) == 0 ? 0.0 : difference;
    }
    BigDecimal difference = Axis.of(master).subtract(Axis.of(left));
    return dates ? difference.divideToIntegralValue(Axis.DAY) : difference;
  }

  private List<MasterRow> at(Object value, List<MasterRow> rows) {
    return where(rows, row -> compare(roll(row), value) == 0);
  }

  private static List<MasterRow> where(List<MasterRow> rows, Predicate<MasterRow> test) {
    return rows.stream().filter(test).toList();
  }

  private static Object roll(MasterRow row) {
    return requireNonNull(row.roll());
  }

  private static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  private static Answer unmatched(LeftRow left, String status) {
    return new Answer(left.id(), null, status, null, null);
  }
}
