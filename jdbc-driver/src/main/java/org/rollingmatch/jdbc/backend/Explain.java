package org.rollingmatch.jdbc.backend;

import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.operator.MatchProfile;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * EXPLAIN or EXPLAIN ANALYZE of a statement with a match. Its one row is a result of the inner
 * driver's.
 */
public final class Explain implements Database.Prepared {
  private static final int FETCH_ROWS = 10_000;

  private final Database database;
  private final Database.Prepared explained;
  private final boolean runs;
  private final PreparedStatement result;

  private Explain(
      Database database, Database.Prepared explained, boolean runs, PreparedStatement result) {
    this.database = database;
    this.explained = explained;
    this.runs = runs;
    this.result = result;
  }

  /** Takes any statement with a match, whether or not it begins with EXPLAIN. */
  public static Database.Prepared prepare(
      Database database, ParsedStatement text, Database.Preparer preparer) throws SQLException {
    if (text.mode() == ParsedStatement.Mode.RUN) {
      return database.prepare(text, preparer);
    }
    return new Explain(
        database,
        database.prepare(text, Connection::prepareStatement),
        text.mode() == ParsedStatement.Mode.ANALYZE,
        preparer.prepare(database.connection(), "SELECT CAST(? AS VARCHAR) AS PLAN"));
  }

  @Override
  public @Nullable ResultSetMetaData columns(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    explained.columns(parameters, cancellation);
    return database.betweenMatches(result::getMetaData);
  }

  @Override
  public ParameterMetaData parameters(Parameters parameters, Cancellation cancellation)
      throws SQLException {
    return explained.parameters(parameters, cancellation);
  }

  @Override
  public <T> T execute(Parameters parameters, Cancellation cancellation, Database.Call<T> call)
      throws SQLException {
    StringJoiner text = new StringJoiner("\n");
    if (runs) {
      try (MatchProfile profile = new MatchProfile()) {
        explained.execute(parameters, cancellation, this::runToEnd);
        for (ParsedStatement.Plan plan : explained.plans()) {
          text.add(plan.text())
              .add(
                  "  "
                      + profile
                          .of(plan.match())
                          .map(MatchProfile.Work::describe)
                          .orElse("Not run"));
        }
      } finally {
        explained.release();
      }
    } else {
      explained.plan(parameters, cancellation);
      explained.plans().forEach(plan -> text.add(plan.text()));
    }
    result.setString(1, text.toString());
    return database.betweenMatches(() -> call.on(result));
  }

  private boolean runToEnd(PreparedStatement statement) throws SQLException {
    statement.setFetchSize(explained.fetchSize(FETCH_ROWS));
    boolean more = statement.execute();
    ResultSet rows = statement.getResultSet();
    while (more) {
      more = rows.next();
    }
    return true;
  }

  @Override
  public void plan(Parameters parameters, Cancellation cancellation) throws SQLException {
    explained.plan(parameters, cancellation);
  }

  @Override
  public List<ParsedStatement.Plan> plans() {
    return explained.plans();
  }

  @Override
  public List<String> warnings() {
    return runs ? explained.warnings() : List.of();
  }

  @Override
  public void cancel() throws SQLException {
    explained.cancel();
  }

  @Override
  public SQLException reword(SQLException e) {
    return explained.reword(e);
  }

  @Override
  public void close() throws SQLException {
    try (result) {
      explained.close();
    }
  }
}
