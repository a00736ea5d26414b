package org.rollingmatch.cli.text;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A result's rows as text, read once and in order. Values come from {@code getString}, so that no
 * timestamp passes through the JVM's time zone and no number is rounded.
 */
public final class TextRows {
  private interface RowReader {
    @Nullable String @Nullable [] next() throws SQLException;
  }

  private final String[] names;
  private final int[] types;
  private final RowReader source;
  private long count;

  public TextRows(ResultSet rows, Runnable checkCanceled) throws SQLException {
    ResultSetMetaData columns = rows.getMetaData();
    names = new String[columns.getColumnCount()];
    types = new int[names.length];
    for (int i = 0; i < names.length; i++) {
      names[i] = columns.getColumnLabel(i + 1);
      types[i] = columns.getColumnType(i + 1);
      // PostgreSQL's driver calls money a DOUBLE, though its text is such as $1,234.50.
      if (types[i] == Types.DOUBLE && "money".equals(columns.getColumnTypeName(i + 1))) {
        types[i] = Types.VARCHAR;
      }
    }
    source =
        () -> {
          checkCanceled.run();
          return rows.next() ? read(rows) : null;
        };
  }

  public TextRows(String[] names, List<@Nullable String[]> rows) {
    this.names = names;
    types = new int[names.length];
    Iterator<@Nullable String[]> rest = rows.iterator();
    source = () -> rest.hasNext() ? rest.next() : null;
  }

  String[] names() {
    return names.clone();
  }

  boolean isNumber(int column) {
    return switch (types[column]) {
      case Types.TINYINT,
          Types.SMALLINT,
          Types.INTEGER,
          Types.BIGINT,
          Types.NUMERIC,
          Types.DECIMAL,
          Types.REAL,
          Types.FLOAT,
          Types.DOUBLE ->
          true;
      default -> false;
    };
  }

  /** The next row, or null after the last. */
  public @Nullable String @Nullable [] next() throws SQLException {
    @Nullable String[] row = source.next();
    count += row == null ? 0 : 1;
    return row;
  }

  /** How many rows have been read. */
  public long count() {
    return count;
  }

  private @Nullable String[] read(ResultSet rows) throws SQLException {
    @Nullable String[] row = new String[names.length];
    for (int i = 0; i < row.length; i++) {
      row[i] =
          switch (types[i]) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                binary(rows, i + 1);
            default -> isNumber(i) ? plain(rows.getString(i + 1), i) : rows.getString(i + 1);
          };
    }
    return row;
  }

  /** A number of an everyday size has no exponent, and a whole float has no point. */
  private @Nullable String plain(@Nullable String number, int column) {
    if (number == null) {
      return null;
    }
    boolean floating =
        types[column] == Types.DOUBLE
            || types[column] == Types.FLOAT
            || types[column] == Types.REAL;
    if (number.indexOf('E') < 0 && number.indexOf('e') < 0) {
      return floating && number.endsWith(".0") ? number.substring(0, number.length() - 2) : number;
    }
    BigDecimal value =
        floating ? new BigDecimal(number).stripTrailingZeros() : new BigDecimal(number);
    int exponent = value.precision() - value.scale() - 1;
    return value.signum() == 0 || (exponent >= -6 && exponent < 21)
        ? value.toPlainString()
        : floating ? number.replace(".0E", "E") : number;
  }

  /** Bytes in hexadecimal. H2 also reports a UUID as binary, and that keeps its usual spelling. */
  private static @Nullable String binary(ResultSet rows, int column) throws SQLException {
    Object value = rows.getObject(column);
    if (value == null || value instanceof UUID) {
      return rows.getString(column);
    }
    return HexFormat.of().formatHex(rows.getBytes(column));
  }
}
