package org.rollingmatch.jdbc.server;

import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.jdbc.backend.Cancellation;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.Parameters;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.bind.MatchTarget;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * One execution of a statement with matches, or one look at its metadata. The calls are {@link
 * #rewrite}; {@link #runMatches}, if rows are wanted; {@link #prepare}; {@link #finish}, if it is
 * to be run; and {@link #close}.
 */
public final class Execution implements AutoCloseable {

  private final ParsedStatement text;
  private final SqlRunner runner;
  private final boolean givesNoRow;
  private final List<ServerMatch> matches = new ArrayList<>();
  private boolean succeeded;

  /** Begins. Parameters that have no value are NULL. */
  public Execution(
      ServerDialect server, ParsedStatement text, Parameters parameters, Cancellation cancellation)
      throws SQLException {

    this.text = text;
    this.givesNoRow = text.needsNoRow();
    Transaction transaction = server.begin(text.tokens());
    this.runner =
        new SqlRunner(
            server, transaction, cancellation, parameters.setters(), text.parameterCount());
  }

  /** Checks the matches' names and types, and gives the SQL that takes their results. */
  public ParsedStatement.Rewritten rewrite() throws SQLException {
    return text.rewrite(
        new MatchTarget() {
          @Override
          public List<String> columnNames(String query) throws SQLException {
            return runner.labels(query);
          }

          @Override
          public boolean readsCountingView(String query) throws SQLException {
            return runner.server().readsCountingView(runner, query);
          }

          @Override
          public boolean isVolatile(String query) throws SQLException {
            return runner.server().isVolatile(runner, query);
          }

          @Override
          public List<String> primaryKey(String table) throws SQLException {
            return runner.server().primaryKey(runner, table);
          }

          @Override
          public StandIn standIn(SqlMatch sql, List<String> aliases, boolean chained)
              throws SQLException {
            boolean sharesRead = chained && !runner.transaction().hasOneSnapshot();
            ServerMatch match =
                new ServerMatch(
                    runner,
                    sql,
                    aliases,
                    sharesRead ? Optional.of(matches.get(matches.size() - 1)) : Optional.empty());
            matches.add(match);
            return match.standIn(text.mode() != ParsedStatement.Mode.RUN);
          }
        });
  }

  /** Runs the matches, each after those that it reads, and returns their warnings. */
  public List<String> runMatches() throws SQLException {
    List<String> warnings = new ArrayList<>();
    if (!givesNoRow) {
      for (ServerMatch match : matches) {
        warnings.addAll(match.run());
      }
    }
    return warnings;
  }

  /** A statement with its parameters set. The caller closes it. */
  public PreparedStatement prepare(String sql, Database.Preparer preparer) throws SQLException {
    return runner.prepare(runner.server().withFastSearches(runner, sql), preparer);
  }

  /**
   * The user's parameters, each as the server sees it in the first of our statements that has it.
   *
   * @param opened collects statements that must stay open while the metadata is used
   */
  public ParameterMetaData parameters(String sql, List<Statement> opened) throws SQLException {
    List<String> statements = new ArrayList<>(List.of(sql));
    matches.forEach(match -> statements.addAll(match.statements()));
    return SpreadParameters.describe(runner, statements, text.parameterCount(), opened);
  }

  /** The fetch size that the user's statement must have, given the one that they asked for. */
  public int fetchSize(int wanted) {
    return runner.transaction().fetchSize(wanted);
  }

  /** Runs the user's statement. Under auto-commit, closing then commits it. */
  public <T> T finish(Statement statement, SqlAction<T> work) throws SQLException {
    runner.transaction().beforeStatement();
    T result = runner.watch(statement, work);
    succeeded = true;
    return result;
  }

  @Override
  public void close() throws SQLException {
    try {
      matches.forEach(ServerMatch::close);
    } finally {
      runner.transaction().end(succeeded);
    }
  }
}
