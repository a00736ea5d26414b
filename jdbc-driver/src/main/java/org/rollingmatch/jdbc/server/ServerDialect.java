package org.rollingmatch.jdbc.server;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** What differs between database servers. There is one for each connection. */
public abstract class ServerDialect implements AutoCloseable {
  /** What must agree with the server when two values are compared. */
  public enum Need {
    EQUALITY,
    ORDER
  }

  /** How the two sides of a key are compared, exactly as the server does. */
  public sealed interface Keys {}

  /** As cells, which certainly compare as on the server. */
  public record KeyCells(ColumnFetch left, ColumnFetch master) implements Keys {}

  /** By the server, which numbers the values of two expressions that a UNION leaves as equal. */
  public record KeyRanks(String left, String master) implements Keys {}

  /**
   * The rows of a table.
   *
   * @param order what sorts them into stored order
   * @param id what finds one again under the same snapshot, if anything does
   * @param mayHaveIndex false if it certainly has none
   */
  public record Stored(List<ColumnFetch> order, Optional<Expression> id, boolean mayHaveIndex) {}

  /** The values of a layout's arrays, which can be used from {@link #finish} until it is closed. */
  public interface Filling extends AutoCloseable {
    /** Adds an element to the array of a slot, which is given by its place in the layout. */
    void add(int slot, @Nullable Object cell);

    void finish() throws SQLException;

    @Override
    default void close() {}
  }

  private final Connection connection;

  public ServerDialect(Connection connection) {
    this.connection = connection;
  }

  public final Connection connection() {
    return connection;
  }

  public abstract SqlDialect dialect();

  /**
   * Whether its driver takes ?1, ?2 and so on, so that one parameter can stand in several places.
   */
  public abstract boolean numbersParameters();

  /** Whether its driver learns the columns of a query without running it. */
  public boolean describesWithoutRunning() throws SQLException {
    return true;
  }

  /** Refuses a statement with more parameters than the server takes. */
  public void checkParameterCount(int count) {}

  /** Whether the function ROLLING_MATCH can be installed on it. */
  public boolean mayHaveFunction() {
    return false;
  }

  /** See {@link Database#copy}. */
  public <T extends Cloneable> T copy(T value) {
    return value;
  }

  /** A cell as its user would write it. */
  public String text(Object cell) {
    return cell.toString();
  }

  /** The error that an unchecked exception of its driver stands for, if any. */
  public Optional<SQLException> checked(RuntimeException e) {
    return Optional.empty();
  }

  /**
   * An error about our SQL, as one about the user's. Others keep their class, which callers test.
   */
  public SQLException reword(ParsedStatement text, SQLException e) {
    boolean aboutText = String.valueOf(e.getSQLState()).startsWith("42");
    if (!aboutText || e instanceof SQLSyntaxErrorException) {
      return e;
    }
    MatchException error = text.errorOf(e);
    Throwable cause = error.place().isPresent() ? error : e;
    return new SQLSyntaxErrorException(
        error.getMessage(), e.getSQLState(), e.getErrorCode(), cause);
  }

  /**
   * Joins the caller's transaction; or, under auto-commit, opens one with a single snapshot.
   *
   * @param statement the tokens of the user's statement
   */
  public abstract Transaction begin(List<Token> statement) throws SQLException;

  /** Stops what the statement is doing on another thread. */
  public abstract void interrupt(Statement statement) throws SQLException;

  /** The types of expressions. It reads no row. */
  public abstract List<ColumnType> describe(
      SqlRunner runner, Select select, List<String> expressions) throws SQLException;

  /** Whether any of the expressions is computed from more than its own row. */
  public abstract boolean spansRows(SqlRunner runner, Select select, List<String> expressions)
      throws SQLException;

  /** The table that an input's name stands for; empty if it is a view or the like. */
  public abstract Optional<Stored> stored(SqlRunner runner, Select input, String name, String alias)
      throws SQLException;

  /** A query that gives a table's rows in stored order, if the input cannot give its row ids. */
  public Optional<Select> inStoredOrder(SqlRunner runner, Select input, String name, String alias)
      throws SQLException {
    return Optional.empty();
  }

  /** About how many rows an input has; NaN if that cannot be told without reading them. */
  public abstract double estimatedRows(SqlRunner runner, InputRows input) throws SQLException;

  /** The probes for a match whose master is a table, if an index serves them. */
  public Optional<Probes> probes(SqlRunner runner, SqlMatch match, InputRows left, InputRows master)
      throws SQLException {
    return Optional.empty();
  }

  /** See {@link org.rollingmatch.jdbc.bind.MatchTarget#readsCountingView}. */
  public boolean readsCountingView(SqlRunner runner, String query) throws SQLException {
    return false;
  }

  /** See {@link org.rollingmatch.jdbc.bind.MatchTarget#isVolatile}. */
  public boolean isVolatile(SqlRunner runner, String query) throws SQLException {
    return false;
  }

  /** See {@link org.rollingmatch.jdbc.bind.MatchTarget#primaryKey}. */
  public List<String> primaryKey(SqlRunner runner, String table) throws SQLException {
    return List.of();
  }

  /** Whether a test can be made on any value of a type, and not only on those that it meets. */
  public boolean testsWithoutFailing(SqlRunner runner, ColumnType key, SqlMatch.KeyTest test)
      throws SQLException {
    return true;
  }

  /** Gives a left roll value that is a parameter without a type the type that it needs. */
  public void typeRollParameter(
      SqlRunner runner, InputRows left, SqlMatch.Term roll, ColumnType master)
      throws SQLException {}

  /** A constant limit in a form that tells the type of a parameter which is all of it. */
  public String describedLimit(String sql, RollDomain domain, ColumnType roll) {
    return sql;
  }

  /** Refuses keys that cannot be compared. */
  public abstract Keys keys(
      SqlRunner runner, InputRows left, InputRows master, SqlMatch.Key key, Need need)
      throws SQLException;

  /** The type of a computed column, given that of its argument if it has one. */
  public abstract ColumnType computedType(
      ComputedColumn.Kind kind,
      RollDomain domain,
      ColumnType leftRoll,
      ColumnType masterRoll,
      Optional<ColumnType> argument);

  /** SQL that stands for a value of ours, which is NULL until it is {@link #fill filled}. */
  public abstract String newSlot(SqlRunner runner);

  /** The FROM text that joins the tables into one row for each element of the arrays. */
  public abstract String from(ResultUpload.Layout layout);

  /** Begins to give the slots of a layout their values. */
  public abstract Filling fill(SqlRunner runner, ResultUpload.Layout layout, long rows);

  /**
   * A statement that is about to run, in a form that gives the same rows and does not read a
   * match's whole result again for each row that is compared with it.
   */
  public String withFastSearches(SqlRunner runner, String sql) throws SQLException {
    return sql;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  /** See {@link Database#streaming}. */
  public <T> T streaming(SqlAction<T> reading) throws SQLException {
    return reading.run();
  }
}
