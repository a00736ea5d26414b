package org.rollingmatch.files.column;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one pass over a file on all cores. The pass is cut into numbered pieces, such as the blocks
 * of a CSV file, and each thread takes the next piece until none is left or one fails.
 */
public final class Workers {
  /** The state of one thread. Between them, the workers must take the pieces in ascending order. */
  public interface Worker {
    /** Takes the next piece and does it, or returns false if none is left. */
    boolean work() throws IOException;

    /**
     * The number of the piece last taken. If several fail, the one with the lowest number is
     * reported.
     */
    int piece();
  }

  private volatile @Nullable Throwable failure;
  private int failedPiece = Integer.MAX_VALUE;

  private Workers() {}

  /**
   * Returns once every thread has stopped. The calling thread works too, and only it checks for a
   * cancel.
   *
   * @param pieces about how many pieces there are, which limits the number of threads
   * @param workers makes the worker of each thread
   */
  public static void run(long pieces, ColumnLoad load, Supplier<Worker> workers)
      throws IOException {
    run((int) Math.min(pieces, load.threads()), load::checkCanceled, workers);
  }

  /**
   * Does each piece below a number, for work whose pieces are known at the start.
   *
   * @param threads the most that may be used
   * @param workers makes what does the pieces of each thread
   */
  public static void forEach(
      int pieces, int threads, Runnable checkCanceled, Supplier<IntConsumer> workers) {
    AtomicInteger next = new AtomicInteger();
    try {
      run(
          Math.min(pieces, threads),
          checkCanceled,
          () ->
              new Worker() {
                private final IntConsumer work = workers.get();
                private int piece;

                @Override
                public boolean work() {
                  piece = next.getAndIncrement();
                  if (piece < pieces) {
                    work.accept(piece);
                  }
                  return piece < pieces;
                }

                @Override
                public int piece() {
                  return piece;
                }
              });
    } catch (IOException e) {
      throw new IllegalStateException("the work throws no checked exception", e);
    }
  }

  private static void run(int threads, Runnable checkCanceled, Supplier<Worker> workers)
      throws IOException {
    Workers run = new Workers();
    List<CompletableFuture<Void>> others = new ArrayList<>();
    for (int i = 1; i < threads; i++) {
      Worker worker = workers.get();
      others.add(
          CompletableFuture.runAsync(() -> run.workUntilDone(worker, () -> {}), Workers::start));
    }
    run.workUntilDone(workers.get(), checkCanceled);
    others.forEach(CompletableFuture::join);
    Throwable failure = run.failure;
    if (failure instanceof IOException io) {
      throw io;
    } else if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure instanceof Error error) {
      throw error;
    }
  }

  private static void start(Runnable work) {
    Thread thread = new Thread(work, "rolling-match-file-reader");
    thread.setDaemon(true);
    thread.start();
  }

  private void workUntilDone(Worker worker, Runnable checkCanceled) {
    try {
      while (failure == null && worker.work()) {
        checkCanceled.run();
      }
    } catch (IOException | RuntimeException | Error e) {
      fail(worker.piece(), e);
    }
  }

  private synchronized void fail(int piece, Throwable cause) {
    if (piece < failedPiece) {
      failedPiece = piece;
      failure = cause;
    }
  }
}
