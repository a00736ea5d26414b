package org.rollingmatch.jdbc.embedded;

import static java.util.Objects.requireNonNull;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.h2.jdbc.JdbcResultSet;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.h2.internal.Internals;
import org.rollingmatch.h2.table.StatementMatches;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A statement with a match on an {@link EmbeddedH2}. */
final class EmbeddedStatement implements Database.Prepared {
  private final EmbeddedH2 database;
  private final ParsedStatement text;
  private final Database.Preparer preparer;

  /** A statement that is never run. H2 turns the arguments of its setters into values. */
  private @Nullable PreparedStatement converter;

  /** What has been applied to the converter. */
  private final Map<Integer, Parameters.Setter> applied = new HashMap<>();

  private volatile EmbeddedH2.@Nullable Plan plan;
  private volatile @Nullable PreparedStatement statement;

  EmbeddedStatement(EmbeddedH2 database, ParsedStatement text, Database.Preparer preparer) {
    this.database = database;
    this.text = text;
    this.preparer = preparer;
  }

  private List<@Nullable Value> values(Parameters parameters) throws SQLException {
    if (text.parameterCount() == 0) {
      return List.of();
    } else if (converter == null) {
      converter =
          database.connection().prepareStatement("CALL ?" + text.parameterCount() + " IS NULL");
    }
    for (Map.Entry<Integer, Parameters.Setter> entry : parameters.setters().entrySet()) {
      if (!entry.getValue().equals(applied.get(entry.getKey()))) {
        entry.getValue().set(converter, entry.getKey());
        applied.put(entry.getKey(), entry.getValue());
      }
    }
    return Internals.parameterValues(converter);
  }

  private EmbeddedH2.Plan planFor(List<@Nullable Value> values, Cancellation cancellation)
      throws SQLException {
    EmbeddedH2.Plan current = plan;
    if (current != null && current.matches().fits(values)) {
      return current;
    }
    dropPlan();
    EmbeddedH2.Plan taken = database.take(text, values, cancellation);
    plan = taken;
    try {
      statement = taken.matches().attached(() -> prepare(taken.matches(), taken.rewritten()));
    } catch (SQLException e) {
      dropPlan();
      throw reword(e);
    }
    return taken;
  }

  private PreparedStatement prepare(StatementMatches matches, ParsedStatement.Rewritten rewritten)
      throws SQLException {
    PreparedStatement prepared =
        preparer.prepare(database.connection(), database.forH2(rewritten.sql()));
    matches.willExecute(Internals.parsed(prepared));
    return prepared;
  }

  /** The statement for metadata, which must not disturb a result that is open. */
  private PreparedStatement described(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    if (statement == null) {
      plan(parameters, cancellation);
    }
    return requireNonNull(statement);
  }

  @Override
  public @Nullable ResultSetMetaData columns(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    return described(parameters, cancellation).getMetaData();
  }

  @Override
  public ParameterMetaData parameters(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    return described(parameters, cancellation).getParameterMetaData();
  }

  /** H2 also watches the timeout itself: the user's statement has put it in the session. */
  @Override
  public <T> T execute(Parameters parameters, Cancellation cancellation, Database.Call<T> call)
      throws SQLException {
    List<@Nullable Value> values = values(parameters);
    EmbeddedH2.Plan current = planFor(values, cancellation);
    PreparedStatement prepared = requireNonNull(statement);
    StatementMatches matches = current.matches();

    boolean fetchesLater = false;
    try {
      for (int i = 0; i < values.size(); i++) {
        prepared.setObject(i + 1, values.get(i));
      }
      T result =
          matches.attached(
              () -> {
                matches.begin(values, cancellation::isRequested);
                return run(prepared, call);
              });
      fetchesLater = hasLazyResult(prepared);
      return result;
    } catch (SQLException e) {
      throw reword(e);
    } finally {
      if (!fetchesLater) {
        matches.release();
      }
    }
  }

  @Override
  public void plan(Parameters parameters, Cancellation cancellation) throws SQLException {
    planFor(values(parameters), cancellation);
  }

  @Override
  public List<ParsedStatement.Plan> plans() {
    return requireNonNull(plan).rewritten().plans();
  }

  /** Whether rows are computed as they are fetched, after the execution has returned. */
  private static boolean hasLazyResult(PreparedStatement prepared) throws SQLException {
    return prepared.getResultSet() instanceof JdbcResultSet rows && rows.getResult().isLazy();
  }

  private static <T> T run(PreparedStatement prepared, Database.Call<T> call) throws SQLException {
    T result = call.on(prepared);
    if (hasLazyResult(prepared)) {
      // Looking for a first row runs the match now, so that its errors and warnings are not late.
      prepared.getResultSet().isBeforeFirst();
    }
    return result;
  }

  @Override
  public List<String> warnings() {
    EmbeddedH2.Plan current = plan;
    return current == null ? List.of() : current.matches().warnings();
  }

  @Override
  public void cancel() throws SQLException {
    PreparedStatement prepared = statement;
    if (prepared != null) {
      database.cancel(prepared);
    }
  }

  @Override
  public void release() {
    EmbeddedH2.Plan current = plan;
    if (current != null) {
      current.matches().release();
    }
  }

  @Override
  public SQLException reword(SQLException e) {
    return H2Errors.reword(text, e);
  }

  private void dropPlan() throws SQLException {
    EmbeddedH2.Plan current = plan;
    PreparedStatement prepared = statement;
    plan = null;
    statement = null;
    // Closing waits for an execution in another thread, which may still use the plan.
    try {
      if (prepared != null) {
        prepared.close();
      }
    } finally {
      if (current != null) {
        database.giveBack(text, current);
      }
    }
  }

  @Override
  public void close() throws SQLException {
    dropPlan();
    if (converter != null) {
      converter.close();
    }
  }
}
