package org.rollingmatch.files.table;

import java.util.concurrent.TimeUnit;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;

/**
 * Stops the reading of files for the current statement. H2's own marks cannot: a file is opened
 * while the statement is prepared, when the session still has the last statement's deadline.
 */
public final class Cancellation {
  private final long startNanos = System.nanoTime();
  private final long timeoutNanos;
  private volatile boolean canceled;

  /** Starts the clock. A timeout of 0 is none. */
  Cancellation(int timeoutMillis) {
    timeoutNanos = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
  }

  public void cancel() {
    canceled = true;
  }

  public void check() {
    if (canceled || (timeoutNanos > 0 && System.nanoTime() - startNanos > timeoutNanos)) {
      throw DbException.get(ErrorCode.STATEMENT_WAS_CANCELED);
    }
  }
}
