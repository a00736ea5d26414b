package org.rollingmatch.jdbc.server.h2;

import java.util.LinkedHashMap;
import java.util.Optional;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcResultSet;
import org.h2.util.HasSQL;
import org.h2.value.ExtTypeInfoRow;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.h2.value.ValueVarchar;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.h2.type.H2Cell;
import org.rollingmatch.h2.type.H2Computed;
import org.rollingmatch.jdbc.server.ColumnFetch;
import org.rollingmatch.jdbc.server.ColumnType;
import org.rollingmatch.jdbc.server.SqlRunner;

/** A type of an H2 server. Its cells are H2's own values. */
final class H2Type implements ColumnType {
  private final SessionLocal session;
  private final TypeInfo info;
  private final boolean collated;

  /** The type in which values travel. A LOB is only a reference, and an ENUM only a number. */
  private final TypeInfo sent;

  private final H2Cell cell;

  /**
   * Describes a type.
   *
   * @param session one in this JVM
   * @param collated whether the server has a collation, which that session lacks
   */
  H2Type(SessionLocal session, TypeInfo info, boolean collated) {
    this.session = session;
    this.info = info;
    this.collated = collated;
    this.sent = sent(info);
    this.cell = new H2Cell(session, sent);
  }

  private static TypeInfo sent(TypeInfo type) {
    return switch (type.getValueType()) {
      case Value.CLOB, Value.ENUM -> TypeInfo.TYPE_VARCHAR;
      case Value.BLOB -> TypeInfo.TYPE_VARBINARY;
      case Value.ARRAY ->
          TypeInfo.getTypeInfo(
              Value.ARRAY, type.getDeclaredPrecision(), 0, sent((TypeInfo) type.getExtTypeInfo()));
      case Value.ROW -> {
        LinkedHashMap<String, TypeInfo> fields = new LinkedHashMap<>();
        ((ExtTypeInfoRow) type.getExtTypeInfo())
            .getFields()
            .forEach(field -> fields.put(field.getKey(), sent(field.getValue())));
        yield TypeInfo.getTypeInfo(Value.ROW, -1, -1, new ExtTypeInfoRow(fields));
      }
      default -> type;
    };
  }

  TypeInfo info() {
    return info;
  }

  /** Whether the session in this JVM compares these values as the server does. */
  boolean sortsHere() {
    return switch (info.getValueType()) {
      case Value.CHAR, Value.VARCHAR, Value.VARCHAR_IGNORECASE -> !collated;
      case Value.CLOB, Value.BLOB, Value.ENUM, Value.ARRAY, Value.ROW, Value.JAVA_OBJECT -> false;
      default -> true;
    };
  }

  /** An expression as cells of another type. */
  ColumnFetch converted(String sql, TypeInfo type) {
    ColumnFetch plain = carried(sql);
    if (type.getValueType() == info.getValueType()) {
      return plain;
    }
    return new ColumnFetch(
        plain.sql(),
        new H2Cell(session, type),
        (row, column) ->
            plain.getter().get(row, column) instanceof Value value
                ? value.convertTo(type, session)
                : null);
  }

  @Override
  public ColumnFetch measured(String sql) {
    // A bare parameter has no type until it has a value, and a UNION needs one before.
    return carried(SqlRunner.isParameter(sql) ? restore(sql) : sql);
  }

  @Override
  public Optional<ColumnFetch> ordered(String sql) {
    return Optional.of(measured(sql)).filter(reading -> sortsHere());
  }

  @Override
  public ColumnFetch carried(String sql) {
    return new ColumnFetch(
        sent.equals(info) ? sql : cast(sql, sent),
        cell,
        (row, column) -> {
          Value value = ((JdbcResultSet) row).getInternal(column);
          return value instanceof ValueNull ? null : value;
        });
  }

  @Override
  public Object carry(Object value) {
    return value instanceof Number number
        ? H2Computed.value(ComputedColumn.Kind.DISTANCE, number, info)
        : ValueVarchar.get(value.toString());
  }

  @Override
  public String restore(String sql) {
    return info.getValueType() <= Value.NULL ? sql : cast(sql, info);
  }

  /** An array of arrays of values as they travel, with its type; empty if they have none. */
  Optional<String> typedArrays(String sql) {
    return info.getValueType() <= Value.NULL
        ? Optional.empty()
        : Optional.of(
            "CAST(%s AS %s ARRAY ARRAY)".formatted(sql, sent.getSQL(HasSQL.DEFAULT_SQL_FLAGS)));
  }

  private static String cast(String sql, TypeInfo type) {
    return "CAST(" + sql + " AS " + type.getSQL(HasSQL.DEFAULT_SQL_FLAGS) + ")";
  }

  @Override
  public boolean isInteger() {
    return cell.kind() == ValueKind.INTEGER;
  }

  @Override
  public boolean comparesLike(ColumnType other) {
    return info.getValueType() == ((H2Type) other).info.getValueType()
        && info.getExtTypeInfo() == null;
  }
}
