package org.rollingmatch.cli;

import java.io.FilterWriter;
import java.io.IOException;
import java.io.PrintStream;
import java.io.Writer;
import java.time.Duration;
import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;

/** Shows the time that a long statement has run, on a terminal, and takes the line away again. */
final class Progress implements AutoCloseable {
  private static final long QUIET_MILLIS = 2000;
  private static final long TICK_MILLIS = 1000;

  private final PrintStream err;
  private final long start = System.nanoTime();
  private final @Nullable Timer timer;
  private int shownLength;
  private boolean stopped;

  Progress(PrintStream err, boolean terminal) {
    this.err = err;
    timer = terminal ? new Timer("rolling-match-progress", true) : null;
    if (timer != null) {
      TimerTask tick =
          new TimerTask() {
            @Override
            public void run() {
              show();
            }
          };
      timer.scheduleAtFixedRate(tick, QUIET_MILLIS, TICK_MILLIS);
    }
  }

  private synchronized void show() {
    if (!stopped) {
      String line = "Working, " + Duration.ofNanos(System.nanoTime() - start).toSeconds() + " s";
      err.print("\r" + line);
      err.flush();
      shownLength = line.length();
    }
  }

  /**
   * Wraps the writer of the rows, so that the first row erases the time instead of landing on the
   * same line. If that is redirected, the time stays on show while they are written.
   */
  Writer hidingBefore(Writer out) {
    if (timer == null || !StandardStream.OUTPUT.isTerminal()) {
      return out;
    }
    return new FilterWriter(out) {
      @Override
      public void write(String text, int offset, int length) throws IOException {
        Progress.this.close();
        super.write(text, offset, length);
      }
    };
  }

  @Override
  public synchronized void close() {
    if (!stopped && timer != null) {
      timer.cancel();
      if (shownLength > 0) {
        err.print("\r" + " ".repeat(shownLength) + "\r");
        err.flush();
      }
    }
    stopped = true;
  }
}
