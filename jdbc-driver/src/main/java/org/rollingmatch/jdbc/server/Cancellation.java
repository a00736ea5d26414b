package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.CANCELED;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stops one execution, on a cancel or at its deadline, in whichever phase it is. */
public final class Cancellation implements AutoCloseable {
  /** A cancel that reaches the server just ahead of its statement is lost, so it is repeated. */
  private static final long REPEAT_MILLIS = 100;

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final ServerDialect server;
  private final List<Future<?>> timers = new ArrayList<>();
  private volatile @Nullable SQLException reason;
  private @Nullable Statement watched;
  private boolean closed;

  /** Starts the clock. A timeout of 0 means none. */
  public Cancellation(ServerDialect server, int timeoutSeconds) {
    this.server = server;
    if (timeoutSeconds > 0) {
      String message = "The statement was canceled at its timeout of " + timeoutSeconds + " s.";
      timers.add(
          TIMER.schedule(
              () -> request(new SQLTimeoutException(message, CANCELED.sqlState())),
              timeoutSeconds,
              TimeUnit.SECONDS));
    }
  }

  /** Its threads end soon after they have nothing left to wait for. */
  private static ScheduledThreadPoolExecutor timer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            4,
            task -> {
              Thread thread = new Thread(task, "rolling-match-cancel");
              thread.setDaemon(true);
              return thread;
            });
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(1, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
    return timer;
  }

  /** Does nothing once the execution is over. */
  public void cancel() {
    request(new SQLException("The statement was canceled.", CANCELED.sqlState()));
  }

  private synchronized void request(SQLException why) {
    if (!closed && reason == null) {
      reason = why;
      timers.add(
          TIMER.scheduleWithFixedDelay(this::interrupt, 0, REPEAT_MILLIS, TimeUnit.MILLISECONDS));
    }
  }

  /** The lock keeps a cancel that is under way from reaching a later statement. */
  private synchronized void interrupt() {
    if (watched != null) {
      try {
        server.interrupt(watched);
      } catch (SQLException e) {
        requireNonNull(reason).addSuppressed(e);
      }
    }
  }

  /** The error to report in place of any other, if the execution was stopped. */
  public Optional<SQLException> reason() {
    return Optional.ofNullable(reason);
  }

  void check() {
    if (reason != null) {
      throw CANCELED.error("The statement was canceled.");
    }
  }

  /** Does work during which a stop interrupts the statement. */
  <T> T watch(Statement statement, Execution.Work<T> work) throws SQLException {
    synchronized (this) {
      check();
      watched = statement;
    }
    try {
      return work.run();
    } finally {
      synchronized (this) {
        watched = null;
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timers.forEach(timer -> timer.cancel(false));
  }
}
