package org.rollingmatch.h2.type;

import java.math.BigDecimal;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueDouble;
import org.h2.value.ValueNull;
import org.h2.value.ValueNumeric;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.RollDomain;

/** The audit column {@code match_distance} as an H2 value, in a type that holds any distance. */
public final class H2Distance {
  private H2Distance() {}

  /** The column's type, given those of the two roll values. */
  public static TypeInfo type(RollDomain domain, TypeInfo left, TypeInfo master) {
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

  /** A distance in the column's {@link #type}. */
  public static Value value(@Nullable Number distance, TypeInfo type) {
    if (distance == null) {
      return ValueNull.INSTANCE;
    } else if (distance instanceof BigDecimal decimal) {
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
