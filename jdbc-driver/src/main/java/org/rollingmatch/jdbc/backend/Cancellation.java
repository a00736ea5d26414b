package org.rollingmatch.jdbc.backend;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.CANCELED;

import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The cancel and the deadline of one execution of a statement with a match, in whichever phase it
 * is.
 *
 * <p>Our own work calls {@link #check} as it goes. Work that waits for a database runs within
 * {@link #watch}, and is interrupted from another thread. After {@link #close}, nothing is stopped
 * any more.
 */
public final class Cancellation implements AutoCloseable {
  /** Asks a database to stop what it is doing. */
  public interface Interrupt {
    void send() throws SQLException;
  }

  /** A cancel that reaches the server just ahead of its statement is lost, so it is repeated. */
  private static final long REPEAT_MILLIS = 100;

  private static final ScheduledThreadPoolExecutor TIMER = timer();

  private final int timeoutSeconds;
  private final long start = System.nanoTime();
  private final List<Future<?>> timers = new ArrayList<>();
  private volatile @Nullable SQLException reason;
  private volatile boolean closed;
  private @Nullable Interrupt watched;

  /** Starts the clock. A timeout of 0 means none. */
  public Cancellation(int timeoutSeconds) {
    this.timeoutSeconds = timeoutSeconds;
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

  private void timeOut() {
    request(
        new SQLTimeoutException(
            "The statement was canceled at its timeout of " + timeoutSeconds + " s.",
            CANCELED.sqlState()));
  }

  private long nanosLeft() {
    return TimeUnit.SECONDS.toNanos(timeoutSeconds) - (System.nanoTime() - start);
  }

  private synchronized void request(SQLException why) {
    if (!closed && reason == null) {
      reason = why;
      if (watched != null) {
        timers.add(
            TIMER.scheduleWithFixedDelay(this::interrupt, 0, REPEAT_MILLIS, TimeUnit.MILLISECONDS));
      }
    }
  }

  /** The lock keeps a cancel that is under way from reaching a later statement. */
  private synchronized void interrupt() {
    if (watched != null) {
      try {
        watched.send();
      } catch (SQLException e) {
        requireNonNull(reason).addSuppressed(e);
      }
    }
  }

  /** The error to report in place of any other, if the execution was stopped. */
  public Optional<SQLException> reason() {
    return Optional.ofNullable(reason);
  }

  /** Whether the execution has been canceled, or has passed its deadline. */
  public boolean isRequested() {
    if (reason == null && timeoutSeconds > 0 && !closed && nanosLeft() <= 0) {
      timeOut();
    }
    return reason != null;
  }

  /** Throws if the execution must stop. */
  public void check() {
    if (isRequested()) {
      throw CANCELED.error("The statement was canceled.");
    }
  }

  /** Does work, during which a cancel or the deadline sends the interrupt. */
  public <T> T watch(Interrupt interrupt, SqlAction<T> work) throws SQLException {
    synchronized (this) {
      check();
      watched = interrupt;
      if (timeoutSeconds > 0 && timers.isEmpty()) {
        timers.add(TIMER.schedule(this::timeOut, nanosLeft(), TimeUnit.NANOSECONDS));
      }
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
