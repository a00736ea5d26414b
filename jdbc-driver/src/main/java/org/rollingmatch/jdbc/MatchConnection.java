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
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** A connection whose statements may hold the clause. */
final class MatchConnection implements ForwardingConnection, Wrapping {
  private final Database database;
  private final SessionVariables variables;

  MatchConnection(Database database) {
    this.database = database;
    this.variables = new SessionVariables(database);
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
   * The statement as one with a match; empty if it is the database's own.
   *
   * @param prepared whether it is for a PreparedStatement
   */
  Optional<ParsedStatement> find(@Nullable String sql, boolean prepared) throws SQLException {
    if (sql == null) {
      return Optional.empty();
    }
    database.beforeStatement(sql);
    variables.note(sql);
    try {
      return ParsedStatement.mayHaveMatch(sql) && !inner().isClosed()
          ? ParsedStatement.find(database.unescape(sql, prepared), database.dialect())
          : Optional.empty();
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
    Optional<ParsedStatement> text = find(sql, true);
    return text.isEmpty()
        ? new PassedStatement(this, sql, preparer.prepare(inner(), sql))
        : MatchPreparedStatement.prepare(this, inner().createStatement(), text.get(), preparer);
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
    Optional<ParsedStatement> text = find(sql, true);
    if (text.isEmpty()) {
      return new PassedStatement(
          this, sql, inner().prepareStatement(sql, type, concurrency, holdability));
    }
    Statement settings = inner().createStatement(type, ResultSet.CONCUR_READ_ONLY, holdability);
    return MatchPreparedStatement.prepare(
        this, settings, text.get(), MatchStatement.like(settings));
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
    if (find(sql, true).isPresent()) {
      throw UNSUPPORTED
          .error("prepareCall cannot run a match. Use prepareStatement.")
          .toSqlException();
    }
    return new PassedCall(this, sql, inner().prepareCall(sql, type, concurrency, holdability));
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
