package org.rollingmatch.testkit;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.rollingmatch.testkit.Options.Term;
import org.rollingmatch.testkit.Scenario.LeftRow;
import org.rollingmatch.testkit.Scenario.MasterRow;

/**
 * Limits that are written as terms of ON. A scenario's is {@code l.x}, or between times an hour.
 */
public final class DistanceTerm {
  private static final BigDecimal HOUR = BigDecimal.valueOf(3600);

  private DistanceTerm() {}

  /**
   * Ways to say that the master value lies at most so far back, forward, or either way. Each takes
   * the left value, the master value and the amount, and names the amount once.
   *
   * @param subtracts whether one roll value can be subtracted from the other
   */
  public static List<String> spellings(Term term, boolean subtracts) {
    String low = term == Term.BOUND_FORWARD ? "%1$s" : "%2$s";
    String high = term == Term.BOUND_FORWARD ? "%2$s" : "%1$s";
    List<String> forms =
        new ArrayList<>(
            List.of("LOW >= HIGH - %3$s", "(HIGH <= (LOW + %3$s))", "HIGH - %3$s <= LOW"));
    if (subtracts) {
      forms.addAll(List.of("HIGH - LOW <= %3$s", "%3$s >= (HIGH - LOW)"));
    }
    return forms.stream().map(form -> form.replace("LOW", low).replace("HIGH", high)).toList();
  }

  /** The scenario's limits as terms over {@code l} and {@code m}. */
  static List<String> sql(Scenario scenario, Dialect dialect) {
    Set<Term> terms = scenario.options().terms();
    boolean numbers = scenario.leftRollType().isNumber();
    String amount = numbers ? "l.x" : "INTERVAL '1' HOUR";
    Dice dice = new Dice(scenario.seed(), Set.of());
    List<String> forms = new ArrayList<>();
    if (terms.containsAll(Set.of(Term.BOUND_BACK, Term.BOUND_FORWARD)) && !dice.oneIn(3)) {
      forms.add(
          numbers && dice.oneIn(2)
              ? "ABS(%1$s - %2$s) <= %3$s"
              : "%2$s BETWEEN %1$s - %3$s AND %1$s + %3$s");
    } else {
      for (Term term : List.of(Term.BOUND_BACK, Term.BOUND_FORWARD)) {
        if (terms.contains(term)) {
          forms.add(dice.pick(spellings(term, numbers || dialect != Dialect.CALCITE)));
        }
      }
    }
    return forms.stream().map(form -> form.formatted("l.t", "m.t", amount)).toList();
  }

  /** Whether two rows with roll values meet a bound. They do if the scenario lacks it. */
  public static boolean holds(Scenario scenario, Term term, LeftRow left, MasterRow master) {
    if (!scenario.options().terms().contains(term)) {
      return true;
    }
    Object from = left.roll();
    Object to = master.roll();
    Integer x = left.x();
    BigDecimal most =
        !scenario.leftRollType().isNumber() ? HOUR : x == null ? null : BigDecimal.valueOf(x);
    if (from == null || to == null || most == null) {
      return false;
    }
    BigDecimal ahead = Axis.of(to).subtract(Axis.of(from));
    return (term == Term.BOUND_FORWARD ? ahead : ahead.negate()).compareTo(most) <= 0;
  }
}
