package org.rollingmatch.cli;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Family;
import org.rollingmatch.files.engine.ResultDescription;
import org.rollingmatch.jdbc.CommandLineAccess;

/** The connection of one run, with what the command line needs of it beyond JDBC. */
final class Session implements AutoCloseable {
  private final Connection connection;
  private final CommandLineAccess access;
  private ResultDescription lastResult = ResultDescription.NONE;

  Session(Connection connection, RunLog log) {
    this.connection = connection;
    this.access = new CommandLineAccess(connection);
    access
        .files()
        .ifPresent(
            files -> {
              files.announceFilesTo(log::read);
              files.describeResultsTo(described -> lastResult = described);
            });
  }

  Connection connection() {
    return connection;
  }

  SqlDialect dialect() throws SQLException {
    return access.dialect();
  }

  /** Whose rules for quotes and comments apply when text is split into statements. */
  Family family() throws SQLException {
    return dialect().family() == Family.POSTGRESQL ? Family.POSTGRESQL : Family.H2;
  }

  /** Gives a variable a text, which is bound and so never read as SQL. */
  void set(String name, String value) throws SQLException {
    if (!dialect().has(SqlDialect.Ability.VARIABLES)) {
      throw new Failure(
          "--set needs a database that has variables: H2 or files. Here, put the value in a"
              + " table.");
    }
    try (PreparedStatement statement =
        connection.prepareStatement("SET @" + SqlDialect.quote(dialect().fold(name)) + " = ?")) {
      statement.setString(1, value);
      statement.execute();
    }
  }

  /** Whether {@link #lastResult} knows anything. */
  boolean describesResults() {
    return access.files().isPresent();
  }

  /**
   * Call it before a statement. One such as CALL gives rows, but no description to replace the
   * last.
   */
  void forgetResult() {
    lastResult = ResultDescription.NONE;
  }

  /** The labels and formats of the last query's result. */
  ResultDescription lastResult() {
    return lastResult;
  }

  /** Runs a query and reads its rows, of which a server then sends only a fetch size at a time. */
  <T> T streaming(Running running, Running.Work<T> reading) throws SQLException, IOException {
    try {
      return access.streaming(
          () -> {
            try {
              return running.inStatement(reading);
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          });
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
