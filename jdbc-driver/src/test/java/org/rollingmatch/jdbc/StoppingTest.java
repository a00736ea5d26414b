package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Results;

/** A timeout, a cancel and a close each stop a statement that is still being planned. */
public class StoppingTest {
  private static final int MATCHES = 60;
  private static final AtomicInteger LAST_PLANNED = new AtomicInteger();
  private static volatile CountDownLatch begun = new CountDownLatch(1);

  /** H2 calls this as it plans a query, since the argument is a constant. */
  public static int slowly(int match) throws InterruptedException {
    LAST_PLANNED.accumulateAndGet(match, Math::max);
    begun.countDown();
    Thread.sleep(100);
    return match;
  }

  private static String chain() {
    return IntStream.rangeClosed(1, MATCHES)
        .mapToObj(" ROLLING MATCH (SELECT SLOWLY(%d) t) m%<d ROLL a.t TO m%<d.t"::formatted)
        .collect(Collectors.joining("", "SELECT COUNT(*) FROM (SELECT 1 t) a", ""));
  }

  private static Statement statement(Connection connection) throws SQLException {
    LAST_PLANNED.set(0);
    begun = new CountDownLatch(1);
    Statement statement = connection.createStatement();
    statement.execute(
        "CREATE ALIAS SLOWLY DETERMINISTIC FOR '" + StoppingTest.class.getName() + ".slowly'");
    return statement;
  }

  private static FutureTask<Void> onceBegun(Callable<Void> action) {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              begun.await();
              return action.call();
            });
    new Thread(task).start();
    return task;
  }

  @ParameterizedTest
  @ValueSource(strings = {"timeout", "cancel", "close statement", "close connection"})
  void planningStops(String how) throws Exception {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:h2:mem:");
        Statement statement = statement(connection)) {
      statement.setQueryTimeout(how.equals("timeout") ? 1 : 0);
      FutureTask<Void> stopping = onceBegun(() -> stop(how, statement));
      SQLException error =
          catchThrowableOfType(SQLException.class, () -> statement.executeQuery(chain()));
      stopping.get();
      assertThat(error.getSQLState()).isEqualTo("57014");
      assertThat(error instanceof SQLTimeoutException).isEqualTo(how.equals("timeout"));
      assertThat(LAST_PLANNED.get()).isBetween(1, MATCHES - 1);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"h2:mem:", "files:"})
  void closingAStatementStopsItsMatch(String database, @TempDir Path folder) throws Exception {
    String url = "jdbc:rollingmatch:" + database + (database.equals("files:") ? folder : "");
    String numbers = "(SELECT x FROM SYSTEM_RANGE(1, 500000))";
    try (Connection connection = DriverManager.getConnection(url)) {
      Statement statement = connection.createStatement();
      FutureTask<Boolean> running =
          new FutureTask<>(
              () ->
                  statement.execute(
                      "SELECT COUNT(m.x) FROM %s l ROLLING MATCH %<s m ON l.x * m.x < 0 ROLL x"
                          .formatted(numbers)));
      new Thread(running).start();
      Thread.sleep(500);
      statement.close();
      assertThat(catchThrowableOfType(ExecutionException.class, running::get))
          .hasCauseInstanceOf(SQLException.class);
      assertThat(Results.rows(connection.createStatement().executeQuery("SELECT 1")))
          .containsExactly("1");
    }
  }

  private static Void stop(String how, Statement statement) throws SQLException {
    switch (how) {
      case "cancel" -> statement.cancel();
      case "close statement" -> statement.close();
      case "close connection" -> statement.getConnection().close();
      default -> {}
    }
    return null;
  }
}
