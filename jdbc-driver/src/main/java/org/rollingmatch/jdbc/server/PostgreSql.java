package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.TOO_LARGE;
import static org.rollingmatch.core.Fault.WRONG_TYPE;

import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.RollDomain;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;

/** PostgreSQL, through its own JDBC driver. Results go back as array parameters. */
public final class PostgreSql extends Server {
  private static final SqlDialect DIALECT =
      new SqlDialect(SqlDialect.Family.POSTGRESQL, SqlDialect.Fold.LOWER, false);

  /** What the server says of an aggregate, a window or a set-returning function in WHERE. */
  private static final Set<String> NOT_IN_WHERE = Set.of("42803", "42P20", "0A000");

  /** A message to the server holds a gigabyte, and with it all of a statement's parameters. */
  private static final long MOST_BYTES = 1_000_000_000;

  /** Takes a connection of the PostgreSQL JDBC driver. */
  public PostgreSql(Connection connection) {
    super(connection);
  }

  @Override
  public SqlDialect dialect() {
    return DIALECT;
  }

  @Override
  Transaction begin(boolean definesTable) throws SQLException {
    // Under auto-commit, a caller may still have sent BEGIN.
    boolean idle = String.valueOf(call("getTransactionState")).equals("IDLE");
    return PostgreSqlTransaction.begin(connection(), idle && connection().getAutoCommit());
  }

  /** The statement's own cancel does nothing while further rows are being fetched. */
  @Override
  void interrupt(Statement statement) throws SQLException {
    call("cancelQuery");
  }

  /** The driver is the user's to supply, so we are not compiled against it. */
  private @Nullable Object call(String method) throws SQLException {
    try {
      return connection().getClass().getMethod(method).invoke(connection());
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    }
  }

  /** COALESCE gives a domain's base type, to which a NULL can be cast. */
  @Override
  List<ColumnType> describe(Wire wire, Select select, List<String> expressions)
      throws SQLException {
    List<String> names = Stream.generate(Select::newName).limit(expressions.size()).toList();
    String sql =
        select.with()
            + "SELECT ARRAY[%s], ARRAY[%s], ARRAY(%s), q.* FROM (SELECT) one LEFT JOIN (%s) q (%s) ON TRUE"
                .formatted(
                    each(names, "format_type(pg_typeof(COALESCE(%s, NULL)), -1)"),
                    each(names, "pg_collation_for(%s::text)"),
                    "SELECT oid::regcollation::text FROM pg_catalog.pg_collation"
                        + " WHERE NOT collisdeterministic",
                    select.body(expressions, List.of("FALSE")),
                    String.join(", ", names));
    return wire.query(
        sql,
        row -> {
          row.next();
          List<@Nullable String> typeNames = texts(row.getArray(1));
          List<@Nullable String> collations = texts(row.getArray(2));
          List<@Nullable String> loose = texts(row.getArray(3));
          ResultSetMetaData columns = row.getMetaData();
          List<ColumnType> types = new ArrayList<>();
          for (int i = 0; i < names.size(); i++) {
            String collation = collations.get(i);
            types.add(
                PostgreSqlType.of(
                    requireNonNull(typeNames.get(i)),
                    columns.getPrecision(i + 4),
                    columns.getScale(i + 4),
                    collation,
                    collation != null && !loose.contains(collation)));
          }
          return types;
        });
  }

  private static String each(List<String> names, String pattern) {
    return names.stream().map(pattern::formatted).collect(joining(", "));
  }

  private static List<@Nullable String> texts(Array array) throws SQLException {
    return Arrays.asList((String[]) array.getArray());
  }

  @Override
  boolean spansRows(Wire wire, Select select, List<String> expressions) {
    List<String> tests = expressions.stream().map(sql -> "(" + sql + ") IS NULL").toList();
    return wire.refusal(select.query(List.of("1"), tests))
        .filter(e -> NOT_IN_WHERE.contains(String.valueOf(e.getSQLState())))
        .isPresent();
  }

  /** A ctid repeats across the partitions or children of a table, so there it finds no row. */
  @Override
  Optional<Stored> stored(Wire wire, Select input, String name, String alias) throws SQLException {
    String place = SqlDialect.quote(alias) + ".ctid";
    Reading order = PostgreSqlType.ROW_ID.carried(place);
    return wire.query(
        "SELECT relhassubclass FROM pg_catalog.pg_class WHERE oid = to_regclass("
            + wire.text(name)
            + ") AND relkind IN ('r', 'm', 'p') AND has_table_privilege(oid, 'SELECT')",
        row -> {
          if (!row.next()) {
            return Optional.empty();
          } else if (row.getBoolean(1)) {
            Reading table = Reading.ofLong(SqlDialect.quote(alias) + ".tableoid");
            return Optional.of(new Stored(List.of(table, order), Optional.empty()));
          }
          Expression id = new Expression(place, PostgreSqlType.ROW_ID);
          return Optional.of(new Stored(List.of(order), Optional.of(id)));
        });
  }

  /**
   * A UNION does not choose the type that {@code =} does. NULLIF does: it gives its first argument
   * as that operator takes it.
   */
  @Override
  Keys keys(Wire wire, InputRows left, InputRows master, SqlMatch.Key key) throws SQLException {
    Expression first = left.expression(key.left());
    Expression second = master.expression(key.master());
    PostgreSqlType a = (PostgreSqlType) first.type();
    PostgreSqlType b = (PostgreSqlType) second.type();
    Optional<Keys> cells = PostgreSqlType.keyCells(first, second);
    if (cells.isPresent()) {
      return cells.get();
    }
    Optional<SQLException> refusal =
        wire.refusal("SELECT CAST(NULL AS %s) = CAST(NULL AS %s)".formatted(a.name(), b.name()));
    if (refusal.isPresent()) {
      throw WRONG_TYPE
          .error(
              "The key %s is %s on the left and %s in the master, which cannot be compared. CAST"
                  + " one of them.",
              key.name(), a.name(), b.name())
          .causedBy(refusal.get());
    } else if (!a.name().equals(b.name())) {
      first = promoted(wire, left, first, b);
      second = promoted(wire, master, second, a);
    }
    return PostgreSqlType.keyCells(first, second).orElse(new KeyRanks(first.sql(), second.sql()));
  }

  private Expression promoted(Wire wire, InputRows input, Expression key, PostgreSqlType other)
      throws SQLException {
    String sql = "NULLIF(" + key.sql() + ", CAST(NULL AS " + other.name() + "))";
    return new Expression(sql, describe(wire, input.select(), List.of(sql)).get(0));
  }

  @Override
  ColumnType auditType(
      SqlMatch.Origin column, RollDomain domain, ColumnType leftRoll, ColumnType masterRoll) {
    boolean narrow =
        ((PostgreSqlType) leftRoll).isNarrow() && ((PostgreSqlType) masterRoll).isNarrow();
    return PostgreSqlType.plain(
        switch (column) {
          case STATUS -> "text";
          case DUPLICATES -> "bigint";
          default ->
              domain == RollDomain.FLOAT ? "double precision" : narrow ? "bigint" : "numeric";
        });
  }

  @Override
  String newSlot(Wire wire) {
    return wire.newParameter();
  }

  /**
   * In a select list, the arrays are unnested in step and without being copied. OFFSET 0 keeps each
   * lookup a scan by row id, which leaves the rows in order and reads no other.
   */
  @Override
  String from(Delivery.Layout layout) {
    String rows = Select.newName();
    Map<Delivery.Slot, String> elements = new HashMap<>();
    List<String> items = new ArrayList<>();
    items.add("generate_series(1, CAST(" + layout.count() + " AS integer)) AS " + layout.number());
    for (Delivery.Slot slot : layout.slots()) {
      String name = Select.newName();
      items.add("unnest(CAST(%s AS %s[])) AS %s".formatted(slot.sql(), elementType(slot), name));
      elements.put(slot, slot.type().restore(rows + "." + name));
    }
    StringBuilder from = new StringBuilder("(SELECT " + String.join(", ", items) + ") AS " + rows);
    for (Delivery.Table table : layout.tables()) {
      String found = Select.newName();
      List<String> fetched = new ArrayList<>();
      List<String> columns = new ArrayList<>();
      for (Delivery.Column column : table.columns()) {
        String name = Select.newName();
        if (column.slot().isEmpty()) {
          fetched.add(column.sql() + " AS " + name);
        }
        columns.add(
            column.slot().map(elements::get).orElse(found + "." + name) + " AS " + column.name());
      }
      if (table.lookup().isPresent()) {
        Delivery.Lookup lookup = table.lookup().get();
        String test = lookup.id() + " = " + elements.get(lookup.ids());
        String row = new Select("", lookup.from()).body(fetched, List.of(test));
        from.append(" LEFT JOIN LATERAL (%s OFFSET 0) AS %s ON TRUE".formatted(row, found));
      }
      from.append(
          " CROSS JOIN LATERAL (SELECT %s) AS %s"
              .formatted(String.join(", ", columns), table.alias()));
    }
    return from.toString();
  }

  private static String elementType(Delivery.Slot slot) {
    return slot.type().isInteger() ? "int8" : "text";
  }

  @Override
  void fill(Wire wire, Delivery.Layout layout, int rows, List<List<@Nullable Object>> cells)
      throws SQLException {
    wire.set(layout.count(), (statement, index) -> statement.setInt(index, rows));
    long bytes = 0;
    for (int s = 0; s < cells.size(); s++) {
      Delivery.Slot slot = layout.slots().get(s);
      List<@Nullable Object> values = cells.get(s);
      if (slot.type().equals(PostgreSqlType.ROW_ID)) {
        values.replaceAll(id -> id == null ? null : PostgreSqlType.rowIdText((Long) id));
      }
      for (Object value : values) {
        bytes += 4 + (value instanceof String text ? text.length() : 8);
      }
      if (bytes > MOST_BYTES) {
        throw TOO_LARGE.error(
            "The %,d rows of this match take more than the gigabyte that PostgreSQL accepts with"
                + " one statement. Select fewer columns, or match the left rows in parts.",
            rows);
      }
      Object[] elements = values.toArray(slot.type().isInteger() ? new Long[0] : new String[0]);
      Array array = connection().createArrayOf(elementType(slot), elements);
      wire.set(slot.sql(), (statement, index) -> statement.setArray(index, array));
    }
  }
}
