package org.rollingmatch.jdbc.server.postgresql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.rollingmatch.core.Fault.TOO_LARGE;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.server.ColumnFetch;
import org.rollingmatch.jdbc.server.ColumnType;
import org.rollingmatch.jdbc.server.Expression;
import org.rollingmatch.jdbc.server.InputRows;
import org.rollingmatch.jdbc.server.Probes;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.ServerDialect;
import org.rollingmatch.jdbc.server.SqlRunner;
import org.rollingmatch.jdbc.server.Transaction;

/** PostgreSQL, through its own JDBC driver. Results go back as array parameters. */
public final class PostgreSql extends ServerDialect {
  private static final SqlDialect DIALECT =
      new SqlDialect(SqlDialect.Family.POSTGRESQL, SqlDialect.Fold.LOWER, false);

  /** The server's errors for an aggregate, a window or a set-returning function in WHERE. */
  private static final Set<String> NOT_IN_WHERE = Set.of("42803", "42P20", "0A000");

  private static final int MOST_PARAMETERS = 65_535;

  /** Takes a connection of the PostgreSQL JDBC driver. */
  public PostgreSql(Connection connection) {
    super(connection);
  }

  @Override
  public SqlDialect dialect() {
    return DIALECT;
  }

  @Override
  public boolean numbersParameters() {
    return false;
  }

  @Override
  public boolean describesWithoutRunning() throws SQLException {
    return !String.valueOf(PostgreSqlDriver.call(connection(), "getPreferQueryMode"))
        .equals("SIMPLE");
  }

  @Override
  public <T extends Cloneable> T copy(T value) {
    return PostgreSqlDriver.copy(value);
  }

  @Override
  public void checkParameterCount(int count) {
    if (count > MOST_PARAMETERS) {
      throw TOO_LARGE.error(
          "PostgreSQL takes %,d parameters in a statement. This one needs %,d, since each match and"
              + " each column that it gives take one. Pass long lists as arrays: = ANY(?).",
          MOST_PARAMETERS, count);
    }
  }

  @Override
  public Transaction begin(List<Token> statement) throws SQLException {
    return PostgreSqlTransaction.begin(connection());
  }

  @Override
  public <T> T streaming(SqlAction<T> reading) throws SQLException {
    return PostgreSqlTransaction.within(connection(), reading);
  }

  /** The statement's own cancel does nothing while further rows are being fetched. */
  @Override
  public void interrupt(Statement statement) throws SQLException {
    PostgreSqlDriver.call(connection(), "cancelQuery");
  }

  /** COALESCE gives a domain's base type, to which a NULL can be cast. */
  @Override
  public List<ColumnType> describe(SqlRunner runner, Select select, List<String> expressions)
      throws SQLException {
    List<String> names = Stream.generate(Select::newName).limit(expressions.size()).toList();
    String sql =
        select.with()
            + "SELECT ARRAY[%s], ARRAY[%s], ARRAY(%s), CAST(NULL AS varchar), q.*"
                .concat(" FROM (SELECT) one LEFT JOIN (%s) q (%s) ON TRUE")
                .formatted(
                    each(names, "format_type(pg_typeof(COALESCE(%s, NULL)), -1)"),
                    each(names, "pg_collation_for(%s::text)"),
                    "SELECT oid::regcollation::text FROM pg_catalog.pg_collation"
                        + " WHERE NOT collisdeterministic",
                    select.body(expressions, List.of("FALSE")),
                    String.join(", ", names));
    return runner.query(
        sql,
        row -> {
          row.next();
          List<@Nullable String> typeNames = texts(row.getArray(1));
          List<@Nullable String> collations = texts(row.getArray(2));
          List<@Nullable String> loose = texts(row.getArray(3));
          ResultSetMetaData columns = row.getMetaData();
          // What the driver says of a type without a length is a setting of the URL.
          int unknownLength = columns.getPrecision(4);
          List<ColumnType> types = new ArrayList<>();
          for (int i = 0; i < names.size(); i++) {
            String name = requireNonNull(typeNames.get(i));
            String collation = collations.get(i);
            int precision = columns.getPrecision(i + 5);
            types.add(
                PostgreSqlType.of(
                    name,
                    precision == unknownLength && !name.equals("numeric") && !name.equals("\"bit\"")
                        ? 0
                        : precision,
                    columns.getScale(i + 5),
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
  public boolean spansRows(SqlRunner runner, Select select, List<String> expressions) {
    List<String> tests = expressions.stream().map(sql -> "(" + sql + ") IS NULL").toList();
    return runner
        .refusal(select.query(List.of("1"), tests))
        .filter(e -> NOT_IN_WHERE.contains(String.valueOf(e.getSQLState())))
        .isPresent();
  }

  /** A ctid repeats across the partitions or children of a table, so there it finds no row. */
  @Override
  public Optional<Stored> stored(SqlRunner runner, Select input, String name, String alias)
      throws SQLException {
    String place = SqlDialect.quote(alias) + ".ctid";
    ColumnFetch order = PostgreSqlType.ROW_ID.carried(place);
    return runner.query(
        "SELECT relhassubclass, relhasindex FROM pg_catalog.pg_class WHERE oid = to_regclass("
            + runner.text(name)
            + ") AND relkind IN ('r', 'm', 'p') AND has_table_privilege(oid, 'SELECT')",
        row -> {
          if (!row.next()) {
            return Optional.empty();
          } else if (row.getBoolean(1)) {
            ColumnFetch table = ColumnFetch.ofLong(SqlDialect.quote(alias) + ".tableoid");
            return Optional.of(new Stored(List.of(table, order), Optional.empty(), true));
          }
          Expression id = new Expression(place, PostgreSqlType.ROW_ID);
          return Optional.of(new Stored(List.of(order), Optional.of(id), row.getBoolean(2)));
        });
  }

  @Override
  public double estimatedRows(SqlRunner runner, InputRows input) throws SQLException {
    return PlanLines.of(runner, input.select().query(List.of("1"), input.filters())).rows();
  }

  @Override
  public Optional<Probes> probes(SqlRunner runner, SqlMatch match, InputRows left, InputRows master)
      throws SQLException {
    return new ProbePlanner(runner, match, left, master).plan();
  }

  static List<String> firstColumn(ResultSet rows) throws SQLException {
    List<String> values = new ArrayList<>();
    while (rows.next()) {
      values.add(rows.getString(1));
    }
    return values;
  }

  /** The planner folds a CTE into its query if it is asked to, unless the CTE is volatile. */
  @Override
  public boolean isVolatile(SqlRunner runner, String query) throws SQLException {
    String name = Select.newName();
    return PlanLines.of(
            runner, "WITH %s AS NOT MATERIALIZED (%s) SELECT FROM %1$s".formatted(name, query))
        .lines()
        .get(0)
        .contains("CTE Scan on " + name);
  }

  @Override
  public List<String> primaryKey(SqlRunner runner, String table) throws SQLException {
    return runner.query(
        "SELECT attname FROM pg_catalog.pg_constraint JOIN pg_catalog.pg_attribute ON attrelid ="
            + " conrelid AND attnum = ANY (conkey) WHERE contype = 'p' AND NOT condeferrable AND"
            + " conrelid = to_regclass("
            + runner.text(table)
            + ")",
        PostgreSql::firstColumn);
  }

  /**
   * The driver sends the times of java.sql without a type, and the server then takes them for text.
   * They get the master's type, as in a comparison; but a time of day is not cut from a timestamp.
   */
  @Override
  public void typeRollParameter(
      SqlRunner runner, InputRows left, SqlMatch.Term roll, ColumnType master) throws SQLException {
    if (!SqlRunner.isParameter(roll.sql())
        || !((PostgreSqlType) left.expression(roll.sql()).type()).name().equals("text")) {
      return;
    }
    String type = ((PostgreSqlType) master).name();
    if (type.equals("date")
        && runner.query(
            "SELECT CAST(" + roll.sql() + " AS text) ~ ' \\d+:\\d+:'",
            row -> row.next() && row.getBoolean(1))) {
      type = "timestamp without time zone";
    }
    left.reinterpret(
        roll.sql(),
        new Expression("CAST(" + roll.sql() + " AS " + type + ")", PostgreSqlType.plain(type)));
  }

  @Override
  public String describedLimit(String sql, RollDomain domain, ColumnType roll) {
    String type =
        switch (domain) {
          case TIME, TIMESTAMP, ELAPSED -> "interval";
          case DAYS -> "integer";
          case EXACT, FLOAT, ORDER, UNTYPED -> ((PostgreSqlType) roll).name();
        };
    return SqlRunner.isParameter(sql) ? "CAST(" + sql + " AS " + type + ")" : sql;
  }

  /**
   * A UNION does not choose the type that {@code =} does. NULLIF does: it gives its first argument
   * as that operator takes it.
   */
  @Override
  public Keys keys(SqlRunner runner, InputRows left, InputRows master, SqlMatch.Key key, Need need)
      throws SQLException {
    Expression first = left.expression(key.left());
    Expression second = master.expression(key.master());
    PostgreSqlType a = (PostgreSqlType) first.type();
    PostgreSqlType b = (PostgreSqlType) second.type();
    Optional<Keys> cells = PostgreSqlType.keyCells(first, second, need);
    if (cells.isPresent()) {
      return cells.get();
    }
    Optional<SQLException> refusal =
        runner.refusal("SELECT CAST(NULL AS %s) = CAST(NULL AS %s)".formatted(a.name(), b.name()));
    if (refusal.isPresent()) {
      throw SqlPlanner.incomparableKey(key.name(), a.name(), b.name()).causedBy(refusal.get());
    } else if (!a.name().equals(b.name())) {
      first = promoted(runner, left, first, b);
      second = promoted(runner, master, second, a);
    }
    return PostgreSqlType.keyCells(first, second, need)
        .orElse(new KeyRanks(first.sql(), second.sql()));
  }

  private Expression promoted(
      SqlRunner runner, InputRows input, Expression key, PostgreSqlType other) throws SQLException {
    String sql = "NULLIF(" + key.sql() + ", CAST(NULL AS " + other.name() + "))";
    return new Expression(sql, describe(runner, input.select(), List.of(sql)).get(0));
  }

  @Override
  public ColumnType computedType(
      ComputedColumn.Kind kind,
      RollDomain domain,
      ColumnType leftRoll,
      ColumnType masterRoll,
      Optional<ColumnType> argument) {
    boolean narrow =
        ((PostgreSqlType) leftRoll).isNarrow() && ((PostgreSqlType) masterRoll).isNarrow();
    return switch (kind) {
      case WORD -> PostgreSqlType.plain("text");
      case COUNT -> PostgreSqlType.plain("bigint");
      case REAL -> PostgreSqlType.plain("double precision");
      case DISTANCE ->
          PostgreSqlType.plain(
              domain == RollDomain.FLOAT ? "double precision" : narrow ? "bigint" : "numeric");
      case SUM -> ((PostgreSqlType) argument.orElseThrow()).ofSum();
      case CELL -> argument.orElseThrow();
    };
  }

  @Override
  public String newSlot(SqlRunner runner) {
    return runner.newParameter();
  }

  @Override
  public String from(ResultUpload.Layout layout) {
    return ArrayTables.from(layout);
  }

  @Override
  public Filling fill(SqlRunner runner, ResultUpload.Layout layout, long rows) {
    if (!((PostgreSqlTransaction) runner.transaction()).arraysHaveNulls()) {
      throw UNSUPPORTED.error(
          "The result of a match goes to the server in arrays, which in this session cannot hold"
              + " NULL. Run SET array_nulls = on.");
    }
    return new StreamedArrays(runner, layout, rows);
  }
}
