package org.rollingmatch.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Parameters;

/** A prepared statement without a match: the inner driver's own. */
class PassedStatement extends MatchStatement implements ForwardingPreparedStatement {
  private final UserStatement text;
  private final PreparedStatement inner;

  PassedStatement(MatchConnection connection, UserStatement text, PreparedStatement inner) {
    super(connection, inner);
    this.text = text;
    translateBy(text.translation());
    this.inner = inner;
  }

  @Override
  public final PreparedStatement innerPrepared() {
    return inner;
  }

  @Override
  public final void set(int index, Parameters.Setter setter) throws SQLException {
    setter.set(inner, index);
  }

  @Override
  public final <T> Supplier<T> keep(T value, long length) {
    return () -> value;
  }

  private PreparedStatement ready() throws SQLException {
    beginExecution(false);
    getConnection().database().beforeStatement(text.sql());
    return inner;
  }

  /** The inner driver refuses other SQL on a prepared statement. */
  @Override
  final <T> T run(
      String other, UserStatement.Pass<T> passed, Database.Preparer preparer, Database.Call<T> call)
      throws SQLException {
    return passed.with(other);
  }

  @Override
  final Optional<Batch> takeBatch() throws SQLException {
    ready();
    return inSqlTerms(
        () -> {
          text.translation().checkBatch();
          return Optional.empty();
        });
  }

  @Override
  public final ResultSet executeQuery() throws SQLException {
    return own(passing(() -> ready().executeQuery()));
  }

  @Override
  public final boolean execute() throws SQLException {
    return passing(() -> ready().execute());
  }

  @Override
  public final int executeUpdate() throws SQLException {
    return passing(() -> ready().executeUpdate());
  }

  @Override
  public final long executeLargeUpdate() throws SQLException {
    return passing(() -> ready().executeLargeUpdate());
  }
}
