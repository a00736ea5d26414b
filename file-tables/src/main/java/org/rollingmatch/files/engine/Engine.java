package org.rollingmatch.files.engine;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.store.fs.FileUtils;
import org.h2.table.TableView;
import org.rollingmatch.h2.internal.SharedViews;

/**
 * The embedded H2 behind a folder, and its one connection. That user is not an administrator, since
 * an administrator can reach other files and Java code through SQL.
 */
public final class Engine implements AutoCloseable {
  /** Prepares the database before the user connects. */
  public interface SetUp {
    void run(JdbcConnection owner) throws SQLException;
  }

  /**
   * The heap's size divided by this is how many rows of a result H2 holds before it uses the disk.
   */
  private static final int HEAP_BYTES_PER_SORTED_ROW = 600;

  private static final AtomicLong NEXT_ID = new AtomicLong();

  /** The database's directory in memFS, which is H2's file system in memory. */
  private final String home;

  private final JdbcConnection connection;
  private final SessionLocal session;

  /** Whether lazy execution is off for the last statement alone, and not by the user's wish. */
  private boolean lazinessSuspended;

  /** Starts H2. {@code sessionSettings} are those of a URL, such as {@code ;NON_KEYWORDS=DAY}. */
  public Engine(SetUp setUp, String sessionSettings) throws SQLException {
    // H2 sorts on disk only for a database that it takes to be a file, so this one is in memFS.
    home = "memFS:/rolling-match-" + NEXT_ID.incrementAndGet();
    String url = "jdbc:h2:" + home + "/folder;CASE_INSENSITIVE_IDENTIFIERS=TRUE";
    String databaseSettings =
        ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=0"
            + ";JAVA_OBJECT_SERIALIZER='"
            + NoJavaObjects.class.getName()
            + "'";
    try (JdbcConnection owner =
            new JdbcConnection(url + databaseSettings, null, "OWNER", "", false);
        Statement statement = owner.createStatement()) {
      long rows = Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_SORTED_ROW;
      statement.execute("SET MAX_MEMORY_ROWS " + Math.min(rows, Integer.MAX_VALUE));
      statement.execute("CREATE USER READER PASSWORD ''");
      statement.execute("GRANT ALTER ANY SCHEMA TO READER");
      setUp.run(owner);
      connection =
          new JdbcConnection(
              url + ";LAZY_QUERY_EXECUTION=TRUE" + sessionSettings, null, "READER", "", false);
    } catch (SQLException | RuntimeException e) {
      FileUtils.deleteRecursive(home, true);
      throw e;
    }
    session = (SessionLocal) connection.getSession();
  }

  public JdbcConnection connection() {
    return connection;
  }

  /**
   * Call it before each statement. One that names a view is computed whole, for the reason that
   * {@link SharedViews} gives.
   */
  public void beforeStatement(Predicate<String> mayName) {
    boolean wanted = lazinessSuspended || session.isLazyQueryExecution();
    lazinessSuspended =
        wanted && SharedViews.all(session).stream().map(TableView::getName).anyMatch(mayName);
    session.setLazyQueryExecution(wanted && !lazinessSuspended);
  }

  @Override
  public void close() throws SQLException {
    try {
      connection.close();
    } finally {
      FileUtils.deleteRecursive(home, true);
    }
  }
}
