package org.rollingmatch.jdbc.backend;

import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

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

  /** Throws if it refuses a text. */
  interface SqlCheck {
    void check(String sql) throws SQLException;
  }

  /** A statement with a match, as one JDBC statement holds it. It may be executed many times. */
  interface Prepared extends AutoCloseable {
    /** The columns of its result, without executing; null if it gives none. */
    @Nullable ResultSetMetaData columns(Parameters parameters, Cancellation cancellation)
        throws SQLException;

    ParameterMetaData parameters(Parameters parameters, Cancellation cancellation)
        throws SQLException;

    /** Runs the matches and the statement around them, all under one cancel and deadline. */
    <T> T execute(Parameters parameters, Cancellation cancellation, Call<T> call)
        throws SQLException;

    /** Plans the matches as an execution would, and runs nothing. */
    void plan(Parameters parameters, Cancellation cancellation) throws SQLException;

    /** The plans that were last made or executed. */
    List<ParsedStatement.Plan> plans();

    /**
     * During an execution, the fetch size for its result, given the one that the user asked for.
     */
    default int fetchSize(int wanted) {
      return wanted;
    }

    /** The warnings of the last execution, so far. */
    List<String> warnings();

    /**
     * Called on a cancel, for work that a {@link Cancellation} does not reach: computing rows
     * inside an embedded database.
     */
    default void cancel() throws SQLException {}

    /** Frees what the last execution holds, once its result is closed. */
    default void release() throws SQLException {}

    /** An error of the inner driver about our SQL, as one about the user's. */
    SQLException reword(SQLException e);

    @Override
    void close() throws SQLException;
  }

  /** What every URL of the driver starts with. */
  String URL_PREFIX = "jdbc:rollingmatch:";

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

  /** A statement in the database's own SQL. Call {@link #beforeStatement} first. */
  default Translation translate(String sql) throws SQLException {
    return new Translation.None(sql);
  }

  /** Takes a statement with a match. Its names need not be checked until it is used. */
  Prepared prepare(ParsedStatement text, Preparer preparer) throws SQLException;

  /** A copy of a parameter's value, if it is an object of the inner driver's that can change. */
  default <T extends Cloneable> T copy(T value) {
    return value;
  }

  /** Called before any statement is prepared or executed. */
  default void beforeStatement(String sql) throws SQLException {}

  /** Does something that must not become part of a match that another thread is running. */
  default <T> T betweenMatches(SqlAction<T> action) throws SQLException {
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

  /** Moves one of its results to the next row. */
  default boolean next(ResultSet rows) throws SQLException {
    return rows.next();
  }

  /** Called on a cancel too, if the statement is computing rows at that moment. */
  default void cancelFetch() {}

  /** Called before any method of {@link DatabaseMetaData}. */
  default void beforeMetadata(String method, @Nullable Object @Nullable [] arguments)
      throws SQLException {}

  /** Warnings about the tables of a statement that has just failed, which may explain why. */
  default List<String> warningsOfFailure() {
    return List.of();
  }

  /** Called when a statement without a match has been executed. */
  default void afterExecution(Statement statement) throws SQLException {}

  /** Warnings that reading the database's tables has raised since the last call. */
  default List<String> takeWarnings() {
    return List.of();
  }

  /** Has the SQL of each view file checked, whenever a statement reads it. */
  default void checkViewFilesBy(SqlCheck check) {}

  /** Runs a query and reads all its rows, so that a fetch size can bound how many are held. */
  default <T> T streaming(SqlAction<T> reading) throws SQLException {
    return reading.run();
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
