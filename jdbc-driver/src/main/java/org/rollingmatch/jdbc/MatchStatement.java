package org.rollingmatch.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Explain;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.backend.Translation;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * A statement that passes SQL to the inner driver's, unless it has a match.
 *
 * <p>The inner statement always holds the user's settings. With a match, the results are those of
 * another one, which the {@link Database} makes for the rewritten SQL.
 */
class MatchStatement implements ForwardingStatement, Wrapping {

  /** Work on a statement with a match. */
  interface Stoppable<T> {
    T under(Cancellation cancellation) throws SQLException;
  }

  private final MatchConnection connection;
  private final Statement inner;
  private final List<String> batch = new ArrayList<>();
  private final StatementWarnings warnings;
  private final AtomicBoolean fetching = new AtomicBoolean();

  /** Those of an execution, and of any look at the metadata. */
  private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();

  private volatile Database.@Nullable Prepared match;

  private Translation translation = UserStatement.MISSING.translation();
  private Statement results;
  private @Nullable MatchResultSet result;

  private int timeoutSeconds;

  MatchStatement(MatchConnection connection, Statement inner) {
    this.connection = connection;
    this.inner = inner;
    this.results = inner;
    this.warnings = new StatementWarnings(connection.database());
  }

  /**
   * Makes statements whose results scroll and last as this one's do. A match is never updatable.
   */
  static Database.Preparer like(Statement statement) {
    return (connection, sql) ->
        connection.prepareStatement(
            sql,
            statement.getResultSetType(),
            ResultSet.CONCUR_READ_ONLY,
            statement.getResultSetHoldability());
  }

  @Override
  public final Statement inner() {
    return inner;
  }

  @Override
  public final MatchConnection getConnection() {
    return connection;
  }

  /** Takes up the translation of the SQL that is executed from now on. */
  final void translateBy(Translation next) {
    translation = next;
  }

  final boolean hasMatch() {
    return match != null;
  }

  /** Moves one of this statement's results to its next row, which may be computed only now. */
  final boolean fetch(ResultSet rows) throws SQLException {
    fetching.lazySet(true);
    try {
      boolean found = connection.database().next(rows);
      warnings.takeOfTables();
      return found;
    } catch (SQLException e) {
      warnings.takeOfTables();
      Database.Prepared current = match;
      throw translation.explain(current == null ? e : current.reword(e));
    } finally {
      fetching.lazySet(false);
    }
  }

  /** Takes up a statement with a match, or none, in place of the last. */
  final void hold(Database.@Nullable Prepared next) throws SQLException {
    Database.Prepared last = match;
    match = next;
    results = inner;
    if (last != null) {
      last.close();
    }
  }

  /** Ends the last execution. The inner driver closes the result of its own. */
  final void beginExecution(boolean withMatch) throws SQLException {
    MatchResultSet last = result;
    result = null;
    warnings.beginExecution();
    if (last != null && (withMatch || hasMatch())) {
      last.inner().close();
    }
  }

  final <T> T executeMatch(ParsedStatement text, Parameters parameters, Database.Call<T> call)
      throws SQLException {
    Database.Prepared current = requireNonNull(match);
    int maxRows = inner.getMaxRows();
    Database.Call<T> withSettings =
        statement -> {
          results = statement;
          statement.setFetchSize(0);
          statement.setMaxRows(maxRows);
          int fetchSize = current.fetchSize(inner.getFetchSize());
          statement.setFetchSize(maxRows == 0 ? fetchSize : Math.min(fetchSize, maxRows));
          statement.setMaxFieldSize(inner.getMaxFieldSize());
          return call.on(statement);
        };
    results = inner;
    return executing(
        () -> {
          text.checkVariables(connection.variables());
          return stoppable(
              timeoutSeconds,
              cancellation -> current.execute(parameters, cancellation, withSettings));
        });
  }

  /**
   * Does work that a cancel, or a timeout other than 0, stops. However it then fails, that is the
   * reason given.
   */
  final <T> T stoppable(int seconds, Stoppable<T> work) throws SQLException {
    Cancellation cancellation = new Cancellation(seconds);
    running.add(cancellation);
    try (cancellation) {
      return inSqlTerms(() -> work.under(cancellation));
    } catch (SQLException e) {
      throw cancellation.reason().orElse(e);
    } finally {
      running.remove(cancellation);
    }
  }

  /** Has the inner statement execute SQL without a match. */
  final <T> T passing(SqlAction<T> action) throws SQLException {
    return executing(
        () -> {
          T outcome = connection.database().betweenMatches(action);
          connection.database().afterExecution(inner);
          return outcome;
        });
  }

  private <T> T executing(SqlAction<T> action) throws SQLException {
    T outcome = working(() -> translation.around(action));
    warnings.takeOfTables();
    warnings.takeOfFunctions();
    return outcome;
  }

  /** Does work that a cancel must reach even if no inner statement is executing yet. */
  private <T> T working(SqlAction<T> action) throws SQLException {
    fetching.set(true);
    try {
      return inSqlTerms(action);
    } catch (SQLException e) {
      warnings.takeOfFailure();
      throw translation.explain(e);
    } finally {
      fetching.set(false);
    }
  }

  static <T> T inSqlTerms(SqlAction<T> action) throws SQLException {
    try {
      return action.run();
    } catch (MatchException e) {
      throw e.toSqlException();
    }
  }

  /** Runs SQL that is given with the call. */
  <T> T run(
      String sql, UserStatement.Pass<T> passed, Database.Preparer preparer, Database.Call<T> call)
      throws SQLException {
    translateBy(UserStatement.MISSING.translation());
    UserStatement user = working(() -> connection.read(sql, false));
    translateBy(user.translation());
    Optional<ParsedStatement> text = user.match();
    beginExecution(text.isPresent());
    hold(null);
    if (text.isEmpty()) {
      return passing(() -> passed.with(user.passed()));
    }
    hold(working(() -> Explain.prepare(connection.database(), text.get(), preparer)));
    Parameters.NONE.checkComplete(text.get());
    return executeMatch(text.get(), Parameters.NONE, call);
  }

  final ResultSet own(ResultSet rows) {
    if (result == null || !rows.equals(result.inner())) {
      result = new MatchResultSet(this, rows);
    }
    return result;
  }

  final void resultClosed(MatchResultSet closed) throws SQLException {
    Database.Prepared current = match;
    if (current != null && closed.equals(result) && !inner.isClosed()) {
      current.release();
      if (inner.isCloseOnCompletion()) {
        close();
      }
    }
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    return own(run(sql, inner::executeQuery, like(inner), PreparedStatement::executeQuery));
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return run(sql, inner::execute, like(inner), PreparedStatement::execute);
  }

  @Override
  public boolean execute(String sql, int keys) throws SQLException {
    return run(
        sql,
        text -> inner.execute(text, keys),
        (c, s) -> c.prepareStatement(s, keys),
        PreparedStatement::execute);
  }

  @Override
  public boolean execute(String sql, int[] keys) throws SQLException {
    return run(
        sql,
        text -> inner.execute(text, keys),
        (c, s) -> c.prepareStatement(s, keys),
        PreparedStatement::execute);
  }

  @Override
  public boolean execute(String sql, String[] keys) throws SQLException {
    return run(
        sql,
        text -> inner.execute(text, keys),
        (c, s) -> c.prepareStatement(s, keys),
        PreparedStatement::execute);
  }

  private long update(String sql, UserStatement.Pass<Number> passed, Database.Preparer preparer)
      throws SQLException {
    return run(sql, passed, preparer, PreparedStatement::executeLargeUpdate).longValue();
  }

  @Override
  public int executeUpdate(String sql) throws SQLException {
    return (int) update(sql, inner::executeUpdate, like(inner));
  }

  @Override
  public int executeUpdate(String sql, int keys) throws SQLException {
    return (int)
        update(sql, text -> inner.executeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public int executeUpdate(String sql, int[] keys) throws SQLException {
    return (int)
        update(sql, text -> inner.executeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public int executeUpdate(String sql, String[] keys) throws SQLException {
    return (int)
        update(sql, text -> inner.executeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    return update(sql, inner::executeLargeUpdate, like(inner));
  }

  @Override
  public long executeLargeUpdate(String sql, int keys) throws SQLException {
    return update(
        sql, text -> inner.executeLargeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, int[] keys) throws SQLException {
    return update(
        sql, text -> inner.executeLargeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public long executeLargeUpdate(String sql, String[] keys) throws SQLException {
    return update(
        sql, text -> inner.executeLargeUpdate(text, keys), (c, s) -> c.prepareStatement(s, keys));
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    inner.addBatch(sql);
    batch.add(sql);
  }

  @Override
  public void clearBatch() throws SQLException {
    inner.clearBatch();
    batch.clear();
  }

  @Override
  public int[] executeBatch() throws SQLException {
    Optional<Batch> steps = takeBatch();
    return steps.isPresent() ? steps.get().runSmall() : passing(inner::executeBatch);
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    Optional<Batch> steps = takeBatch();
    return steps.isPresent() ? steps.get().run() : passing(inner::executeLargeBatch);
  }

  /**
   * The steps of the batch, if one needs the driver; else the inner statement runs it as it stands.
   */
  Optional<Batch> takeBatch() throws SQLException {
    List<String> statements = List.copyOf(batch);
    batch.clear();
    beginExecution(false);
    hold(null);
    translateBy(UserStatement.MISSING.translation());
    for (String sql : statements) {
      if (needsDriver(sql)) {
        inner.clearBatch();
        return Optional.of(
            new Batch(
                statements.stream()
                    .<SqlAction<Long>>map(s -> () -> executeLargeUpdate(s))
                    .toList()));
      }
    }
    return Optional.empty();
  }

  private boolean needsDriver(String sql) {
    try {
      UserStatement user = connection.read(sql, false);
      return user.match().isPresent() || user.translation().isNeeded();
    } catch (SQLException mayDependOnEarlierSteps) {
      return true;
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    ResultSet rows = results.getResultSet();
    return rows == null ? null : own(rows);
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    return new MatchResultSet(this, results.getGeneratedKeys());
  }

  @Override
  public int getUpdateCount() throws SQLException {
    return results.getUpdateCount();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    return results.getLargeUpdateCount();
  }

  @Override
  public boolean getMoreResults() throws SQLException {
    return results.getMoreResults();
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    return results.getMoreResults(current);
  }

  private List<String> matchWarnings() throws SQLException {
    Database.Prepared current = match;
    return current == null ? List.of() : current.warnings();
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    return warnings.chain(matchWarnings(), results.getWarnings());
  }

  @Override
  public void clearWarnings() throws SQLException {
    results.clearWarnings();
    warnings.clear(matchWarnings());
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    inner.setQueryTimeout(seconds);
    timeoutSeconds = seconds;
  }

  @Override
  public void cancel() throws SQLException {
    Database.Prepared current = match;
    running.forEach(Cancellation::cancel);
    if (current == null) {
      connection.database().cancel(inner);
    } else {
      current.cancel();
    }
    if (fetching.get()) {
      connection.database().cancelFetch();
    }
  }

  @Override
  public void close() throws SQLException {
    try (inner) {
      if (fetching.get() && !inner.isClosed()) {
        cancel();
      }
      hold(null);
    }
  }
}
