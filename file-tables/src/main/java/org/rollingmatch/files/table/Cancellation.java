package org.rollingmatch.files.table;

import java.util.concurrent.TimeUnit;
import org.h2.api.ErrorCode;
import org.h2.message.DbException;

/**
 * Stops the reading of files when the current statement is canceled or times out. H2's own check
 * cannot do that: a file is opened while the statement is prepared, when H2's session still has the
 * deadline of the statement before.
 */
final class Cancellation {
  private final long startNanos = System.nanoTime();
  private final long timeoutNanos;
  private volatile boolean canceled;

  /** Starts the clock. A timeout of 0 is none. */
  Cancellation(int timeoutMillis) {
    timeoutNanos = TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
  }

  /** May be called from any thread. */
  void cancel() {
    canceled = true;
  }

  /** Throws H2's error for a canceled statement, if it is time to stop. */
  void check() {
    if (canceled || (timeoutNanos > 0 && System.nanoTime() - startNanos > timeoutNanos)) {
      throw DbException.get(ErrorCode.STATEMENT_WAS_CANCELED);
    }
  }
}
