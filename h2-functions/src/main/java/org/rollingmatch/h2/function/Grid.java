package org.rollingmatch.h2.function;

import static org.rollingmatch.core.Fault.INVALID_VALUE;
import static org.rollingmatch.core.Fault.TOO_LARGE;
import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.util.DateTimeUtils;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueDate;
import org.h2.value.ValueNull;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueTimestampTimeZone;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.h2.type.H2Cell;
import org.rollingmatch.h2.type.H2Computed;

/**
 * The points {@code first + i * step} of TIME_GRID. Times are counted in seconds, so nothing is
 * rounded.
 */
final class Grid {
  private static final long DAY_SECONDS = 86_400;
  private static final BigDecimal DAY = BigDecimal.valueOf(DAY_SECONDS);
  private static final int NANO_PLACES = 9;

  /** The most digits on each side of a number's point. */
  private static final int MOST_DIGITS = 1_000;

  private final SessionLocal session;
  private final TypeInfo type;

  /** Null if the grid has no points. */
  private final @Nullable BigDecimal first;

  private final @Nullable BigDecimal last;

  /** In months, or else in the unit of the bounds. */
  private final BigDecimal step;

  private final boolean countsMonths;
  private final int zoneOffset;

  /**
   * Checks the arguments.
   *
   * @param typeOnly whether only the type is wanted. A parameter may then still be NULL
   */
  Grid(SessionLocal session, Value first, Value last, Value step, boolean typeOnly) {
    this.session = session;
    Limit.Constant amount =
        typeOnly && step instanceof ValueNull
            ? new Limit.Constant(ValueKind.UNTYPED, 1L, "?")
            : readStep(step);
    List<Value> bounds =
        Stream.of(first, last).filter(bound -> !(bound instanceof ValueNull)).toList();
    boolean interval =
        amount.kind() == ValueKind.DAY_INTERVAL || amount.kind() == ValueKind.MONTH_INTERVAL;
    boolean times = bounds.isEmpty() ? interval : kind(bounds.get(0)).hasDate();
    checkTypes(bounds, amount, interval);
    this.countsMonths = amount.kind() == ValueKind.MONTH_INTERVAL;
    this.step = exact(amount.amount(), step).multiply(times && !interval ? DAY : BigDecimal.ONE);
    if (times && this.step.stripTrailingZeros().scale() > NANO_PLACES) {
      throw INVALID_VALUE.error(
          "The step %s of TIME_GRID is no whole number of nanoseconds.", amount.text());
    }
    this.type = times ? timeType(bounds) : numberType(bounds, step);
    this.first = bounds.size() < 2 ? null : number(first);
    this.last = bounds.size() < 2 ? null : number(last);
    this.zoneOffset =
        first instanceof ValueTimestampTimeZone zoned ? zoned.getTimeZoneOffsetSeconds() : 0;
  }

  private ValueKind kind(Value value) {
    return new H2Cell(session, value.getType()).kind();
  }

  private Limit.Constant readStep(Value value) {
    try {
      if (H2Cell.limit(session, value) instanceof Limit.Constant amount
          && exact(amount.amount(), value).signum() > 0) {
        return amount;
      }
    } catch (MatchException e) {
      throw badStep(value).causedBy(e);
    }
    throw badStep(value);
  }

  private static MatchException badStep(Value step) {
    return INVALID_VALUE.error(
        "The step of TIME_GRID is %s, but must be positive: a number, text such as '30 seconds', or"
            + " an INTERVAL.",
        step.getTraceSQL());
  }

  private void checkTypes(List<Value> bounds, Limit.Constant amount, boolean interval) {
    for (Value bound : bounds) {
      ValueKind kind = kind(bound);
      ValueKind other = kind(bounds.get(0));
      if (!(kind.isNumber() || kind.hasDate())
          || kind.isNumber() != other.isNumber()
          || kind.isZoned() != other.isZoned()) {
        throw WRONG_TYPE.error(
            "The bounds of TIME_GRID must be two numbers, or dates or timestamps that both have a"
                + " time zone or have none. CAST %s.",
            bound.getTraceSQL());
      } else if (interval
          ? kind.isNumber()
          : (kind.hasDate() && kind != ValueKind.DATE && amount.kind() != ValueKind.UNTYPED)) {
        throw WRONG_TYPE.error(
            "The step %s of TIME_GRID does not fit the bound %s. Write %s.",
            amount.text(),
            bound.getTraceSQL(),
            interval ? "a number" : "a unit, as in '30 seconds', or an INTERVAL");
      }
    }
  }

  private TypeInfo timeType(List<Value> bounds) {
    if (bounds.stream().anyMatch(bound -> kind(bound).isZoned())) {
      return TypeInfo.TYPE_TIMESTAMP_TZ;
    }
    boolean dates =
        !bounds.isEmpty() && bounds.stream().allMatch(bound -> kind(bound) == ValueKind.DATE);
    return dates && (countsMonths || step.remainder(DAY).signum() == 0)
        ? TypeInfo.TYPE_DATE
        : TypeInfo.TYPE_TIMESTAMP;
  }

  private TypeInfo numberType(List<Value> bounds, Value written) {
    if (bounds.isEmpty()) {
      return TypeInfo.TYPE_DECFLOAT;
    } else if (kind(written) == ValueKind.FLOAT
        || bounds.stream().anyMatch(bound -> kind(bound) == ValueKind.FLOAT)) {
      return TypeInfo.TYPE_DOUBLE;
    }
    TypeInfo common =
        bounds.stream().map(Value::getType).reduce(TypeInfo::getHigherType).orElseThrow();
    if (common.getValueType() == Value.DECFLOAT) {
      return TypeInfo.TYPE_DECFLOAT;
    }
    BigDecimal shortest = step.stripTrailingZeros();
    return shortest.scale() <= 0
        ? common
        : TypeInfo.getHigherType(common, ValueNumeric.get(shortest).getType());
  }

  private BigDecimal number(Value bound) {
    BigDecimal number = exact(new H2Cell(session, bound.getType()).number(bound), bound);
    return kind(bound) == ValueKind.DATE ? number.multiply(DAY) : number;
  }

  /** A float counts as the digits that it prints with, so steps of 0.1 reach 0.3. */
  private static BigDecimal exact(Number number, Value value) {
    if (number instanceof Double real && !Double.isFinite(real)) {
      throw INVALID_VALUE.error("TIME_GRID takes finite values, not %s.", real);
    }
    BigDecimal exact =
        value.getValueType() == Value.REAL ? value.getBigDecimal() : RollArithmetic.decimal(number);
    if (Math.abs(exact.stripTrailingZeros().scale()) > MOST_DIGITS) {
      throw TOO_LARGE.error(
          "TIME_GRID takes numbers with exponents up to %,d. ROUND its arguments.", MOST_DIGITS);
    }
    return exact;
  }

  TypeInfo type() {
    return type;
  }

  /** The point with a number from 0; empty if it lies after the last. */
  Optional<Value> point(long number) {
    if (first == null || last == null) {
      return Optional.empty();
    }
    BigDecimal distance = step.multiply(BigDecimal.valueOf(number));
    Optional<BigDecimal> point =
        countsMonths ? plusMonths(first, distance) : Optional.of(first.add(distance));
    return point.filter(value -> value.compareTo(last) <= 0).map(this::value);
  }

  private long localDay(BigDecimal seconds) {
    return Math.floorDiv(
        seconds.setScale(0, RoundingMode.FLOOR).longValue() + zoneOffset, DAY_SECONDS);
  }

  private Optional<BigDecimal> plusMonths(BigDecimal seconds, BigDecimal months) {
    long day = localDay(seconds);
    try {
      long days = LocalDate.ofEpochDay(day).plusMonths(months.longValueExact()).toEpochDay() - day;
      return Optional.of(seconds.add(DAY.multiply(BigDecimal.valueOf(days))));
    } catch (DateTimeException | ArithmeticException pastTheCalendar) {
      return Optional.empty();
    }
  }

  private Value value(BigDecimal point) {
    if (!DataType.isDateTimeType(type.getValueType())) {
      return H2Computed.value(ComputedColumn.Kind.SUM, point, type);
    }
    long day = localDay(point);
    long date = DateTimeUtils.dateValueFromAbsoluteDay(day);
    long nanos =
        point
            .subtract(BigDecimal.valueOf(day * DAY_SECONDS - zoneOffset))
            .movePointRight(NANO_PLACES)
            .longValue();
    return switch (type.getValueType()) {
      case Value.DATE -> ValueDate.fromDateValue(date);
      case Value.TIMESTAMP -> ValueTimestamp.fromDateValueAndNanos(date, nanos);
      default -> ValueTimestampTimeZone.fromDateValueAndNanos(date, nanos, zoneOffset);
    };
  }
}
