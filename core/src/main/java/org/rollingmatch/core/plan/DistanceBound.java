package org.rollingmatch.core.plan;

import java.util.function.Function;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.type.ValueKind;

/**
 * A comparison in ON that limits the distance on one side, such as {@code a.t - b.t <= 2}. Where it
 * is {@link #isMonotone monotone}, a master row for which it is not true ends the walk on that
 * side. The engine still evaluates it, so no arithmetic of ours can disagree with the engine's.
 *
 * @param moving the operand that holds the master's roll value
 * @param operator as SQL writes it, with {@code moving} before it
 * @param fixed the operand that has one value for a left row
 * @param <E> the front end's kind of expression
 */
public record DistanceBound<E>(Side side, Form form, E moving, String operator, E fixed) {
  /** How the roll values stand in the comparison; x is an amount that reads no master column. */
  public enum Form {
    /** {@code a.t - b.t <= x}. */
    DIFFERENCE,
    /** {@code ABS(a.t - b.t) <= x}. */
    ABSOLUTE_DIFFERENCE,
    /** {@code DATEDIFF(DAY, b.t, a.t) <= x}, which reads the local calendar of zoned values. */
    CALENDAR_DIFFERENCE,
    /** {@code b.t >= a.t - x}, or a sum that keeps the left value's type. */
    LEFT_MOVED,
    /** {@code b.t <= a.t + x}, where an x that is a time with a zone would make the sum zoned. */
    LEFT_PLUS_ANYTHING,
    /** {@code b.t + x >= a.t}, where x is hours, minutes or seconds. */
    MASTER_MOVED_BY_TIME,
    /** The same where x is a number or days. Around a change of the clocks, days differ. */
    MASTER_MOVED_BY_DAYS,
    /** The same where x may be months: 30 January 23:00 then lands after 31 January 01:00. */
    MASTER_MOVED_BY_ANYTHING
  }

  /**
   * Whether these types of roll values keep the order of master rows through the comparison.
   *
   * @param inRows whether they are the first fields of rows. Those sort in one type, and any NaN or
   *     infinity among them is not set apart
   */
  public boolean isMonotone(ValueKind left, ValueKind master, boolean inRows) {
    return (!inRows || (left == master && master != ValueKind.FLOAT && master != ValueKind.DECIMAL))
        && keepsOrder(left, master);
  }

  private boolean keepsOrder(ValueKind left, ValueKind master) {
    if (master.isNumber()) {
      // Against a float, exact values that differ may be duplicates, or lie on the other side.
      boolean alike = (left == ValueKind.FLOAT) == (master == ValueKind.FLOAT);
      return form != Form.CALENDAR_DIFFERENCE
          && (alike || (master == ValueKind.FLOAT && form != Form.ABSOLUTE_DIFFERENCE));
    } else if (!master.hasDate() && master != ValueKind.TIME && master != ValueKind.DAY_INTERVAL) {
      return false;
    }
    // A time of day that is moved wraps around at midnight.
    return switch (form) {
      case DIFFERENCE, ABSOLUTE_DIFFERENCE, LEFT_MOVED, LEFT_PLUS_ANYTHING -> true;
      case CALENDAR_DIFFERENCE, MASTER_MOVED_BY_DAYS -> master.hasDate() && !master.isZoned();
      case MASTER_MOVED_BY_TIME -> master.hasDate();
      case MASTER_MOVED_BY_ANYTHING -> master == ValueKind.DATE;
    };
  }

  /**
   * Whether it is monotone only if {@link #fixed} has no time zone. Clock readings lose their order
   * when they are given a zone, in the hour that its clocks skip.
   */
  public boolean needsUnzonedOperand(ValueKind master) {
    return form == Form.LEFT_PLUS_ANYTHING
        && (master == ValueKind.TIMESTAMP || master == ValueKind.TIME);
  }

  /** The same bound over another kind of expression. */
  public <T> DistanceBound<T> map(Function<E, T> convert) {
    return new DistanceBound<>(side, form, convert.apply(moving), operator, convert.apply(fixed));
  }
}
