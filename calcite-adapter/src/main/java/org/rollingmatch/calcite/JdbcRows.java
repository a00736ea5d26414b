package org.rollingmatch.calcite;

import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.calcite.DataContext;
import org.apache.calcite.avatica.util.ByteString;
import org.apache.calcite.avatica.util.DateTimeUtils;
import org.apache.calcite.linq4j.Enumerable;
import org.apache.calcite.linq4j.function.Function0;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeField;
import org.apache.calcite.runtime.ResultSetEnumerable;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.util.SqlString;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The run-time half of {@link ExactJdbcRead}. It is public only for generated code. */
public final class JdbcRows {
  private static final int NANOS_PER_MILLI = 1_000_000;

  private interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  private final String sql;
  private final Integer[] parameters;
  private final List<RelDataTypeField> fields;
  private final ImmutableBitSet deciding;

  JdbcRows(SqlString sql, RelDataType rowType, ImmutableBitSet deciding) {
    List<Integer> used = sql.getDynamicParameters();
    this.sql = sql.getSql();
    this.parameters = used == null ? new Integer[0] : used.toArray(Integer[]::new);
    this.fields = rowType.getFieldList();
    this.deciding = deciding;
  }

  /** The rows as arrays, or as bare values if there is one column. */
  public Enumerable<?> read(DataSource source, DataContext context) {
    ResultSetEnumerable<@Nullable Object> rows =
        ResultSetEnumerable.of(
            source, sql, this::reader, ResultSetEnumerable.createEnricher(parameters, context));
    rows.setTimeout(context);
    return rows;
  }

  private Function0<@Nullable Object> reader(ResultSet row) {
    Getter[] getters = new Getter[fields.size()];
    try {
      for (RelDataTypeField field : fields) {
        getters[field.getIndex()] = getter(field, row.getMetaData());
      }
    } catch (SQLException e) {
      throw Util.toUnchecked(e);
    }
    return () -> {
      @Nullable Object[] cells = new Object[getters.length];
      try {
        for (int i = 0; i < cells.length; i++) {
          Object cell = getters[i].get(row, i + 1);
          cells[i] = row.wasNull() ? null : cell;
        }
      } catch (SQLException e) {
        throw Util.toUnchecked(e);
      }
      return cells.length == 1 ? cells[0] : cells;
    };
  }

  private Getter getter(RelDataTypeField field, ResultSetMetaData metaData) throws SQLException {
    // PostgreSQL's driver reports its zoned types as plain TIME and TIMESTAMP.
    if (Set.of("timestamptz", "timetz")
        .contains(metaData.getColumnTypeName(field.getIndex() + 1))) {
      if (deciding.get(field.getIndex())) {
        throw JdbcSources.refusal("Calcite drops the time zone of %s.".formatted(field.getName()));
      }
      return field.getType().getSqlTypeName() == SqlTypeName.TIME
          ? (row, i) -> SqlFunctions.toIntOptional(row.getTime(i))
          : (row, i) -> SqlFunctions.toLongOptional(row.getTimestamp(i));
    }
    return switch (field.getType().getSqlTypeName()) {
      case BOOLEAN -> ResultSet::getBoolean;
      case TINYINT -> ResultSet::getByte;
      case SMALLINT -> ResultSet::getShort;
      case INTEGER -> ResultSet::getInt;
      case BIGINT -> ResultSet::getLong;
      case REAL -> ResultSet::getFloat;
      case FLOAT, DOUBLE -> ResultSet::getDouble;
      case DECIMAL -> ResultSet::getBigDecimal;
      case CHAR, VARCHAR -> ResultSet::getString;
      case BINARY, VARBINARY -> as(byte[].class, ByteString::new);
      case ARRAY -> (row, i) -> SqlFunctions.arrayToList(row.getArray(i));
      case DATE -> as(LocalDate.class, date -> day(field, date));
      case TIME -> as(LocalTime.class, time -> millis(field, time, time));
      case TIMESTAMP -> as(LocalDateTime.class, time -> epochMillis(field, time));
      case TIMESTAMP_TZ, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          as(
              OffsetDateTime.class,
              time ->
                  epochMillis(field, LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)));
      default -> ResultSet::getObject;
    };
  }

  private static <T> Getter as(Class<T> type, Function<T, Object> convert) {
    return (row, column) -> {
      Object value = type == byte[].class ? row.getBytes(column) : row.getObject(column, type);
      return value == null ? null : convert.apply(type.cast(value));
    };
  }

  private long epochMillis(RelDataTypeField field, LocalDateTime time) {
    return day(field, time.toLocalDate()) * DateTimeUtils.MILLIS_PER_DAY
        + millis(field, time.toLocalTime(), time);
  }

  private static int day(RelDataTypeField field, LocalDate date) {
    long day = date.toEpochDay();
    if (day != (int) day) {
      throw JdbcSources.refusal(
          "%s holds %s, which is beyond Calcite's calendar.".formatted(field.getName(), date));
    }
    return (int) day;
  }

  private int millis(RelDataTypeField field, LocalTime time, Object value) {
    if (time.toNanoOfDay() % NANOS_PER_MILLI != 0 && deciding.get(field.getIndex())) {
      throw JdbcSources.refusal(
          "%s holds %s, and Calcite keeps only milliseconds.".formatted(field.getName(), value));
    }
    return (int) (time.toNanoOfDay() / NANOS_PER_MILLI);
  }
}
