package org.rollingmatch.h2.type;

import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.mvstore.WriteBuffer;
import org.h2.result.RowFactory;
import org.h2.util.DateTimeUtils;
import org.h2.util.HasSQL;
import org.h2.util.IntervalUtils;
import org.h2.value.CompareMode;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Typed;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueDate;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueInteger;
import org.h2.value.ValueInterval;
import org.h2.value.ValueNull;
import org.h2.value.ValueSmallint;
import org.h2.value.ValueTime;
import org.h2.value.ValueTimeTimeZone;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueTimestampTimeZone;
import org.h2.value.ValueTinyint;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.Limit;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.h2.internal.FreshValues;

/** The cells of one H2 type: H2's own {@link Value}s, in H2's own order. */
public final class H2Cell implements CellType {
  private static final long NANOS = 1_000_000_000;
  private static final long DAY = 86_400;

  private final SessionLocal session;
  private final TypeInfo type;
  private final int code;
  private final ValueKind kind;
  private @Nullable RowFactory rows;
  private @Nullable WriteBuffer buffer;

  public H2Cell(SessionLocal session, TypeInfo type) {
    this.session = session;
    this.type = type;
    this.code = type.getValueType();
    this.kind = kindOf(code);
  }

  private static ValueKind kindOf(int code) {
    if (DataType.isIntervalType(code)) {
      return DataType.isYearMonthIntervalType(code)
          ? ValueKind.MONTH_INTERVAL
          : ValueKind.DAY_INTERVAL;
    }
    return switch (code) {
      case Value.TINYINT, Value.SMALLINT, Value.INTEGER, Value.BIGINT -> ValueKind.INTEGER;
      case Value.NUMERIC, Value.DECFLOAT -> ValueKind.DECIMAL;
      case Value.REAL, Value.DOUBLE -> ValueKind.FLOAT;
      case Value.DATE -> ValueKind.DATE;
      case Value.TIME -> ValueKind.TIME;
      case Value.TIME_TZ -> ValueKind.ZONED_TIME;
      case Value.TIMESTAMP -> ValueKind.TIMESTAMP;
      case Value.TIMESTAMP_TZ -> ValueKind.ZONED_TIMESTAMP;
      case Value.CHAR, Value.VARCHAR, Value.VARCHAR_IGNORECASE, Value.CLOB -> ValueKind.TEXT;
      case Value.NULL, Value.UNKNOWN -> ValueKind.UNTYPED;
      default -> ValueKind.OTHER;
    };
  }

  /** A value as a cell of one of the core's rows, in which NULL is null. */
  public static @Nullable Object cell(Value value) {
    return value instanceof ValueNull ? null : value;
  }

  /** Such a cell as a value again. */
  public static Value value(@Nullable Object cell) {
    return cell == null ? ValueNull.INSTANCE : (Value) cell;
  }

  /** The limit that a constant stands for. */
  public static Limit limit(SessionLocal session, Value constant) {
    return Limit.of(
        new H2Cell(session, constant.getType()), cell(constant), text -> constant.getString());
  }

  /** Values as the cells of a row. */
  public static @Nullable Object[] cells(Value[] values) {
    @Nullable Object[] cells = new Object[values.length];
    for (int i = 0; i < cells.length; i++) {
      cells[i] = cell(values[i]);
    }
    return cells;
  }

  /** The first cells of such a row as values again. */
  public static Value[] values(@Nullable Object[] cells, int count) {
    Value[] values = new Value[count];
    for (int i = 0; i < count; i++) {
      values[i] = cells[i] instanceof Value value ? value : ValueNull.INSTANCE;
    }
    return values;
  }

  TypeInfo type() {
    return type;
  }

  @Override
  public ValueKind kind() {
    return kind;
  }

  /** H2 does not always give a value its expression's exact type, so each is converted first. */
  @Override
  public Number number(Object cell) {
    Value value = (Value) cell;
    return switch (kind) {
      case INTEGER -> whole(value);
      case DECIMAL -> decimal(value);
      case FLOAT -> value.getDouble();
      case DAY_INTERVAL ->
          new BigDecimal(IntervalUtils.intervalToAbsolute((ValueInterval) value), 9);
      case MONTH_INTERVAL ->
          new BigDecimal(IntervalUtils.intervalToAbsolute((ValueInterval) value));
      case UNTYPED ->
          throw WRONG_TYPE.error(
              "H2 gives the value %s in a column without a type. CAST the column.", text(cell));
      default -> time(value.convertTo(code, session));
    };
  }

  private static Number whole(Value value) {
    return value.getValueType() <= Value.BIGINT ? (Number) value.getLong() : decimal(value);
  }

  private static Number decimal(Value value) {
    boolean finite = !(value instanceof ValueDecfloat decfloat) || decfloat.isFinite();
    return finite ? value.getBigDecimal() : (Number) value.getDouble();
  }

  private static Number time(Value value) {
    if (value instanceof ValueDate date) {
      return day(date.getDateValue());
    } else if (value instanceof ValueTimestamp time) {
      return JavaCell.seconds(day(time.getDateValue()) * DAY, time.getTimeNanos());
    } else if (value instanceof ValueTimestampTimeZone time) {
      return JavaCell.seconds(
          day(time.getDateValue()) * DAY - time.getTimeZoneOffsetSeconds(), time.getTimeNanos());
    } else if (value instanceof ValueTimeTimeZone time) {
      return JavaCell.seconds(-time.getTimeZoneOffsetSeconds(), time.getNanos());
    }
    return JavaCell.seconds(0, ((ValueTime) value).getNanos());
  }

  private static long day(long dateValue) {
    return DateTimeUtils.absoluteDayFromDateValue(dateValue);
  }

  @Override
  public int compare(Object first, Object second) {
    if (first instanceof ValueInteger a && second instanceof ValueInteger b) {
      return Integer.compare(a.getInt(), b.getInt());
    }
    return session.compare((Value) first, (Value) second);
  }

  /** {@code Value.equals} is not SQL's equality, except for the types listed here. */
  @Override
  public boolean hashes() {
    return switch (code) {
      case Value.CHAR, Value.VARCHAR ->
          CompareMode.OFF.equals(session.getDatabase().getCompareMode().getName());
      case Value.NUMERIC, Value.DECFLOAT, Value.BOOLEAN, Value.UUID, Value.VARBINARY -> true;
      default -> packs();
    };
  }

  /** A value may lack its column's type, as in a recursive CTE, and is then converted to it. */
  @Override
  public Object hashKey(Object cell) {
    Value value = (Value) cell;
    return switch (code) {
      case Value.VARCHAR -> value.getString();
      case Value.CHAR -> value.convertToChar().getString();
      case Value.NUMERIC -> value.getBigDecimal().stripTrailingZeros();
      default -> value.convertTo(code, session);
    };
  }

  @Override
  public boolean packs() {
    return kind == ValueKind.INTEGER
        || code == Value.DOUBLE
        || code == Value.DATE
        || code == Value.TIME
        || code == Value.TIMESTAMP;
  }

  @Override
  public long pack(Object cell) {
    if (cell instanceof ValueInteger value) {
      return code == Value.INTEGER ? value.getInt() : NOT_PACKED;
    } else if (cell instanceof ValueBigint value) {
      return code == Value.BIGINT ? value.getLong() : NOT_PACKED;
    }
    Value value = (Value) cell;
    if (value.getValueType() != code) {
      return NOT_PACKED;
    }
    return switch (code) {
      case Value.TINYINT, Value.SMALLINT -> value.getLong();
      case Value.DOUBLE -> Double.doubleToLongBits(value.getDouble());
      case Value.DATE -> day(((ValueDate) value).getDateValue());
      case Value.TIME -> ((ValueTime) value).getNanos();
      case Value.TIMESTAMP -> {
        ValueTimestamp time = (ValueTimestamp) value;
        yield JavaCell.nanos(day(time.getDateValue()) * DAY, time.getTimeNanos());
      }
      default -> NOT_PACKED;
    };
  }

  @Override
  public Object unpack(long packed) {
    return switch (code) {
      case Value.TINYINT -> ValueTinyint.get((byte) packed);
      case Value.SMALLINT -> ValueSmallint.get((short) packed);
      case Value.INTEGER -> FreshValues.integer((int) packed);
      case Value.BIGINT -> FreshValues.bigint(packed);
      case Value.DOUBLE -> FreshValues.real(Double.longBitsToDouble(packed));
      case Value.DATE -> ValueDate.fromDateValue(DateTimeUtils.dateValueFromAbsoluteDay(packed));
      case Value.TIME -> ValueTime.fromNanos(packed);
      case Value.TIMESTAMP ->
          FreshValues.timestamp(
              DateTimeUtils.dateValueFromAbsoluteDay(Math.floorDiv(packed, DAY * NANOS)),
              Math.floorMod(packed, DAY * NANOS));
      default -> CellType.super.unpack(packed);
    };
  }

  /** The form in which H2 spills its own results. A LOB goes by reference. */
  @Override
  public byte[] toBytes(Object cell) {
    if (buffer == null) {
      buffer = new WriteBuffer(256);
    }
    RowFactory factory = rows();
    buffer.clear();
    factory.getRowDataType().write(buffer, factory.createRow(new Value[] {(Value) cell}, 1));
    ByteBuffer written = buffer.getBuffer().flip();
    byte[] bytes = new byte[written.remaining()];
    written.get(bytes);
    return bytes;
  }

  @Override
  public Object fromBytes(byte[] bytes) {
    return rows().getRowDataType().read(ByteBuffer.wrap(bytes)).getValue(0);
  }

  private RowFactory rows() {
    if (rows == null) {
      Database database = session.getDatabase();
      rows =
          RowFactory.getDefaultRowFactory()
              .createRowFactory(
                  database, database.getCompareMode(), database, new Typed[] {type}, null, false);
    }
    return rows;
  }

  @Override
  public long size(Object cell) {
    return ((Value) cell).getMemory();
  }

  @Override
  public String text(Object cell) {
    return ((Value) cell).getSQL(HasSQL.TRACE_SQL_FLAGS | HasSQL.NO_CASTS);
  }
}
