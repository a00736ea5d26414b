package org.rollingmatch.jdbc.server.h2;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.jdbc.JdbcException;
import org.h2.jdbc.JdbcResultSet;
import org.h2.message.DbException;
import org.h2.value.DataType;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.h2.match.H2Queries;
import org.rollingmatch.h2.type.H2Computed;
import org.rollingmatch.h2.type.H2Keys;
import org.rollingmatch.jdbc.embedded.H2Errors;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;
import org.rollingmatch.jdbc.server.ColumnType;
import org.rollingmatch.jdbc.server.Expression;
import org.rollingmatch.jdbc.server.InputRows;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.server.Select;
import org.rollingmatch.jdbc.server.ServerDialect;
import org.rollingmatch.jdbc.server.SqlRunner;
import org.rollingmatch.jdbc.server.Transaction;

/**
 * H2 over TCP. Values cross the wire as H2's own, and results go back in session variables: H2
 * cannot index an array parameter without converting all of it for each row.
 */
public final class H2Server extends ServerDialect {
  /** H2's error for a column that stands beside an aggregate. */
  private static final int NOT_GROUPED = org.h2.api.ErrorCode.MUST_GROUP_BY_COLUMN_1;

  private final JdbcConnection connection;
  private final KeyTables keyTables;

  /** An empty database in this JVM, whose session compares and spills values for us. */
  private @Nullable JdbcConnection scratch;

  /** Takes a connection to an H2 server. */
  public H2Server(JdbcConnection connection) {
    super(connection);
    this.connection = connection;
    this.keyTables = new KeyTables(connection);
  }

  @Override
  public SqlDialect dialect() {
    return H2Queries.dialect(connection.getSession());
  }

  /** H2 takes numbered parameters, as long as no number is left out. */
  @Override
  public boolean numbersParameters() {
    return true;
  }

  @Override
  public boolean mayHaveFunction() {
    return true;
  }

  @Override
  public String text(Object cell) {
    return cell instanceof Value value ? value.getString() : cell.toString();
  }

  @Override
  public Optional<SQLException> checked(RuntimeException e) {
    return e instanceof DbException h2 ? Optional.of(h2.getSQLException()) : Optional.empty();
  }

  @Override
  public SQLException reword(ParsedStatement text, SQLException e) {
    return e instanceof JdbcException ? H2Errors.reword(text, e) : super.reword(text, e);
  }

  @Override
  public Transaction begin(List<Token> statement) throws SQLException {
    if (dialect().family() == SqlDialect.Family.H2_BRACKETS) {
      throw UNSUPPORTED.error(
          "A match cannot run on an H2 server in MODE=MSSQLServer, which has no array subscripts."
              + " Use another mode, or the function ROLLING_MATCH.");
    } else if (scratch == null) {
      String url = "jdbc:h2:mem:;DB_CLOSE_ON_EXIT=FALSE";
      scratch = (JdbcConnection) new org.h2.Driver().connect(url, new Properties());
    }
    return new H2Transaction(connection, statement, keyTables);
  }

  private SessionLocal session() {
    return (SessionLocal) requireNonNull(scratch).getSession();
  }

  @Override
  public void interrupt(Statement statement) throws SQLException {
    statement.cancel();
  }

  @Override
  public List<ColumnType> describe(SqlRunner runner, Select select, List<String> expressions)
      throws SQLException {
    List<TypeInfo> types = types(runner, select.query(expressions, List.of("FALSE")));
    boolean collated =
        types.stream().anyMatch(type -> DataType.isCharacterStringType(type.getValueType()))
            && runner.query(
                "SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS"
                    + " WHERE SETTING_NAME = 'COLLATION' AND SETTING_VALUE <> 'OFF'",
                ResultSet::next);
    return types.stream().<ColumnType>map(type -> new H2Type(session(), type, collated)).toList();
  }

  static List<TypeInfo> types(SqlRunner runner, String query) throws SQLException {
    return runner.query(
        query,
        rows ->
            IntStream.range(0, rows.getMetaData().getColumnCount())
                .mapToObj(((JdbcResultSet) rows).getResult()::getColumnType)
                .toList());
  }

  @Override
  public boolean testsWithoutFailing(SqlRunner runner, ColumnType key, SqlMatch.KeyTest test)
      throws SQLException {
    return H2Keys.testsWithoutFailing(
        ((H2Type) key).info(), test, constants -> types(runner, "SELECT " + constants));
  }

  @Override
  public boolean readsCountingView(SqlRunner runner, String query) throws SQLException {
    return runner.query(
        "EXPLAIN " + query, row -> row.next() && H2Queries.countsRows(row.getString(1)));
  }

  /** H2 knows a table's count without reading it. */
  @Override
  public double estimatedRows(SqlRunner runner, InputRows input) throws SQLException {
    return input.stored().isEmpty()
        ? Double.NaN
        : runner.query(
            input.select().query(List.of("COUNT(*)"), List.of()),
            row -> row.next() ? row.getDouble(1) : 0);
  }

  /**
   * An aggregate shows by giving a row when none is read. A window function shows only in the text.
   */
  @Override
  public boolean spansRows(SqlRunner runner, Select select, List<String> expressions)
      throws SQLException {
    try {
      return expressions.stream().map(runner::tokenList).anyMatch(H2Server::hasWindow)
          || runner.query(select.query(expressions, List.of("FALSE")), ResultSet::next);
    } catch (SQLException e) {
      if (e.getErrorCode() != NOT_GROUPED) {
        throw e;
      }
      return true;
    }
  }

  /** A window function within a subquery is that subquery's own. */
  private static boolean hasWindow(TokenList text) {
    for (int i = 0;
        i < text.size();
        i = text.is(i, "(", "SELECT") || text.is(i, "(", "WITH") ? text.after(i) : i + 1) {
      if (text.is(i, "OVER", "(")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Optional<Stored> stored(SqlRunner runner, Select input, String name, String alias)
      throws SQLException {
    String id = SqlDialect.quote(alias) + "._ROWID_";
    // A view may have a column of that name.
    if (runner.refusal(input.query(List.of(id), List.of())).isPresent()
        || runner.labels(input.query(List.of("*"), List.of())).stream()
            .anyMatch("_ROWID_"::equalsIgnoreCase)) {
      return Optional.empty();
    }
    H2Type type = new H2Type(session(), TypeInfo.TYPE_BIGINT, false);
    return Optional.of(
        new Stored(List.of(type.carried(id)), Optional.of(new Expression(id, type)), true));
  }

  /** H2 loses the row id of a table with a list of column aliases, once that is in a subquery. */
  @Override
  public Optional<Select> inStoredOrder(SqlRunner runner, Select input, String name, String alias)
      throws SQLException {
    List<Token> tokens = runner.tokens(input.from());
    List<Token> beforeList = tokens.stream().takeWhile(token -> !token.is("(")).toList();
    if (beforeList.size() == tokens.size()
        || beforeList.stream().anyMatch(token -> token.is("USE"))
        || stored(runner, input, name, alias).isEmpty()) {
      return Optional.empty();
    }
    String aliases = input.from().substring(tokens.get(beforeList.size()).start());
    return Optional.of(
        new Select(
            input.with(),
            "(SELECT * FROM %s ORDER BY _ROWID_) %s%s"
                .formatted(name, SqlDialect.quote(alias), aliases)));
  }

  @Override
  public Keys keys(
      SqlRunner runner, InputRows left, InputRows master, SqlMatch.Key key, Need need) {
    Expression first = left.expression(key.left());
    Expression second = master.expression(key.master());
    H2Type a = (H2Type) first.type();
    H2Type b = (H2Type) second.type();
    TypeInfo common = H2Keys.commonType(session(), a.info(), b.info(), key.name());
    int x = a.info().getValueType();
    int y = b.info().getValueType();
    boolean alike =
        x == y
            || (DataType.isNumericType(x) && DataType.isNumericType(y))
            || (DataType.isCharacterStringType(x) && DataType.isCharacterStringType(y));
    if (alike && a.sortsHere() && b.sortsHere()) {
      return new KeyCells(a.converted(first.sql(), common), b.converted(second.sql(), common));
    }
    // In these cases a UNION would choose another type than = does.
    String form =
        switch (common.getValueType()) {
          case Value.CHAR -> "RTRIM(CAST(%s AS VARCHAR_CASESENSITIVE))";
          case Value.DECFLOAT -> "CAST(%s AS DECFLOAT)";
          default -> "%s";
        };
    return new KeyRanks(form.formatted(first.sql()), form.formatted(second.sql()));
  }

  @Override
  public ColumnType computedType(
      ComputedColumn.Kind kind,
      RollDomain domain,
      ColumnType leftRoll,
      ColumnType masterRoll,
      Optional<ColumnType> argument) {
    if (kind == ComputedColumn.Kind.CELL) {
      return argument.orElseThrow();
    }
    TypeInfo type =
        H2Computed.type(
            kind,
            domain,
            ((H2Type) leftRoll).info(),
            ((H2Type) masterRoll).info(),
            argument.map(known -> ((H2Type) known).info()));
    return new H2Type(session(), type, false);
  }

  @Override
  public String newSlot(SqlRunner runner) {
    return "@" + Select.newName();
  }

  @Override
  public String from(ResultUpload.Layout layout) {
    return new StandIn(layout).from();
  }

  @Override
  public String withFastSearches(SqlRunner runner, String sql) throws SQLException {
    List<StandIn> standIns = ((H2Transaction) runner.transaction()).filled();
    return standIns.isEmpty() || !Shortcut.RESULT_LOOKUPS.isOn()
        ? sql
        : new FastSearches(runner, keyTables, sql, standIns).sql();
  }

  @Override
  public Filling fill(SqlRunner runner, ResultUpload.Layout layout, long rows) {
    return new VariableArrays(runner, layout, rows, connection);
  }

  @Override
  public void close() throws SQLException {
    try (connection) {
      if (scratch != null) {
        scratch.close();
      }
    }
  }
}
