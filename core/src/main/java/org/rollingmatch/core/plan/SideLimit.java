package org.rollingmatch.core.plan;

import static org.rollingmatch.core.Fault.INVALID_VALUE;

import java.math.BigDecimal;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.MatchException.Part;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/**
 * One side's limit, and the <em>reach</em> that follows from it: the greatest distance that a left
 * row allows.
 */
public final class SideLimit {
  private final MatchPlan.Left left;
  private final RollDomain domain;
  private final Side side;
  private final Limit limit;

  public SideLimit(MatchPlan.Left left, RollDomain domain, Side side) {
    this.left = left;
    this.domain = domain;
    this.side = side;
    this.limit = left.limit(side);
  }

  /** Reports what is wrong with the limit whatever the rows are. */
  void checkPlan() {
    try {
      if (limit instanceof Limit.Constant constant) {
        domain.checkLimit(constant.kind(), constant.text(), left.roll().name());
        checkAmount(constant.amount(), constant::text);
      } else if (limit instanceof Limit.PerRow perRow) {
        Field field = perRow.field();
        domain.checkLimit(left.types().get(field.index()).kind(), field.name(), left.roll().name());
      }
    } catch (MatchException e) {
      throw e.in(part());
    }
  }

  /** The left cell that holds the limit, or -1. */
  public int cell() {
    return limit instanceof Limit.PerRow perRow ? perRow.field().index() : -1;
  }

  /** Whether the reach can differ between left rows. */
  public boolean varies() {
    return cell() >= 0 || countsMonths();
  }

  /** Whether the reach depends on the left value. */
  public boolean countsMonths() {
    return limit instanceof Limit.Constant constant
        ? constant.kind() == ValueKind.MONTH_INTERVAL
        : cell() >= 0 && left.types().get(cell()).kind() == ValueKind.MONTH_INTERVAL;
  }

  /** The reach from a left value, or null for any distance. Refuses a negative limit. */
  public @Nullable Number from(Number value, @Nullable Object limitCell) {
    if (limit instanceof Limit.Constant constant) {
      return domain.reach(constant.kind(), constant.amount(), value, side);
    } else if (limit instanceof Limit.PerRow perRow && limitCell != null) {
      CellType type = left.types().get(cell());
      Number amount = type.number(limitCell);
      checkAmount(amount, () -> perRow.field().name() + " = " + type.text(limitCell));
      return domain.reach(type.kind(), amount, value, side);
    }
    return null;
  }

  private void checkAmount(Number amount, Supplier<String> text) {
    boolean nan = RollArithmetic.isNaN(amount);
    boolean negative =
        amount instanceof BigDecimal decimal ? decimal.signum() < 0 : amount.doubleValue() < 0;
    if (nan || negative) {
      throw INVALID_VALUE
          .error(
              "The limit %s is %s. A limit is a distance: use 0 or more, or NULL for none.",
              text.get(), nan ? "NaN" : "negative")
          .in(part());
    }
  }

  private Part part() {
    return side == Side.BACK ? Part.BACK_LIMIT : Part.FORWARD_LIMIT;
  }
}
