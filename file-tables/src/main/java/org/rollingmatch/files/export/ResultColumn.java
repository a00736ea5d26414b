package org.rollingmatch.files.export;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Set;
import org.h2.engine.CastDataProvider;
import org.h2.message.DbException;
import org.h2.util.DateTimeUtils;
import org.h2.value.Value;
import org.h2.value.ValueBigint;
import org.h2.value.ValueBoolean;
import org.h2.value.ValueDate;
import org.h2.value.ValueDecfloat;
import org.h2.value.ValueDouble;
import org.h2.value.ValueNull;
import org.h2.value.ValueTime;
import org.h2.value.ValueTimeTimeZone;
import org.h2.value.ValueTimestamp;
import org.h2.value.ValueTimestampTimeZone;
import org.h2.value.ValueVarbinary;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.SegmentBuilder;
import org.rollingmatch.files.folder.FileText;
import org.rollingmatch.h2.internal.FreshValues;

/**
 * A column of a JDBC result, and how its values become the cells of a segment.
 *
 * @param position its place in the result, from 1
 * @param refusal why no format takes its values; empty if they do
 */
record ResultColumn(
    int position,
    String name,
    ColumnKind kind,
    boolean zonedTime,
    int precision,
    int scale,
    String refusal) {
  /**
   * A segment holds a day in 32 bits, and the next year stands for infinity when Parquet is read.
   */
  private static final int MOST_YEARS = 999_998;

  private static final long FIRST_DAY = LocalDate.of(-MOST_YEARS, 1, 1).toEpochDay();
  private static final long LAST_DAY = LocalDate.of(MOST_YEARS, 12, 31).toEpochDay();

  static ResultColumn of(ResultSetMetaData columns, int position) throws SQLException {
    String type =
        requireNonNullElse(columns.getColumnTypeName(position), "").toUpperCase(Locale.ROOT);
    int code = columns.getColumnType(position);
    String refusal = "";
    if (type.startsWith("INTERVAL")) {
      refusal =
          "no file holds an interval. Make it a number, as DATEDIFF(DAY, a, b) or EXTRACT does, or"
              + " CAST it to VARCHAR";
    } else if (code == Types.ARRAY || code == Types.STRUCT || type.startsWith("ROW(")) {
      refusal = "no file holds an array or a row. Select its parts, or turn it into text";
    }
    boolean zonedTime = code == Types.TIME_WITH_TIMEZONE || type.equals("TIMETZ");
    int precision = type.equals("DECFLOAT") ? 0 : columns.getPrecision(position);
    return new ResultColumn(
        position,
        columns.getColumnLabel(position),
        kind(code, type),
        zonedTime,
        precision,
        columns.getScale(position),
        refusal);
  }

  /** The names are those of types whose JDBC code is misleading, on H2 or PostgreSQL. */
  private static ColumnKind kind(int code, String type) {
    if (Set.of("UUID", "MONEY", "BIT").contains(type)) {
      return ColumnKind.TEXT;
    }
    return switch (code) {
      case Types.NULL -> ColumnKind.EMPTY;
      case Types.BOOLEAN, Types.BIT -> ColumnKind.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT, Types.INTEGER -> ColumnKind.INTEGER;
      case Types.BIGINT -> ColumnKind.BIGINT;
      case Types.NUMERIC, Types.DECIMAL -> ColumnKind.NUMERIC;
      case Types.REAL -> ColumnKind.REAL;
      case Types.FLOAT, Types.DOUBLE -> ColumnKind.DOUBLE;
      case Types.DATE -> ColumnKind.DATE;
      case Types.TIME, Types.TIME_WITH_TIMEZONE -> ColumnKind.TIME;
      case Types.TIMESTAMP ->
          type.equals("TIMESTAMPTZ") ? ColumnKind.ZONED_TIMESTAMP : ColumnKind.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> ColumnKind.ZONED_TIMESTAMP;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> ColumnKind.BINARY;
      default -> ColumnKind.TEXT;
    };
  }

  /**
   * The current value of another database than H2. Times go by their text, which no time zone of
   * the JVM has touched.
   */
  Value read(ResultSet rows, long row) throws SQLException {
    String text = rows.getString(position);
    if (text == null) {
      return ValueNull.INSTANCE;
    }
    try {
      return switch (kind) {
        case BOOLEAN -> ValueBoolean.get(rows.getBoolean(position));
        case INTEGER, BIGINT -> ValueBigint.get(rows.getLong(position));
        case NUMERIC, DECFLOAT ->
            text.matches("NaN|-?Infinity")
                ? ValueDouble.get(Double.parseDouble(text))
                : FreshValues.numeric(new BigDecimal(text));
        case REAL -> ValueDouble.get(rows.getFloat(position));
        case DOUBLE -> ValueDouble.get(rows.getDouble(position));
        case DATE -> ValueDate.parse(text);
        case TIME -> zonedTime ? ValueTimeTimeZone.parse(text, null) : ValueTime.parse(text, null);
        case TIMESTAMP -> ValueTimestamp.parse(text, null);
        case ZONED_TIMESTAMP -> ValueTimestampTimeZone.parse(text, null);
        case BINARY -> ValueVarbinary.getNoCopy(rows.getBytes(position));
        case EMPTY, TEXT -> FreshValues.varchar(text);
      };
    } catch (DbException e) {
      throw outOfRange(text, row).causedBy(e);
    }
  }

  private MatchException outOfRange(String text, long row) {
    return ExportColumn.unfit(
        name,
        row,
        "no file holds "
            + FileText.quote(text)
            + " as a date or time. Make it NULL with CASE, or CAST it to VARCHAR");
  }

  /** Adds a value that is not NULL. H2 does not always give one its column's exact type. */
  void add(Value value, long row, SegmentBuilder out, @Nullable CastDataProvider session) {
    switch (kind) {
      case BOOLEAN -> out.addLong(value.getBoolean() ? 1 : 0);
      case INTEGER, BIGINT -> out.addLong(value.getLong());
      case REAL, DOUBLE -> out.addDouble(value.getDouble());
      case NUMERIC, DECFLOAT -> addDecimal(value, out);
      case DATE -> addDateTime(value.convertToDate(session).getDateValue(), 0, 0, value, row, out);
      case TIME -> out.addLong(timeOfDay(value, session));
      case TIMESTAMP -> {
        ValueTimestamp time = (ValueTimestamp) value.convertTo(Value.TIMESTAMP, session);
        addDateTime(time.getDateValue(), time.getTimeNanos(), 0, value, row, out);
      }
      case ZONED_TIMESTAMP -> {
        ValueTimestampTimeZone time =
            (ValueTimestampTimeZone) value.convertTo(Value.TIMESTAMP_TZ, session);
        addDateTime(
            time.getDateValue(),
            time.getTimeNanos(),
            time.getTimeZoneOffsetSeconds(),
            value,
            row,
            out);
      }
      case BINARY -> {
        byte[] bytes = value.getBytesNoCopy();
        out.addText(bytes, 0, bytes.length);
      }
      case EMPTY ->
          throw ExportColumn.unfit(name, row, "it has a value, but no type. CAST it to one");
      case TEXT -> {
        if (!refusal.isEmpty()) {
          throw ExportColumn.unfit(name, row, refusal);
        }
        String text = value.getString();
        ExportColumn.checkText(text, name, row);
        out.addText(text);
      }
    }
  }

  /** Adds a value, or NULL, as {@link CellType#pack} gives it. */
  void addPacked(long packed, long row, SegmentBuilder out) {
    if (packed == CellType.NOT_PACKED) {
      out.addNull();
    } else if (kind == ColumnKind.DOUBLE) {
      out.addDouble(Double.longBitsToDouble(packed));
    } else if (kind == ColumnKind.TIMESTAMP) {
      out.addEpochNanos(packed);
    } else if (kind != ColumnKind.DATE) {
      out.addLong(packed);
    } else if (packed >= FIRST_DAY && packed <= LAST_DAY) {
      out.addEpochDay(packed, 0);
    } else {
      throw outOfRange(
          ValueDate.fromDateValue(DateTimeUtils.dateValueFromAbsoluteDay(packed)).getString(), row);
    }
  }

  private static void addDecimal(Value value, SegmentBuilder out) {
    boolean finite =
        value instanceof ValueDecfloat decfloat
            ? decfloat.isFinite()
            : !(value instanceof ValueDouble) || Double.isFinite(value.getDouble());
    if (finite) {
      out.addDecimal(value.getBigDecimal());
    } else {
      out.addDouble(value.getDouble());
    }
  }

  /** In UTC, if it has a zone. */
  private long timeOfDay(Value value, @Nullable CastDataProvider session) {
    if (!zonedTime) {
      return ((ValueTime) value.convertTo(Value.TIME, session)).getNanos();
    }
    ValueTimeTimeZone time = (ValueTimeTimeZone) value.convertTo(Value.TIME_TZ, session);
    return Math.floorMod(
        time.getNanos() - time.getTimeZoneOffsetSeconds() * DateTimeUtils.NANOS_PER_SECOND,
        DateTimeUtils.NANOS_PER_DAY);
  }

  private void addDateTime(
      long dateValue, long nanos, int offset, Value value, long row, SegmentBuilder out) {
    if (Math.abs(DateTimeUtils.yearFromDateValue(dateValue)) > MOST_YEARS) {
      throw outOfRange(value.getString(), row);
    }
    out.addDateTime(dateValue, nanos, offset);
  }
}
