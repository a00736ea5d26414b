package org.rollingmatch.core.bind;

import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.bind.Shape.Unit;
import org.rollingmatch.core.plan.DistanceBound;
import org.rollingmatch.core.plan.DistanceBound.Form;

/**
 * Finds the limits that are written as comparisons in ON.
 *
 * <pre>
 * a.t - b.t &lt;= x        BACK
 * b.t &gt;= a.t - x        BACK
 * b.t - x &lt; a.t         FORWARD
 * ABS(a.t - b.t) &lt;= x   both
 * </pre>
 *
 * @param <E> the front end's kind of expression
 * @param <X> what resolving a name may throw
 */
public final class DistanceRules<E, X extends Exception> {
  /** What a front end tells of its expressions. */
  public interface Expressions<E, X extends Exception> {
    Shape<E> shape(E expression) throws X;

    /** Whether an expression is sure to have one value for a left row, whatever the master row. */
    boolean isFixed(E expression) throws X;
  }

  /** How an operand changes as the master's roll value rises. */
  private enum Slope {
    RISES,
    FALLS,
    /** It falls until the left value, and then rises. */
    VALLEY
  }

  private record Trend(Form form, Slope slope) {}

  private final Expressions<E, X> expressions;

  public DistanceRules(Expressions<E, X> expressions) {
    this.expressions = expressions;
  }

  /** The bounds that a comparison sets: none, one, or one for each side. */
  public List<DistanceBound<E>> boundsOf(Comparison<E> written) throws X {
    if (written.isEquality() || !Shortcut.DISTANCE_BOUNDS.isOn()) {
      return List.of();
    }
    Comparison<E> term = expressions.isFixed(written.first()) ? written.reversed() : written;
    Optional<Trend> trend =
        expressions.isFixed(term.second()) ? trend(term.first(), term.second()) : Optional.empty();
    if (trend.isEmpty()) {
      return List.of();
    }
    boolean atMost =
        term.operator() == Comparison.Operator.LESS
            || term.operator() == Comparison.Operator.LESS_OR_EQUAL;
    List<Side> sides =
        switch (trend.get().slope) {
          case RISES -> List.of(atMost ? Side.FORWARD : Side.BACK);
          case FALLS -> List.of(atMost ? Side.BACK : Side.FORWARD);
          case VALLEY -> atMost ? List.of(Side.BACK, Side.FORWARD) : List.of();
        };
    Form form = trend.get().form;
    String operator = term.operator().sql();
    return sides.stream()
        .map(side -> new DistanceBound<>(side, form, term.first(), operator, term.second()))
        .toList();
  }

  private Optional<Trend> trend(E moving, E fixed) throws X {
    Shape<E> shape = expressions.shape(moving);
    if (shape instanceof Shape.MasterRoll) {
      return movedLeft(fixed).map(form -> new Trend(form, Slope.RISES));
    } else if (shape instanceof Shape.Absolute<E> absolute) {
      return difference(expressions.shape(absolute.value()))
          .map(inner -> inner.form == Form.DIFFERENCE ? Form.ABSOLUTE_DIFFERENCE : inner.form)
          .map(form -> new Trend(form, Slope.VALLEY));
    }
    Optional<Trend> difference = difference(shape);
    return difference.isPresent() || !isLeft(fixed)
        ? difference
        : masterMovedBy(shape).map(unit -> new Trend(movedMaster(unit), Slope.RISES));
  }

  private Optional<Trend> difference(Shape<E> shape) throws X {
    if (shape instanceof Shape.Minus<E> minus) {
      return difference(Form.DIFFERENCE, minus.first(), minus.second());
    } else if (shape instanceof Shape.DateDiff<E> diff) {
      return difference(Form.CALENDAR_DIFFERENCE, diff.to(), diff.from());
    } else if (shape instanceof Shape.Seconds<E> seconds) {
      return difference(expressions.shape(seconds.value()));
    }
    return Optional.empty();
  }

  private Optional<Trend> difference(Form form, E first, E second) throws X {
    if (isLeft(first) && isMaster(second)) {
      return Optional.of(new Trend(form, Slope.FALLS));
    }
    return isMaster(first) && isLeft(second)
        ? Optional.of(new Trend(form, Slope.RISES))
        : Optional.empty();
  }

  /** The form of a fixed operand that is the left value, moved or not. */
  private Optional<Form> movedLeft(E fixed) throws X {
    Shape<E> shape = expressions.shape(fixed);
    if (shape instanceof Shape.Minus<E> minus) {
      return movedLeft(minus.first());
    } else if (shape instanceof Shape.DateAdd<E> add) {
      return movedLeft(add.value());
    } else if (shape instanceof Shape.Plus<E> plus) {
      boolean leftLast = isLeft(plus.second());
      boolean known = unit(leftLast ? plus.first() : plus.second()) != Unit.UNKNOWN;
      return movedLeft(leftLast ? plus.second() : plus.first())
          .map(form -> known ? form : Form.LEFT_PLUS_ANYTHING);
    }
    return shape instanceof Shape.LeftRoll ? Optional.of(Form.LEFT_MOVED) : Optional.empty();
  }

  private Optional<Unit> masterMovedBy(Shape<E> shape) throws X {
    if (shape instanceof Shape.Minus<E> minus) {
      return masterMovedBy(minus.first(), minus.second());
    } else if (shape instanceof Shape.DateAdd<E> add) {
      return masterMovedBy(add.value(), add.count()).map(unused -> add.unit());
    } else if (shape instanceof Shape.Plus<E> plus) {
      return isMaster(plus.first())
          ? masterMovedBy(plus.first(), plus.second())
          : masterMovedBy(plus.second(), plus.first());
    }
    return Optional.empty();
  }

  private Optional<Unit> masterMovedBy(E value, E amount) throws X {
    return isMaster(value) && expressions.isFixed(amount)
        ? Optional.of(unit(amount))
        : Optional.empty();
  }

  private static Form movedMaster(Unit unit) {
    return switch (unit) {
      case TIME -> Form.MASTER_MOVED_BY_TIME;
      case DAYS -> Form.MASTER_MOVED_BY_DAYS;
      case UNKNOWN -> Form.MASTER_MOVED_BY_ANYTHING;
    };
  }

  private Unit unit(E amount) throws X {
    return expressions.shape(amount) instanceof Shape.Other<E> other ? other.unit() : Unit.UNKNOWN;
  }

  private boolean isLeft(E expression) throws X {
    return expressions.shape(expression) instanceof Shape.LeftRoll;
  }

  private boolean isMaster(E expression) throws X {
    return expressions.shape(expression) instanceof Shape.MasterRoll;
  }
}
