package org.rollingmatch.jdbc.server.postgresql;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.jdbc.server.ColumnFetch;
import org.rollingmatch.jdbc.server.ColumnType;
import org.rollingmatch.jdbc.server.Expression;
import org.rollingmatch.jdbc.server.ServerDialect;

/**
 * A PostgreSQL type.
 *
 * <p>Roll values come in their binary form, which no setting, zone or calendar changes. Carried
 * values go as the type's own output and input.
 *
 * @param name as {@code format_type} gives it, without a length
 * @param sized with its length or precision
 * @param collation null if it cannot be told
 * @param bytewise whether, as text, only identical strings are equal
 */
record PostgreSqlType(String name, String sized, @Nullable String collation, boolean bytewise)
    implements ColumnType {
  private static final String DEFAULT = "\"default\"";
  private static final Pattern SIZE = Pattern.compile("\\((\\d+), (-?\\d+)\\)");

  /** The highest precision that a numeric can declare. */
  private static final int MOST_DIGITS = 1_000;

  private static final Set<String> INTEGERS = Set.of("smallint", "integer", "bigint");
  private static final Set<String> VARYING = Set.of("text", "character varying");
  private static final Set<String> EQUAL_AS_TEXT = Set.of("bpchar", "uuid", "boolean");
  private static final Set<ValueKind> UNORDERED =
      Set.of(ValueKind.TEXT, ValueKind.OTHER, ValueKind.DAY_INTERVAL, ValueKind.ZONED_TIME);

  /** PostgreSQL's row id, the ctid, held as a number that sorts as the ctid does. */
  static final PostgreSqlType ROW_ID = new PostgreSqlType("row id", "tid", null, false);

  static PostgreSqlType plain(String name) {
    return new PostgreSqlType(name, name, DEFAULT, true);
  }

  /** The precision and scale are those that JDBC reports; a precision of 0 means none. */
  static PostgreSqlType of(
      String name, int precision, int scale, @Nullable String collation, boolean bytewise) {
    boolean limited = precision > 0;
    // A negative scale arrives as eleven unsigned bits. The shifts restore its sign.
    int signedScale = scale << 21 >> 21;
    String sized =
        switch (name) {
          case "numeric" -> limited ? "numeric(" + precision + ", " + signedScale + ")" : name;
          case "character varying", "bpchar", "bit varying", "\"bit\"" ->
              limited ? name + "(" + precision + ")" : name;
          default ->
              scale < 6
                  ? name.replaceAll("^(time|timestamp) with", "$1(" + scale + ") with")
                  : name;
        };
    return new PostgreSqlType(name, sized, collation, bytewise);
  }

  static String rowIdText(long id) {
    return "(" + (id >>> 16) + "," + (id & 0xffff) + ")";
  }

  /** Two keys as cells, if their types are among those that Java certainly compares alike. */
  static Optional<ServerDialect.Keys> keyCells(
      Expression left, Expression master, ServerDialect.Need need) {
    PostgreSqlType a = (PostgreSqlType) left.type();
    PostgreSqlType b = (PostgreSqlType) master.type();
    boolean same = a.name.equals(b.name);
    boolean text =
        (VARYING.contains(a.name) && VARYING.contains(b.name))
            || (same && EQUAL_AS_TEXT.contains(a.name));
    if (need == ServerDialect.Need.EQUALITY && text && a.bytewise && b.bytewise) {
      return Optional.of(
          new ServerDialect.KeyCells(a.measured(left.sql()), b.measured(master.sql())));
    }
    return a.ordered(left.sql())
        .filter(reading -> same || (a.isInteger() && b.isInteger()))
        .map(reading -> new ServerDialect.KeyCells(reading, b.measured(master.sql())));
  }

  @Override
  public ColumnFetch measured(String sql) {
    String text = "CAST(" + sql + " AS text)";
    return switch (name) {
      case "smallint", "integer", "bigint" -> ColumnFetch.ofLong(sql);
      case "numeric" -> new ColumnFetch(text, PostgreSqlCell.DECIMAL, PostgreSqlCell::decimal);
      case "real", "double precision" ->
          binary("float8send", sql, JavaCell.DOUBLE, ByteBuffer::getDouble);
      case "date" -> binary("date_send", sql, PostgreSqlCell.DATE, PostgreSqlCell::date);
      case "time without time zone" ->
          binary("time_send", sql, PostgreSqlCell.TIME, PostgreSqlCell::time);
      case "time with time zone" ->
          binary("timetz_send", sql, PostgreSqlCell.ZONED_TIME, PostgreSqlCell::time);
      case "timestamp without time zone" ->
          binary("timestamp_send", sql, PostgreSqlCell.TIMESTAMP, PostgreSqlCell::timestamp);
      case "timestamp with time zone" ->
          binary(
              "timestamptz_send", sql, PostgreSqlCell.ZONED_TIMESTAMP, PostgreSqlCell::timestamp);
      case "interval" -> binary("interval_send", sql, JavaCell.DURATION, PostgreSqlCell::interval);
      case "text", "character varying", "bpchar" -> ColumnFetch.ofText(text);
      default -> new ColumnFetch(text, PostgreSqlCell.OTHER, ResultSet::getString);
    };
  }

  private static ColumnFetch binary(
      String send, String sql, CellType type, Function<ByteBuffer, Object> decoder) {
    return new ColumnFetch(
        send + "(" + sql + ")",
        type,
        (row, column) -> {
          byte[] bytes = row.getBytes(column);
          return bytes == null ? null : decoder.apply(ByteBuffer.wrap(bytes));
        });
  }

  /**
   * The server sorts zoned times and intervals itself: unlike Java, it tells apart two zoned times
   * of one instant, and takes a month for 30 days.
   */
  @Override
  public Optional<ColumnFetch> ordered(String sql) {
    return Optional.of(measured(sql)).filter(reading -> !UNORDERED.contains(reading.type().kind()));
  }

  /** A cast to text would drop CHAR's padding, and IS NULL looks inside rows. */
  @Override
  public ColumnFetch carried(String sql) {
    if (equals(ROW_ID)) {
      return binary(
          "tidsend",
          sql,
          JavaCell.LONG,
          id -> Integer.toUnsignedLong(id.getInt()) << 16 | id.getChar());
    }
    return isInteger() || VARYING.contains(name)
        ? measured(sql)
        : ColumnFetch.ofText(
            "CASE WHEN num_nulls(" + sql + ") = 0 THEN format('%s', " + sql + ") END");
  }

  @Override
  public Object carry(Object value) {
    if (isInteger()) {
      return ((Number) value).longValue();
    }
    Object exact = value instanceof Double real && real == 0 ? (Object) 0L : value;
    return exact instanceof BigDecimal decimal
        ? decimal.stripTrailingZeros().toPlainString()
        : exact.toString();
  }

  @Override
  public String restore(String sql) {
    boolean collated = collation != null && !collation.equals(DEFAULT);
    return "CAST(" + sql + " AS " + sized + ")" + (collated ? " COLLATE " + collation : "");
  }

  @Override
  public boolean isInteger() {
    return INTEGERS.contains(name);
  }

  @Override
  public boolean isAnonymousRow() {
    return name.equals("record");
  }

  /** The type of a sum of its values. */
  PostgreSqlType ofSum() {
    Matcher size =
        SIZE.matcher(
            switch (name) {
              case "smallint" -> "(5, 0)";
              case "integer" -> "(10, 0)";
              case "bigint" -> "(19, 0)";
              default -> sized;
            });
    int digits = size.find() ? Integer.parseInt(size.group(1)) + ComputedColumn.SUM_DIGITS : 0;
    if (digits == 0 || digits > MOST_DIGITS) {
      return plain(
          name.equals("real") || name.equals("double precision") ? "double precision" : "numeric");
    }
    return new PostgreSqlType(
        "numeric", "numeric(" + digits + ", " + size.group(2) + ")", DEFAULT, true);
  }

  /** Whether {@code =} and {@code <} between the two types agree with those within each. */
  boolean sortsLike(PostgreSqlType other) {
    boolean alike =
        name.equals(other.name)
            || (isInteger() && other.isInteger())
            || (VARYING.contains(name) && VARYING.contains(other.name));
    return alike && collation != null && collation.equals(other.collation);
  }

  /** Whether the difference of two values always fits a bigint. */
  boolean isNarrow() {
    return isInteger() && !name.equals("bigint");
  }

  @Override
  public boolean comparesLike(ColumnType other) {
    return equals(other) && (isInteger() || VARYING.contains(name) || name.equals("uuid"));
  }
}
