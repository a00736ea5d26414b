package org.rollingmatch.files.engine;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.h2.command.Command;
import org.h2.command.CommandContainer;
import org.h2.command.CommandInterface;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.HookedConnection;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.store.fs.FilePath;
import org.h2.store.fs.FileUtils;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.h2.internal.SharedViews;
import org.rollingmatch.h2.match.H2Queries;
import org.rollingmatch.h2.match.QueryRunner;

/**
 * The embedded H2 behind a folder, and its one connection. That user is not an administrator, since
 * an administrator can reach other files and Java code through SQL.
 */
public final class Engine implements AutoCloseable {
  /** Prepares the database before the user connects. */
  public interface SetUp {
    void run(JdbcConnection owner) throws SQLException;
  }

  private static final AtomicLong NEXT_ID = new AtomicLong();

  static {
    FilePath.register(new StoreFile.Paths());
  }

  /** The database's directory, which exists only in memory. */
  private final String home;

  private final JdbcConnection connection;

  /** It serves only while it is held here. */
  private final QueryRunner runner;

  /** The executions and results that may still hold memory or disk. */
  private final Set<AutoCloseable> open =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private boolean namesView;
  private final Descriptions descriptions = new Descriptions();
  private @Nullable Consumer<ResultDescription> resultReader;

  /** Starts H2. {@code sessionSettings} are those of a URL, such as {@code ;NON_KEYWORDS=DAY}. */
  public Engine(SetUp setUp, String sessionSettings) throws SQLException {
    home = StoreFile.Paths.SCHEME + ":memFS:/rolling-match-" + NEXT_ID.incrementAndGet();
    String url = "jdbc:h2:" + home + "/folder;CASE_INSENSITIVE_IDENTIFIERS=TRUE";
    // H2's cache of commands would hand a statement that one of ours holds to another.
    String databaseSettings =
        ";DB_CLOSE_ON_EXIT=FALSE;TRACE_LEVEL_FILE=0;MAX_COMPACT_TIME=0;QUERY_CACHE_SIZE=0"
            + ";JAVA_OBJECT_SERIALIZER='"
            + NoJavaObjects.class.getName()
            + "'";
    try (JdbcConnection owner =
            new JdbcConnection(url + databaseSettings, null, "OWNER", "", false);
        Statement statement = owner.createStatement()) {
      statement.execute("CREATE USER READER PASSWORD ''");
      statement.execute("GRANT ALTER ANY SCHEMA TO READER");
      setUp.run(owner);
      connection =
          new HookedConnection(url + sessionSettings, "READER") {
            @Override
            protected CommandInterface prepare(String sql) {
              return command((SessionLocal) getSession(), sql);
            }
          };
    } catch (SQLException | RuntimeException e) {
      FileUtils.deleteRecursive(home, true);
      throw e;
    }
    runner = new InputRunner((SessionLocal) connection.getSession());
    runner.install();
  }

  /** Text with several statements in it runs as H2 alone would run it. */
  private CommandInterface command(SessionLocal user, String sql) {
    user.lock();
    try {
      Command command = OwnTableIndex.offerDuring(user, () -> user.prepareLocal(sql));
      return command instanceof CommandContainer one
          ? new TunedCommand(user, sql, one, this)
          : command;
    } catch (StackOverflowError e) {
      throw H2Queries.carry(
          Fault.TOO_LARGE.error(
              "The statement is nested too deeply for H2. Store a part of it in a table."));
    } finally {
      user.unlock();
    }
  }

  /** Treats the inputs of a match as the user's own queries are treated. */
  private static final class InputRunner extends QueryRunner {
    private final SessionLocal session;

    InputRunner(SessionLocal session) {
      super(session);
      this.session = session;
    }

    @Override
    public <T> T prepare(Supplier<T> planning) {
      return OwnTableIndex.offerDuring(session, planning);
    }

    @Override
    public <T> T evaluating(Query query, Supplier<T> work) {
      try (Execution execution = new Execution(session, query)) {
        execution.addLookups(query);
        return work.get();
      }
    }

    @Override
    public Running start(Query query) {
      Execution execution = new Execution(session, query);
      try {
        return new Running(execution.query(0, true), execution::close);
      } catch (RuntimeException e) {
        execution.close();
        throw e;
      }
    }
  }

  /**
   * Call it before each statement. One that may name a view is computed whole, since the view and
   * its matches may be planned anew by the next.
   */
  public void beforeStatement(Predicate<String> mayName) {
    namesView =
        SharedViews.all((SessionLocal) connection.getSession()).stream()
            .map(TableView::getName)
            .anyMatch(mayName);
  }

  boolean mayBeLazy() {
    return !namesView;
  }

  Descriptions descriptions() {
    return descriptions;
  }

  /** Has the columns of each query described as it starts; or, given null, of none. */
  public void describeResultsTo(@Nullable Consumer<ResultDescription> reader) {
    resultReader = reader;
  }

  void beforeQuery(Query query) {
    if (resultReader != null) {
      resultReader.accept(descriptions.ofResult(query));
    }
  }

  /** Has the connection close something, if the user does not. */
  void closeAtLast(AutoCloseable holder) {
    open.add(holder);
  }

  public JdbcConnection connection() {
    return connection;
  }

  /**
   * Closing the connection first waits for a running statement, so nothing reads what is then
   * freed.
   */
  @Override
  public void close() throws SQLException {
    try {
      connection.close();
      for (AutoCloseable each : open.toArray(AutoCloseable[]::new)) {
        each.close();
      }
    } catch (Exception e) {
      throw DbException.toSQLException(e);
    } finally {
      FileUtils.deleteRecursive(home, true);
    }
  }
}
