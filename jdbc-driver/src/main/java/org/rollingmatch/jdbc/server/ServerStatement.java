package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A statement with a match on a {@link ServerDatabase}. Each execution plans it anew. */
final class ServerStatement implements Database.Prepared {
  private interface Step<T> {
    T in(Execution execution, ParsedStatement.Rewritten rewritten) throws SQLException;
  }

  private final ServerDialect server;
  private final Lock lock;
  private final ParsedStatement text;
  private final Database.Preparer preparer;

  /** The inner statements behind the metadata. */
  private final List<Statement> described = new ArrayList<>();

  private @Nullable ResultSetMetaData columns;
  private @Nullable ParameterMetaData parameterTypes;
  private @Nullable PreparedStatement statement;
  private @Nullable Execution executing;

  private List<String> warnings = List.of();
  private List<ParsedStatement.Plan> plans = List.of();

  ServerStatement(
      ServerDialect server, Lock lock, ParsedStatement text, Database.Preparer preparer) {
    this.server = server;
    this.lock = lock;
    this.text = text;
    this.preparer = preparer;
  }

  /**
   * Does work with the inner driver, which may fail in unchecked ways once the connection is gone.
   */
  static <T> T onOpenConnection(ServerDialect server, SqlAction<T> work) throws SQLException {
    try {
      return work.run();
    } catch (RuntimeException e) {
      Optional<SQLException> checked = server.checked(e);
      if (checked.isPresent()) {
        throw checked.get();
      }
      if (server.connection().isClosed()) {
        throw new SQLNonTransientConnectionException("The connection is closed.", "08003", e);
      }
      throw e;
    }
  }

  private <T> T run(Parameters parameters, Cancellation cancellation, Step<T> step)
      throws SQLException {
    return onOpenConnection(server, () -> runLocked(parameters, cancellation, step));
  }

  private <T> T runLocked(Parameters parameters, Cancellation cancellation, Step<T> step)
      throws SQLException {
    lock.lock();
    try (Execution execution = new Execution(server, text, parameters, cancellation)) {
      ParsedStatement.Rewritten rewritten = execution.rewrite();
      plans = rewritten.plans();
      return step.in(execution, rewritten);
    } catch (SQLException e) {
      throw reword(e);
    } catch (MatchException e) {
      throw e.toSqlException();
    } finally {
      executing = null;
      lock.unlock();
    }
  }

  @Override
  public @Nullable ResultSetMetaData columns(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    if (columns == null) {
      columns =
          run(
                  parameters,
                  cancellation,
                  (execution, rewritten) -> {
                    PreparedStatement prepared = execution.prepare(rewritten.sql(), preparer);
                    described.add(prepared);
                    return Optional.ofNullable(prepared.getMetaData());
                  })
              .orElse(null);
    }
    return columns;
  }

  @Override
  public ParameterMetaData parameters(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    if (parameterTypes == null) {
      parameterTypes =
          run(
              parameters,
              cancellation,
              (execution, rewritten) -> execution.parameters(rewritten.sql(), described));
    }
    return parameterTypes;
  }

  @Override
  public <T> T execute(Parameters parameters, Cancellation cancellation, Database.Call<T> call)
      throws SQLException {
    closeStatement();
    warnings = List.of();
    return run(
        parameters,
        cancellation,
        (execution, rewritten) -> {
          warnings = execution.runMatches();
          PreparedStatement prepared = execution.prepare(rewritten.sql(), preparer);
          statement = prepared;
          executing = execution;
          return execution.finish(prepared, () -> call.on(prepared));
        });
  }

  @Override
  public void plan(Parameters parameters, Cancellation cancellation) throws SQLException {
    run(parameters, cancellation, (execution, rewritten) -> rewritten);
  }

  @Override
  public List<ParsedStatement.Plan> plans() {
    return plans;
  }

  @Override
  public int fetchSize(int wanted) {
    return requireNonNull(executing).fetchSize(wanted);
  }

  @Override
  public List<String> warnings() {
    return warnings;
  }

  @Override
  public SQLException reword(SQLException e) {
    return server.reword(text, e);
  }

  private void closeStatement() throws SQLException {
    if (statement != null) {
      statement.close();
      statement = null;
    }
  }

  @Override
  public void close() throws SQLException {
    closeStatement();
    for (Statement each : described) {
      each.close();
    }
  }
}
