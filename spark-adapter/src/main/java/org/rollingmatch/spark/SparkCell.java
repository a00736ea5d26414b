package org.rollingmatch.spark;

import java.math.BigDecimal;
import java.util.Comparator;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.TypeUtils;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.FractionalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.TimestampLTZNanosType;
import org.apache.spark.sql.types.TimestampNTZNanosType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.TimestampNanosVal;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.ValueKind;

/** Catalyst's internal values of one type. */
final class SparkCell implements CellType {
  private static final long OBJECT_BYTES = 48;
  private static final Comparator<Object> ALL_EQUAL = Comparator.comparingInt(unused -> 0);

  private final DataType type;
  private final ValueKind kind;
  private final Comparator<Object> order;

  /** Made when a cell first spills, since Spark compiles it. */
  private @Nullable UnsafeProjection writer;

  private SparkCell(DataType type, ValueKind kind, Comparator<Object> order) {
    this.type = type;
    this.kind = kind;
    this.order = order;
  }

  static SparkCell of(DataType type) {
    boolean ordered = RowOrdering.isOrderable(type);
    return new SparkCell(
        type, kindOf(type), ordered ? TypeUtils.getInterpretedOrdering(type) : ALL_EQUAL);
  }

  /** A key within one group, where Spark has found all keys equal. Only messages show it. */
  static SparkCell groupKey(DataType type) {
    return new SparkCell(type, kindOf(type), ALL_EQUAL);
  }

  static ValueKind kindOf(DataType type) {
    if (type instanceof IntegralType) {
      return ValueKind.INTEGER;
    } else if (type instanceof FractionalType) {
      return type instanceof DecimalType ? ValueKind.DECIMAL : ValueKind.FLOAT;
    } else if (type instanceof DateType) {
      return ValueKind.DATE;
    } else if (type instanceof TimeType) {
      return ValueKind.TIME;
    } else if (type instanceof TimestampNTZType || type instanceof TimestampNTZNanosType) {
      return ValueKind.TIMESTAMP;
    } else if (type instanceof TimestampType || type instanceof TimestampLTZNanosType) {
      return ValueKind.ZONED_TIMESTAMP;
    } else if (type instanceof DayTimeIntervalType) {
      return ValueKind.DAY_INTERVAL;
    } else if (type instanceof YearMonthIntervalType) {
      return ValueKind.MONTH_INTERVAL;
    } else if (type instanceof StringType) {
      return ValueKind.TEXT;
    }
    return type instanceof NullType ? ValueKind.UNTYPED : ValueKind.OTHER;
  }

  @Override
  public Number number(Object cell) {
    return switch (kind) {
      case INTEGER, DATE, MONTH_INTERVAL -> Long.valueOf(((Number) cell).longValue());
      case FLOAT -> Double.valueOf(((Number) cell).doubleValue());
      case DECIMAL -> ((Decimal) cell).toJavaBigDecimal();
      case TIME -> BigDecimal.valueOf((Long) cell, 9);
      case TIMESTAMP, ZONED_TIMESTAMP, DAY_INTERVAL ->
          cell instanceof TimestampNanosVal time
              ? BigDecimal.valueOf(time.epochMicros, 6)
                  .add(BigDecimal.valueOf(time.nanosWithinMicro, 9))
              : BigDecimal.valueOf((Long) cell, 6);
      default -> throw new IllegalStateException(type + " has no number");
    };
  }

  @Override
  public int compare(Object first, Object second) {
    return order.compare(first, second);
  }

  @Override
  public String text(Object cell) {
    return new Literal(cell, type).toString();
  }

  @Override
  public ValueKind kind() {
    return kind;
  }

  @Override
  public byte[] toBytes(Object cell) {
    writer = writer == null ? UnsafeProjection.create(new DataType[] {type}) : writer;
    return writer.apply(new GenericInternalRow(new Object[] {cell})).copy().getBytes();
  }

  @Override
  public Object fromBytes(byte[] bytes) {
    UnsafeRow row = new UnsafeRow(1);
    row.pointTo(bytes, bytes.length);
    return row.get(0, type);
  }

  @Override
  public long size(Object cell) {
    if (cell instanceof UTF8String text) {
      return OBJECT_BYTES + text.numBytes();
    } else if (cell instanceof byte[] bytes) {
      return OBJECT_BYTES + bytes.length;
    }
    return kind == ValueKind.OTHER && !(cell instanceof Boolean)
        ? OBJECT_BYTES + toBytes(cell).length
        : OBJECT_BYTES;
  }
}
