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
   * fewer digits would round the floats that are carried. Compiling would take longer than the
   * probes whose plan also holds a scan.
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
          "3",
          "jit",
          "off");

  private final Connection connection;
  private final boolean own;
  private final Map<String, String> changed = new HashMap<>();

  /** The user's setting. The release of one of the driver's savepoints would release ours too. */
  private final Object autosave;

  private boolean oneSnapshot;
  private boolean inSavepoint;
  private boolean arraysHaveNulls;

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
      String level = transaction.enter(own);
      if (own && level.equals("serializable")) {
        connection.rollback();
        transaction.enter(false);
      }
      transaction.oneSnapshot = own || !level.startsWith("read ");
      return transaction;
    } catch (SQLException e) {
      transaction.end(false);
      throw e;
    }
  }

  /**
   * Sets the savepoint and our settings in one round trip, and returns the isolation level that it
   * found.
   */
  private String enter(boolean setsLevel) throws SQLException {
    List<String> names = List.copyOf(WHILE_READING.keySet());
    String sql =
        "SHOW transaction_isolation; SHOW array_nulls; "
            + names.stream().map("SHOW %s; "::formatted).collect(joining())
            + (setsLevel ? "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; " : "")
            + SAVEPOINT
            + "; "
            + setting(WHILE_READING);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
      inSavepoint = true;
      String level = shown(statement);
      arraysHaveNulls = shown(statement).equals("on");
      for (String name : names) {
        changed.put(name, shown(statement));
      }
      return level;
    }
  }

  private static String shown(Statement statement) throws SQLException {
    ResultSet row = statement.getResultSet();
    row.next();
    String value = row.getString(1);
    statement.getMoreResults();
    return value;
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

  /** Whether the server reads NULL in the text of an array as that, and not as a word. */
  boolean arraysHaveNulls() {
    return arraysHaveNulls;
  }

  @Override
  public void recover() throws SQLException {
    rollBackAnd(setting(WHILE_READING));
  }

  /**
   * Two round trips: under some of its settings the driver has all statements of a text parsed
   * before it runs the first, which an aborted transaction refuses.
   */
  private void rollBackAnd(String sql) throws SQLException {
    run("ROLLBACK TO " + SAVEPOINT);
    run(sql);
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
        rollBackAnd("RELEASE " + SAVEPOINT);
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
