package org.rollingmatch.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.files.FileDatabase;
import org.rollingmatch.jdbc.backend.Database;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.folder.FolderDatabase;

/** What the command line needs of a connection beyond JDBC. This is not part of the API. */
public final class CommandLineAccess {
  private final Optional<MatchConnection> connection;

  /** Takes any connection of the driver, and has it refuse variables that nothing set. */
  public CommandLineAccess(Connection connection) {
    this.connection =
        connection instanceof MatchConnection ours ? Optional.of(ours) : Optional.empty();
    this.connection.ifPresent(ours -> ours.variables().beStrict());
  }

  /** The folders behind a {@code files:} URL. */
  public Optional<FileDatabase> files() {
    return connection
        .map(MatchConnection::database)
        .filter(FolderDatabase.class::isInstance)
        .map(database -> ((FolderDatabase) database).files());
  }

  public SqlDialect dialect() throws SQLException {
    return connection.isPresent() ? connection.get().database().dialect() : SqlDialect.STANDARD;
  }

  /** See {@link Database#streaming}. */
  public <T> T streaming(SqlAction<T> reading) throws SQLException {
    return connection.isPresent() ? connection.get().database().streaming(reading) : reading.run();
  }
}
