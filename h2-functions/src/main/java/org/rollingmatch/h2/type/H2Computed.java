package org.rollingmatch.h2.type;

import java.math.BigDecimal;
import java.util.Optional;
import org.h2.engine.Constants;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueDouble;
import org.h2.value.ValueNull;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueVarchar;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.h2.internal.FreshValues;

/** The types and values that a match's {@link ComputedColumn}s have in H2. */
public final class H2Computed {
  private H2Computed() {}

  /**
   * A column's type, given those of the two roll values and of its argument, if it is a measure
   * that has one.
   */
  public static TypeInfo type(
      ComputedColumn.Kind kind,
      RollDomain domain,
      TypeInfo left,
      TypeInfo master,
      Optional<TypeInfo> argument) {
    return switch (kind) {
      case WORD -> TypeInfo.getTypeInfo(Value.VARCHAR, ComputedColumn.WORD_LENGTH, 0, null);
      case DISTANCE -> distanceType(domain, left, master);
      case COUNT -> TypeInfo.TYPE_BIGINT;
      case REAL -> TypeInfo.TYPE_DOUBLE;
      case SUM -> sumType(argument.orElseThrow());
      case CELL -> argument.orElseThrow();
    };
  }

  private static TypeInfo sumType(TypeInfo argument) {
    return switch (argument.getValueType()) {
      case Value.REAL, Value.DOUBLE -> TypeInfo.TYPE_DOUBLE;
      case Value.DECFLOAT -> TypeInfo.TYPE_DECFLOAT;
      default -> {
        TypeInfo numeric =
            argument.getValueType() <= Value.NULL
                ? TypeInfo.TYPE_NUMERIC_BIGINT
                : argument.toNumericType();
        long precision =
            Math.min(
                numeric.getPrecision() + ComputedColumn.SUM_DIGITS,
                Constants.MAX_NUMERIC_PRECISION);
        yield TypeInfo.getTypeInfo(Value.NUMERIC, precision, numeric.getScale(), null);
      }
    };
  }

  /** A type that holds any distance. */
  private static TypeInfo distanceType(RollDomain domain, TypeInfo left, TypeInfo master) {
    return switch (domain) {
      case FLOAT -> TypeInfo.TYPE_DOUBLE;
      case DAYS, ORDER, UNTYPED -> TypeInfo.TYPE_BIGINT;
      case ELAPSED -> TypeInfo.getTypeInfo(Value.NUMERIC, 33, 9, null);
      case TIME, TIMESTAMP -> TypeInfo.getTypeInfo(Value.NUMERIC, 27, 9, null);
      case EXACT -> {
        TypeInfo higher = TypeInfo.getHigherType(left, master);
        if (higher.getValueType() == Value.DECFLOAT) {
          yield TypeInfo.TYPE_DECFLOAT;
        }
        TypeInfo numeric = higher.toNumericType();
        yield higher.getValueType() < Value.BIGINT
            ? TypeInfo.TYPE_BIGINT
            : TypeInfo.getTypeInfo(
                Value.NUMERIC, numeric.getPrecision() + 1, numeric.getScale(), null);
      }
    };
  }

  /** A value in its column's {@link #type}. */
  public static Value value(ComputedColumn.Kind kind, @Nullable Object value, TypeInfo type) {
    if (value == null) {
      return ValueNull.INSTANCE;
    }
    return switch (kind) {
      case WORD -> ValueVarchar.get((String) value);
      case DISTANCE, REAL -> number((Number) value, type);
      case COUNT -> FreshValues.bigint((Long) value);
      case SUM -> sum((Number) value, type);
      case CELL -> (Value) value;
    };
  }

  /**
   * An exact sum has its type's scale. A NUMERIC without bounds has a huge one, which its values do
   * not share.
   */
  private static Value sum(Number sum, TypeInfo type) {
    if (type.getValueType() != Value.NUMERIC
        || type.getPrecision() == Constants.MAX_NUMERIC_PRECISION) {
      return number(sum, type);
    }
    BigDecimal exact = RollArithmetic.decimal(sum);
    exact = exact.scale() > type.getScale() ? exact.stripTrailingZeros() : exact;
    return FreshValues.numeric(exact.setScale(Math.max(exact.scale(), type.getScale())));
  }

  private static Value number(Number number, TypeInfo type) {
    if (number instanceof Double real && type.getValueType() == Value.DOUBLE) {
      return FreshValues.real(real);
    }
    if (number instanceof BigDecimal decimal) {
      BigDecimal shortest = decimal.stripTrailingZeros();
      return type.getValueType() == Value.DECFLOAT
          ? ValueDecfloat.get(shortest)
          : ValueNumeric.get(shortest.setScale(Math.max(0, shortest.scale()))).convertTo(type);
    }
    return (number instanceof Double real
            ? ValueDouble.get(real)
            : ValueBigint.get(number.longValue()))
        .convertTo(type);
  }
}
