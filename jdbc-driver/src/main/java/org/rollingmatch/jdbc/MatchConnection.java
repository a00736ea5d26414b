package org.rollingmatch.jdbc;

import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.SessionVariables;
import org.rollingmatch.jdbc.backend.Translation;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A connection whose statements may hold the clause. */
final class MatchConnection implements ForwardingConnection, Wrapping {
  private final Database database;
  private final SessionVariables variables;

  MatchConnection(Database database) {
    this.database = database;
    this.variables = new SessionVariables(database);
    database.checkViewFilesBy(variables::check);
  }

  @Override
  public Connection inner() {
    return database.connection();
  }

  Database database() {
    return database;
  }

  SessionVariables variables() {
    return variables;
  }

  /**
   * Reads the user's SQL.
   *
   * @param prepared whether it is for a PreparedStatement
   */
  UserStatement read(@Nullable String sql, boolean prepared) throws SQLException {
    if (sql == null) {
      return UserStatement.MISSING;
    }
    variables.check(sql);
    database.beforeStatement(sql);
    variables.note(sql);
    try {
      Translation translation = database.translate(sql);
      Optional<ParsedStatement> match =
          ParsedStatement.mayHaveMatch(translation.sql()) && !inner().isClosed()
              ? ParsedStatement.find(
                  database.unescape(translation.sql(), prepared), database.dialect())
              : Optional.empty();
      return new UserStatement(
          sql, translation, match, match.isEmpty() ? translation.passed() : sql);
    } catch (MatchException e) {
      throw e.toSqlException();
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    return new MatchStatement(this, inner().createStatement());
  }

  @Override
  public Statement createStatement(int type, int concurrency) throws SQLException {
    return new MatchStatement(this, inner().createStatement(type, concurrency));
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    return new MatchStatement(this, inner().createStatement(type, concurrency, holdability));
  }

  private PreparedStatement prepare(String sql, Database.Preparer preparer) throws SQLException {
    UserStatement text = read(sql, true);
    return text.match().isEmpty()
        ? new PassedStatement(
            this, text, text.prepare(s -> preparer.prepare(inner(), s == null ? sql : s)))
        : MatchPreparedStatement.prepare(this, inner().createStatement(), text, preparer);
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    return prepare(sql, Connection::prepareStatement);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int keys) throws SQLException {
    return prepare(sql, (connection, text) -> connection.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int[] keys) throws SQLException {
    return prepare(sql, (connection, text) -> connection.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, String[] keys) throws SQLException {
    return prepare(sql, (connection, text) -> connection.prepareStatement(text, keys));
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency)
      throws SQLException {
    return prepareStatement(sql, type, concurrency, inner().getHoldability());
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    UserStatement text = read(sql, true);
    if (text.match().isEmpty()) {
      return new PassedStatement(
          this,
          text,
          text.prepare(s -> inner().prepareStatement(s, type, concurrency, holdability)));
    }
    Statement settings = inner().createStatement(type, ResultSet.CONCUR_READ_ONLY, holdability);
    return MatchPreparedStatement.prepare(this, settings, text, MatchStatement.like(settings));
  }

  @Override
  public CallableStatement prepareCall(String sql) throws SQLException {
    return prepareCall(sql, ResultSet.TYPE_FORWARD_ONLY, ResultSet.CONCUR_READ_ONLY);
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency) throws SQLException {
    return prepareCall(sql, type, concurrency, inner().getHoldability());
  }

  @Override
  public CallableStatement prepareCall(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    UserStatement text = read(sql, true);
    if (text.match().isPresent()) {
      throw UNSUPPORTED
          .error("prepareCall cannot run a match. Use prepareStatement.")
          .toSqlException();
    }
    return new PassedCall(
        this, text, text.prepare(s -> inner().prepareCall(s, type, concurrency, holdability)));
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    return MatchMetaData.around(this, inner().getMetaData());
  }

  @Override
  public void close() throws SQLException {
    database.close();
  }
}
