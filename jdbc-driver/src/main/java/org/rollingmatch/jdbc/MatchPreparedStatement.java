package org.rollingmatch.jdbc;

import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Explain;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A prepared statement with a match. It keeps its parameters until they are needed. */
final class MatchPreparedStatement extends MatchStatement implements ForwardingPreparedStatement {
  private final UserStatement user;
  private final ParsedStatement text;
  private final Database.Prepared prepared;
  private final Map<Integer, Parameters.Setter> setters = new HashMap<>();
  private final List<Parameters> batch = new ArrayList<>();

  /**
   * Whether the last execution was a batch of several steps, each with an inner statement of its
   * own.
   */
  private boolean ranSeveralSteps;

  private MatchPreparedStatement(
      MatchConnection connection,
      Statement settings,
      UserStatement user,
      Database.Prepared prepared) {
    super(connection, settings);
    this.user = user;
    this.text = user.match().orElseThrow();
    translateBy(user.translation());
    this.prepared = prepared;
  }

  /** Takes an inner statement that will hold the user's settings. */
  static PreparedStatement prepare(
      MatchConnection connection,
      Statement settings,
      UserStatement text,
      Database.Preparer preparer)
      throws SQLException {
    try {
      Database.Prepared prepared =
          inSqlTerms(
              () -> Explain.prepare(connection.database(), text.match().orElseThrow(), preparer));
      MatchPreparedStatement statement =
          new MatchPreparedStatement(connection, settings, text, prepared);
      statement.hold(prepared);
      return statement;
    } catch (SQLException e) {
      settings.close();
      throw e;
    }
  }

  @Override
  public PreparedStatement innerPrepared() {
    throw new IllegalStateException("every method that would forward is overridden");
  }

  private void checkOpen() throws SQLException {
    if (isClosed()) {
      throw new SQLException("The statement is closed.", "HY010");
    }
  }

  @Override
  public void set(int index, Parameters.Setter setter) throws SQLException {
    checkOpen();
    if (index < 1 || index > text.parameterCount()) {
      throw new SQLException(
          "There is no parameter " + index + ": the statement has " + text.parameterCount() + ".",
          "07009");
    }
    setters.put(index, setter);
  }

  @Override
  @SuppressWarnings("unchecked") // A copy has its original's class.
  public <T> Supplier<T> keep(T value, long length) throws SQLException {
    return Parameters.keep(
        value instanceof Cloneable own ? (T) getConnection().database().copy(own) : value, length);
  }

  /** This and the next two keep the calendar as it is now, as well as the value. */
  @Override
  public void setDate(int index, Date value, Calendar zone) throws SQLException {
    Date kept = Parameters.copy(value);
    Calendar keptZone = Parameters.copy(zone);
    set(index, (target, at) -> target.setDate(at, kept, keptZone));
  }

  @Override
  public void setTime(int index, Time value, Calendar zone) throws SQLException {
    Time kept = Parameters.copy(value);
    Calendar keptZone = Parameters.copy(zone);
    set(index, (target, at) -> target.setTime(at, kept, keptZone));
  }

  @Override
  public void setTimestamp(int index, Timestamp value, Calendar zone) throws SQLException {
    Timestamp kept = Parameters.copy(value);
    Calendar keptZone = Parameters.copy(zone);
    set(index, (target, at) -> target.setTimestamp(at, kept, keptZone));
  }

  @Override
  public void clearParameters() {
    setters.clear();
  }

  private Parameters ready() throws SQLException {
    checkOpen();
    getConnection().database().beforeStatement(user.sql());
    return new Parameters(setters);
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    return stoppable(
            0, cancellation -> Optional.ofNullable(prepared.columns(ready(), cancellation)))
        .map(MatchResultSetMetaData::new)
        .orElse(null);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    return stoppable(0, cancellation -> prepared.parameters(ready(), cancellation));
  }

  private <T> T executeWith(Parameters parameters, Database.Call<T> call) throws SQLException {
    parameters.checkComplete(text);
    ranSeveralSteps = false;
    beginExecution(true);
    return executeMatch(text, parameters, call);
  }

  @Override
  <T> T run(
      String sql, UserStatement.Pass<T> passed, Database.Preparer preparer, Database.Call<T> call)
      throws SQLException {
    throw otherSql();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    throw otherSql();
  }

  @Override
  public void addBatch() {
    batch.add(new Parameters(setters));
  }

  private static SQLException otherSql() {
    return new SQLException("A prepared statement takes no other SQL.", "HY010");
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return own(executeWith(ready(), PreparedStatement::executeQuery));
  }

  @Override
  public boolean execute() throws SQLException {
    return executeWith(ready(), PreparedStatement::execute);
  }

  @Override
  public int executeUpdate() throws SQLException {
    return executeWith(ready(), PreparedStatement::executeUpdate);
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return executeWith(ready(), PreparedStatement::executeLargeUpdate);
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    if (ranSeveralSteps) {
      throw Fault.UNSUPPORTED
          .error(
              "With a match, a batch cannot give its generated keys. Execute the statement once for"
                  + " each set of parameters.")
          .toSqlException();
    }
    return super.getGeneratedKeys();
  }

  @Override
  public void clearBatch() {
    batch.clear();
  }

  @Override
  Optional<Batch> takeBatch() throws SQLException {
    ready();
    boolean several = batch.size() > 1;
    List<SqlAction<Long>> steps = new ArrayList<>();
    batch.forEach(
        each ->
            steps.add(
                () -> {
                  ready();
                  try {
                    return executeWith(each, PreparedStatement::executeLargeUpdate);
                  } finally {
                    ranSeveralSteps = several;
                  }
                }));
    batch.clear();
    return Optional.of(new Batch(steps));
  }
}
