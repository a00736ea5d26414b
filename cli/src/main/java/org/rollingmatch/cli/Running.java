package org.rollingmatch.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;

/**
 * One statement of a script while it runs: its warnings, its progress, and the way to cancel it.
 */
final class Running implements AutoCloseable {
  /** Work with a new JDBC statement. */
  interface Work<T> {
    T with(Statement statement) throws SQLException, IOException;
  }

  private final Connection connection;
  private final Progress progress;
  private final Set<String> warnings = new LinkedHashSet<>();
  private volatile @Nullable Statement statement;
  private volatile boolean canceled;

  Running(Connection connection, PrintStream err) {
    this.connection = connection;
    this.progress = new Progress(err, StandardStream.ERROR.isTerminal());
  }

  /**
   * Does work that a cancel stops, and keeps its warnings. Those often explain an error, so a
   * failure keeps them too.
   */
  <T> T inStatement(Work<T> work) throws SQLException, IOException {
    try (Statement made = connection.createStatement()) {
      statement = made;
      checkCanceled();
      try {
        return work.with(made);
      } finally {
        // A statement such as SHUTDOWN closes the connection, after which getWarnings would throw.
        for (SQLWarning next = connection.isClosed() ? null : made.getWarnings();
            next != null;
            next = next.getNextWarning()) {
          warn(String.valueOf(next.getMessage()));
        }
      }
    }
  }

  Progress progress() {
    return progress;
  }

  void warn(String warning) {
    warnings.add(warning);
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** May be called from any thread. */
  void cancel() throws SQLException {
    canceled = true;
    Statement current = statement;
    if (current != null && !current.isClosed()) {
      current.cancel();
    }
  }

  void checkCanceled() {
    if (canceled) {
      throw Fault.CANCELED.error("The statement was canceled.");
    }
  }

  @Override
  public void close() {
    progress.close();
  }
}
