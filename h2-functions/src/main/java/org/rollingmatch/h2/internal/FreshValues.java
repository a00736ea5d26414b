package org.rollingmatch.h2.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import org.h2.message.DbException;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueDouble;
import org.h2.value.ValueInteger;
import org.h2.value.ValueNumeric;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueVarchar;

/**
 * Makes H2's values with their private constructors. Its factories pass each through one global
 * cache, which saves memory for stored rows but is the dearest step in making a row.
 */
public final class FreshValues {
  private static final MethodHandle INTEGER = constructor(ValueInteger.class, int.class);
  private static final MethodHandle BIGINT = constructor(ValueBigint.class, long.class);
  private static final MethodHandle DOUBLE = constructor(ValueDouble.class, double.class);
  private static final MethodHandle NUMERIC = constructor(ValueNumeric.class, BigDecimal.class);
  private static final MethodHandle TIMESTAMP =
      constructor(ValueTimestamp.class, long.class, long.class);
  private static final MethodHandle VARCHAR = constructor(ValueVarchar.class, String.class);

  private FreshValues() {}

  private static MethodHandle constructor(Class<?> type, Class<?>... parameters) {
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findConstructor(type, MethodType.methodType(void.class, parameters))
          .asType(MethodType.methodType(Value.class, parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type.getName(), e);
    }
  }

  public static Value integer(int value) {
    try {
      return (Value) INTEGER.invokeExact(value);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }

  public static Value bigint(long value) {
    try {
      return (Value) BIGINT.invokeExact(value);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }

  /** H2 has one zero. */
  public static Value real(double value) {
    try {
      return (Value) DOUBLE.invokeExact(value + 0.0);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }

  public static Value numeric(BigDecimal value) {
    try {
      return (Value) NUMERIC.invokeExact(value);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }

  public static Value timestamp(long dateValue, long nanos) {
    try {
      return (Value) TIMESTAMP.invokeExact(dateValue, nanos);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }

  public static Value varchar(String value) {
    try {
      return (Value) VARCHAR.invokeExact(value);
    } catch (Throwable e) {
      throw DbException.convert(e);
    }
  }
}
