package org.rollingmatch.h2.type;

import java.math.BigDecimal;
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

/** The types and values that a match's {@link ComputedColumn}s have in H2. */
public final class H2Computed {
  private H2Computed() {}

  /** A column's type, given those of the two roll values. */
  public static TypeInfo type(
      ComputedColumn.Kind kind, RollDomain domain, TypeInfo left, TypeInfo master) {
    return switch (kind) {
      case WORD -> TypeInfo.getTypeInfo(Value.VARCHAR, ComputedColumn.WORD_LENGTH, 0, null);
      case DISTANCE -> distanceType(domain, left, master);
      case COUNT -> TypeInfo.TYPE_BIGINT;
    };
  }

  /** A type that holds any distance. */
  private static TypeInfo distanceType(RollDomain domain, TypeInfo left, TypeInfo master) {
    return switch (domain) {
      case FLOAT -> TypeInfo.TYPE_DOUBLE;
      case DAYS, UNTYPED -> TypeInfo.TYPE_BIGINT;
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
      case DISTANCE -> distance((Number) value, type);
      case COUNT -> ValueBigint.get((Long) value);
    };
  }

  private static Value distance(Number distance, TypeInfo type) {
    if (distance instanceof BigDecimal decimal) {
      BigDecimal shortest = decimal.stripTrailingZeros();
      return type.getValueType() == Value.DECFLOAT
          ? ValueDecfloat.get(shortest)
          : ValueNumeric.get(shortest.setScale(Math.max(0, shortest.scale()))).convertTo(type);
    }
    return (distance instanceof Double real
            ? ValueDouble.get(real)
            : ValueBigint.get(distance.longValue()))
        .convertTo(type);
  }
}
