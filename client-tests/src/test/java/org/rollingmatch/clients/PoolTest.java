package org.rollingmatch.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** 32 pooled connections run 10,000 mixed statements, of which some are canceled. */
@Timeout(900)
class PoolTest {
  private static final int CONNECTIONS = 32;
  private static final int STATEMENTS = 10_000;
  private static final int SUBJECTS = 20;
  private static final int DAYS = 20;
  private static final String MATCH = " FROM visits v ROLLING MATCH labs l ";

  /** Every subject has a visit on each day, and a lab on each fifth day from day 2. */
  private static final List<String> QUERIES =
      List.of(
          "SELECT v.studyday, l.result" + MATCH + "USING (subject) ROLL studyday WHERE subject = ?",
          "SELECT v.studyday, l.result"
              + MATCH
              + "ON l.subject = v.subject AND l.studyday + v.studyday >= 0 ROLL studyday WHERE"
              + " v.subject = ?",
          "SELECT v.studyday, l.result FROM (SELECT * FROM visits WHERE subject = ?) v"
              + " ROLLING MATCH (SELECT * FROM labs) l USING (subject) ROLL studyday WITH AUDIT",
          "SELECT v.studyday, l.result FROM visits v LEFT JOIN labs l ON l.subject = v.subject"
              + " AND l.studyday BETWEEN v.studyday - 4 AND v.studyday WHERE v.subject = ?");

  private final AtomicInteger canceled = new AtomicInteger();
  private final AtomicInteger answered = new AtomicInteger();

  @TempDir Path folder;
  @TempDir Path spill;

  @ParameterizedTest
  @EnumSource
  void givesRightResultsAndLeaksNothing(Source source) throws Exception {
    List<String> visits = new ArrayList<>();
    List<String> labs = new ArrayList<>();
    for (int row = 0; row < SUBJECTS * DAYS; row++) {
      int subject = row % SUBJECTS;
      int day = row / SUBJECTS;
      visits.add(subject + "," + day);
      if (day % 5 == 2) {
        labs.add(subject + "," + day + "," + result(subject, day));
      }
    }
    String url = source.create(folder, visits, labs);
    Set<Thread> threads = Set.copyOf(Thread.getAllStackTraces().keySet());
    // Too little for all the connections at once, so that some matches spill.
    System.setProperty("rollingmatch.memory", "64k");
    System.setProperty("rollingmatch.spillDirectory", spill.toString());
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(url);
      pool.setMaximumPoolSize(CONNECTIONS);
      pool.setConnectionTimeout(TimeUnit.MINUTES.toMillis(5));
      load(pool, source);
      checkSessions(pool, source);
      // A connection to a folder keeps the columns of its two files loaded.
      assertThat(openFilesIn(spill))
          .hasSizeLessThanOrEqualTo(source == Source.FILES ? 2 * CONNECTIONS : 0);
    } finally {
      System.clearProperty("rollingmatch.memory");
      System.clearProperty("rollingmatch.spillDirectory");
    }
    System.out.printf("%s: %s answered, %s canceled%n", source, answered, canceled);
    assertThat(canceled).hasPositiveValue();
    assertThat(answered).hasValueGreaterThan(STATEMENTS * 3 / 4);
    assertThat(spill).isEmptyDirectory();
    assertThat(openFilesIn(spill)).isEmpty();
    assertThat(threadsBeyond(threads)).isEmpty();
    assertThat(openFilesIn(folder)).isEmpty();
  }

  private static String result(int subject, int day) {
    return day < 2 ? null : "r" + subject + "d" + (day - (day - 2) % 5);
  }

  private void load(HikariDataSource pool, Source source) throws Exception {
    ExecutorService workers = Executors.newFixedThreadPool(CONNECTIONS);
    ScheduledExecutorService cancels = Executors.newScheduledThreadPool(2);
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int seed = 0; seed < STATEMENTS; seed++) {
      Random random = new Random(31L * seed * seed + seed);
      tasks.add(
          () -> {
            try (Connection connection = pool.getConnection()) {
              connection.setAutoCommit(random.nextInt(3) > 0);
              runOne(connection, random, source, cancels);
            }
            return null;
          });
    }
    try {
      for (Future<Void> task : workers.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      workers.shutdown();
      cancels.shutdown();
    }
  }

  private void runOne(
      Connection connection, Random random, Source source, ScheduledExecutorService cancels)
      throws Exception {
    int kind = random.nextInt(20);
    if (kind == 0) {
      assertThatThrownBy(
              () -> connection.createStatement().execute(QUERIES.get(0).replace("?", "nosuch")))
          .hasMessageFindingMatch("(?i)nosuch");
      return;
    }
    String sql = QUERIES.get(kind < 10 ? kind % 3 : 3);
    int subject = random.nextInt(SUBJECTS);
    // An H2 server itself may keep a late cancel for the next statement of the same text.
    boolean cancel =
        random.nextInt(8) == 0 && (source != Source.H2_SERVER || sql.contains("ROLLING"));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setInt(1, subject);
      Callable<Void> stop =
          () -> {
            statement.cancel();
            return null;
          };
      Future<Void> stopping =
          cancel
              ? cancels.schedule(stop, random.nextInt(3_000), TimeUnit.MICROSECONDS)
              : CompletableFuture.completedFuture(null);
      try (ResultSet rows = statement.executeQuery()) {
        Set<Integer> days = new HashSet<>();
        while (rows.next()) {
          assertThat(days.add(rows.getInt(1))).isTrue();
          assertThat(rows.getString(2)).isEqualTo(result(subject, rows.getInt(1)));
        }
        assertThat(days).hasSize(DAYS);
        answered.incrementAndGet();
      } catch (SQLException e) {
        if (!cancel || !"57014".equals(e.getSQLState())) {
          throw e;
        }
        canceled.incrementAndGet();
      }
      stopping.get();
    }
  }

  private static void checkSessions(HikariDataSource pool, Source source) throws SQLException {
    String leftovers =
        source == Source.POSTGRESQL
            ? "SELECT relname FROM pg_class WHERE relpersistence = 't' UNION ALL SELECT query FROM"
                + " pg_stat_activity WHERE state LIKE 'idle in transaction%'"
            : "SELECT STATE_KEY FROM INFORMATION_SCHEMA.SESSION_STATE WHERE STATE_KEY NOT LIKE"
                + " 'SCHEMA%' UNION ALL SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE"
                + " TABLE_TYPE LIKE '%TEMPORARY'";
    List<Connection> all = new ArrayList<>();
    while (all.size() < CONNECTIONS) {
      all.add(pool.getConnection());
    }
    for (Connection connection : all) {
      try (connection;
          ResultSet rows = connection.createStatement().executeQuery(leftovers)) {
        assertThat(rows.next() ? rows.getString(1) : null).isNull();
        assertThat(connection.getMetaData().getConnection().getTransactionIsolation())
            .isEqualTo(Connection.TRANSACTION_READ_COMMITTED);
      }
    }
  }

  /** A spill file has no name left by the time it is used, so only the process knows of it. */
  private static List<Path> openFilesIn(Path folder) throws IOException {
    List<Path> open = new ArrayList<>();
    for (File descriptor : new File("/proc/self/fd").listFiles()) {
      if (Files.isSymbolicLink(descriptor.toPath())) {
        open.add(Files.readSymbolicLink(descriptor.toPath()));
      }
    }
    return open.stream().filter(path -> path.startsWith(folder)).toList();
  }

  /** Waits for new threads to end. The JDK's own, which serve the whole JVM, may stay. */
  private static List<String> threadsBeyond(Set<Thread> before) throws InterruptedException {
    List<String> left = new ArrayList<>();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!before.contains(thread)
          && !thread.getName().matches("Cleaner-.*|ForkJoinPool.commonPool.*")) {
        thread.join(TimeUnit.SECONDS.toMillis(10));
        if (thread.isAlive()) {
          left.add(thread.getName());
        }
      }
    }
    return left;
  }
}
