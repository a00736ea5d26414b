package org.rollingmatch.calcite.source;

import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
import org.apache.calcite.rel.type.RelDataTypeFieldImpl;
import org.apache.calcite.runtime.ResultSetEnumerable;
import org.apache.calcite.runtime.SqlFunctions;
import org.apache.calcite.sql.type.SqlTypeFamily;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;
import org.apache.calcite.sql.util.SqlString;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The run-time half of {@link ExactJdbcRead}. It is public only for generated code. */
public final class JdbcRows {
  public static final int NANOS_PER_MILLI = 1_000_000;

  private interface Getter {
    @Nullable Object get(ResultSet row, int column) throws SQLException;
  }

  private final String sql;
  private final Integer[] parameters;
  private final Map<Integer, SqlTypeName> parameterTypes;
  private final List<RelDataTypeField> fields;

  /**
   * The columns that may affect the result. A time finer than a millisecond is refused in these.
   */
  private final ImmutableBitSet used;

  /**
   * The columns from which a term of a match is computed. A time with a zone is refused in these.
   */
  private final ImmutableBitSet deciding;

  JdbcRows(
      SqlString sql,
      Map<Integer, SqlTypeName> parameterTypes,
      RelDataType rowType,
      ImmutableBitSet used,
      ImmutableBitSet deciding) {
    List<Integer> indexes = sql.getDynamicParameters();
    this.sql = sql.getSql();
    this.parameters = indexes == null ? new Integer[0] : indexes.toArray(Integer[]::new);
    this.parameterTypes = Map.copyOf(parameterTypes);
    this.fields = rowType.getFieldList();
    this.used = used;
    this.deciding = deciding;
  }

  /** The rows as arrays, or as bare values if there is one column. */
  public Enumerable<?> read(DataSource source, DataContext context) {
    ResultSetEnumerable<@Nullable Object> rows =
        ResultSetEnumerable.of(source, sql, this::reader, statement -> bind(statement, context));
    rows.setTimeout(context);
    return rows;
  }

  /** Calcite holds dates and times as numbers, and would give the source those. */
  private void bind(PreparedStatement statement, DataContext context) throws SQLException {
    ResultSetEnumerable.createEnricher(parameters, context).enrich(statement);
    for (int i = 0; i < parameters.length; i++) {
      SqlTypeName type = parameterTypes.getOrDefault(parameters[i], SqlTypeName.ANY);
      if (context.get("?" + parameters[i]) instanceof Number number) {
        long held = number.longValue();
        switch (type) {
          case DATE -> statement.setObject(i + 1, LocalDate.ofEpochDay(held));
          case TIME -> statement.setObject(i + 1, LocalTime.ofNanoOfDay(held * NANOS_PER_MILLI));
          case TIMESTAMP ->
              statement.setObject(
                  i + 1, LocalDateTime.ofInstant(Instant.ofEpochMilli(held), ZoneOffset.UTC));
          default -> {}
        }
      }
    }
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
          ? as(OffsetTime.class, time -> millisInOurZone(field, time))
          : as(OffsetDateTime.class, time -> epochMillis(field, inOurZone(time)));
    }
    return getter(field);
  }

  private Getter getter(RelDataTypeField field) {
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
      case ARRAY -> (row, i) -> elements(field, row.getArray(i));
      case DATE -> as(LocalDate.class, date -> day(field, date));
      case TIME -> as(LocalTime.class, time -> millis(field, time, time));
      case TIMESTAMP -> as(LocalDateTime.class, time -> epochMillis(field, time));
      case TIMESTAMP_TZ, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
          as(
              OffsetDateTime.class,
              time ->
                  epochMillis(field, LocalDateTime.ofInstant(time.toInstant(), ZoneOffset.UTC)));
      default ->
          field.getType().getFamily() == SqlTypeFamily.INTERVAL_DAY_TIME
              ? as(Duration.class, length -> millis(field, length))
              : ResultSet::getObject;
    };
  }

  private @Nullable List<?> elements(RelDataTypeField field, @Nullable Array array)
      throws SQLException {
    RelDataType type = field.getType().getComponentType();
    if (array == null || type == null || !SqlTypeUtil.isDatetime(type)) {
      return array == null ? null : SqlFunctions.arrayToList(array);
    }
    Getter getter = getter(new RelDataTypeFieldImpl(field.getName(), field.getIndex(), type));
    List<@Nullable Object> elements = new ArrayList<>();
    try (ResultSet numbered = array.getResultSet()) {
      while (numbered.next()) {
        elements.add(getter.get(numbered, 2));
      }
    }
    return elements;
  }

  private static <T> Getter as(Class<T> type, Function<T, Object> convert) {
    return (row, column) -> {
      Object value = type == byte[].class ? row.getBytes(column) : row.getObject(column, type);
      return value == null ? null : convert.apply(type.cast(value));
    };
  }

  private static LocalDateTime inOurZone(OffsetDateTime time) {
    return LocalDateTime.ofInstant(time.toInstant(), ZoneId.systemDefault());
  }

  private int millisInOurZone(RelDataTypeField field, OffsetTime time) {
    return millis(field, inOurZone(time.atDate(LocalDate.EPOCH)).toLocalTime(), time);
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

  private long millis(RelDataTypeField field, Duration length) {
    checkWholeMillis(field, length.toNanosPart(), length);
    return length.toMillis();
  }

  private int millis(RelDataTypeField field, LocalTime time, Object value) {
    checkWholeMillis(field, time.toNanoOfDay(), value);
    return (int) (time.toNanoOfDay() / NANOS_PER_MILLI);
  }

  private void checkWholeMillis(RelDataTypeField field, long nanos, Object value) {
    if (nanos % NANOS_PER_MILLI != 0 && used.get(field.getIndex())) {
      throw JdbcSources.refusal(
          "%s holds %s, and Calcite keeps only milliseconds.".formatted(field.getName(), value));
    }
  }
}
