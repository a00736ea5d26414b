package org.rollingmatch.jdbc.server.postgresql;

import static java.util.stream.Collectors.joining;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.server.Transaction;

/**
 * An execution's part of a PostgreSQL transaction. Any error aborts a transaction there, so all
 * before the user's own statement runs under a savepoint.
 */
final class PostgreSqlTransaction implements Transaction {
  private static final String SAVEPOINT = "SAVEPOINT rolling_match";

  /**
   * Parallel, synchronized and index-only scans would shuffle the rows that a view delivers, and
   * fewer digits would round the floats that are carried.
   */
  private static final Map<String, String> WHILE_READING =
      Map.of(
          "max_parallel_workers_per_gather",
          "0",
          "synchronize_seqscans",
          "off",
          "enable_indexonlyscan",
          "off",
          "extra_float_digits",
          "3");

  private final Connection connection;
  private final boolean own;
  private final Map<String, String> changed = new HashMap<>();

  /** The user's setting. The release of one of the driver's savepoints would release ours too. */
  private final Object autosave;

  private boolean oneSnapshot;
  private boolean inSavepoint;

  private PostgreSqlTransaction(Connection connection, boolean own) throws SQLException {
    this.autosave = PostgreSqlDriver.suspendAutosave(connection);
    this.connection = connection;
    this.own = own;
  }

  /** Whether the caller has no transaction. Under auto-commit, it may still have sent BEGIN. */
  private static boolean hasNone(Connection connection) throws SQLException {
    return connection.getAutoCommit()
        && String.valueOf(PostgreSqlDriver.call(connection, "getTransactionState")).equals("IDLE");
  }

  /**
   * Does work within a transaction, which is ours if the caller has none. Only there does a fetch
   * size count.
   */
  static <T> T within(Connection connection, SqlAction<T> work) throws SQLException {
    if (!hasNone(connection)) {
      return work.run();
    }
    Transaction own = begin(connection);
    boolean succeeded = false;
    try {
      own.beforeStatement();
      T outcome = work.run();
      succeeded = true;
      return outcome;
    } finally {
      own.end(succeeded);
    }
  }

  /** Begins. If the caller has no transaction, we open and end one. */
  static Transaction begin(Connection connection) throws SQLException {
    boolean own = hasNone(connection);
    PostgreSqlTransaction transaction = new PostgreSqlTransaction(connection, own);
    try {
      if (own) {
        connection.setAutoCommit(false);
      }
      boolean strong =
          connection.getTransactionIsolation() >= Connection.TRANSACTION_REPEATABLE_READ;
      transaction.run(
          (own && !strong ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " : "") + SAVEPOINT);
      transaction.oneSnapshot = own || strong;
      transaction.inSavepoint = true;
      return transaction;
    } catch (SQLException e) {
      transaction.end(false);
      throw e;
    }
  }

  private void run(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public boolean hasOneSnapshot() {
    return oneSnapshot;
  }

  @Override
  public void recover() throws SQLException {
    run("ROLLBACK TO " + SAVEPOINT);
  }

  @Override
  public void beforeReading() throws SQLException {
    List<String> names = List.copyOf(WHILE_READING.keySet());
    String sql = names.stream().map("current_setting('%s')"::formatted).collect(joining(", "));
    try (Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + sql)) {
      row.next();
      for (int i = 0; i < names.size(); i++) {
        changed.put(names.get(i), row.getString(i + 1));
      }
    }
    run(setting(WHILE_READING));
  }

  private static String setting(Map<String, String> values) {
    return values.entrySet().stream()
        .map(each -> "SET LOCAL " + each.getKey() + " = " + each.getValue() + "; ")
        .collect(joining());
  }

  @Override
  public void beforeStatement() throws SQLException {
    run(setting(changed) + "RELEASE " + SAVEPOINT);
    inSavepoint = false;
    restoreAutosave();
  }

  /** Under auto-commit the inner driver, too, fetches a whole result at once. */
  @Override
  public int fetchSize(int wanted) {
    return own ? 0 : wanted;
  }

  @Override
  public void end(boolean succeeded) throws SQLException {
    try {
      endOurPart(succeeded);
    } finally {
      restoreAutosave();
    }
  }

  private void restoreAutosave() throws SQLException {
    PostgreSqlDriver.call(connection, "setAutosave", autosave);
  }

  private void endOurPart(boolean succeeded) throws SQLException {
    if (connection.isClosed()) {
      return;
    } else if (!own) {
      if (inSavepoint) {
        run("ROLLBACK TO " + SAVEPOINT + "; RELEASE " + SAVEPOINT);
      }
      return;
    }
    try {
      if (succeeded) {
        connection.commit();
      } else {
        connection.rollback();
      }
    } finally {
      connection.setAutoCommit(true);
    }
  }
}
