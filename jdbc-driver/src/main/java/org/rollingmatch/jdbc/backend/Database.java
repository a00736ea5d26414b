package org.rollingmatch.jdbc.backend;

import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.MatchStatement;
import org.rollingmatch.jdbc.embedded.EmbeddedH2;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;
import org.rollingmatch.jdbc.server.ServerDatabase;
import org.rollingmatch.jdbc.server.h2.H2Server;
import org.rollingmatch.jdbc.server.postgresql.PostgreSql;

/** What differs between the databases that the driver runs on. There is one for each connection. */
public interface Database extends AutoCloseable {
  /** Makes an inner statement of the kind that the user asked for: scrollable, with keys. */
  interface Preparer {
    PreparedStatement prepare(Connection connection, String sql) throws SQLException;
  }

  /** Executes an inner statement whose parameters are set. */
  interface Call<T> {
    T on(PreparedStatement statement) throws SQLException;
  }

  /** A statement with a match, as one JDBC statement holds it. It may be executed many times. */
  interface Prepared extends AutoCloseable {
    /** The columns of its result, without executing; null if it gives none. */
    @Nullable ResultSetMetaData columns(Parameters parameters) throws SQLException;

    ParameterMetaData parameters(Parameters parameters) throws SQLException;

    /**
     * Runs the matches and the statement around them.
     *
     * @param timeoutSeconds for all of that together; 0 for none
     */
    <T> T execute(Parameters parameters, int timeoutSeconds, Call<T> call) throws SQLException;

    /**
     * During an execution, the fetch size for its result, given the one that the user asked for.
     */
    default int fetchSize(int wanted) {
      return wanted;
    }

    /** The warnings of the last execution, so far. */
    List<String> warnings();

    /** Stops an execution that is running on another thread; otherwise does nothing. */
    void cancel() throws SQLException;

    /** Frees what the last execution holds, once its result is closed. */
    void release() throws SQLException;

    /** An error of the inner driver about our SQL, as one about the user's. */
    SQLException reword(SQLException e);

    @Override
    void close() throws SQLException;
  }

  /** The kind of database behind an inner driver's connection. */
  static Database of(Connection connection) throws SQLException {
    if (connection instanceof JdbcConnection h2) {
      return h2.getSession() instanceof SessionLocal
          ? new EmbeddedH2(h2)
          : new ServerDatabase(new H2Server(h2));
    } else if (connection.getClass().getName().equals("org.postgresql.jdbc.PgConnection")) {
      return new ServerDatabase(new PostgreSql(connection));
    }
    return new OtherDatabase(connection);
  }

  Connection connection();

  SqlDialect dialect() throws SQLException;

  /**
   * The statement as the database reads it, with JDBC's escapes resolved if they would hinder.
   *
   * @param prepared whether it is for a PreparedStatement
   */
  default String unescape(String sql, boolean prepared) throws SQLException {
    return sql;
  }

  /** Takes a statement with a match. Its names need not be checked until it is used. */
  Prepared prepare(ParsedStatement text, Preparer preparer) throws SQLException;

  /** Called before any statement is prepared or executed. */
  default void beforeStatement(String sql) throws SQLException {}

  /** Does something that must not become part of a match that another thread is running. */
  default <T> T betweenMatches(MatchStatement.Action<T> action) throws SQLException {
    return action.run();
  }

  /** The warnings of the function ROLLING_MATCH in the last statement, unless they were taken. */
  default List<String> takeFunctionWarnings() throws SQLException {
    return List.of();
  }

  /** Stops what an inner statement is doing, and nothing that comes after. */
  default void cancel(Statement statement) throws SQLException {
    statement.cancel();
  }

  /** Called on a cancel too, if the statement is computing rows at that moment. */
  default void cancelFetch() {}

  /** Called before any method of {@link DatabaseMetaData}. */
  default void beforeMetadata(String method, @Nullable Object @Nullable [] arguments)
      throws SQLException {}

  /** Warnings that reading the database's tables has raised since the last call. */
  default List<String> takeWarnings() {
    return List.of();
  }

  /** The URL to report, after our prefix. */
  default String url() throws SQLException {
    return connection().getMetaData().getURL().substring("jdbc:".length());
  }

  @Override
  default void close() throws SQLException {
    connection().close();
  }
}
