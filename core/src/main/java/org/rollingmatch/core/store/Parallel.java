package org.rollingmatch.core.store;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Spreads loops over the cores, on the common pool. Small jobs stay on the caller's thread. */
public final class Parallel {
  private static final int ROWS_PER_PART = 1 << 14;
  private static final int SHORT_SLICE = 1 << 16;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Work on the positions from {@code from} up to {@code to}. */
  public interface Slice {
    void run(int part, int from, int to);
  }

  /** A test of the positions from {@code from} up to {@code to}. */
  public interface SliceTest {
    boolean holds(int from, int to);
  }

  private Parallel() {}

  /** Into how many parts a job over so many rows is worth cutting. */
  public static int parts(long rows) {
    return (int) Math.max(1, Math.min(CORES, rows / ROWS_PER_PART));
  }

  /**
   * Runs a task for each part. The first failure is thrown once no thread is at work, since the
   * caller may then free what they read.
   */
  public static void each(int parts, IntConsumer task) {
    if (parts == 1) {
      task.accept(0);
      return;
    }
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    IntStream.range(0, parts)
        .parallel()
        .forEach(
            part -> {
              try {
                if (failure.get() == null) {
                  task.accept(part);
                }
              } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
              }
            });
    if (failure.get() instanceof RuntimeException e) {
      throw e;
    } else if (failure.get() instanceof Error e) {
      throw e;
    }
  }

  public static void slices(int size, Slice slice) {
    slices(size, parts(size), slice);
  }

  public static void slices(int size, int parts, Slice slice) {
    each(parts, part -> slice.run(part, cut(size, part, parts), cut(size, part + 1, parts)));
  }

  /**
   * Whether a test holds for each of the short slices of some rows. Once one fails, the rest may be
   * left out.
   */
  public static boolean allSlices(int size, SliceTest test) {
    AtomicBoolean holds = new AtomicBoolean(true);
    slices(
        size,
        (part, from, to) -> {
          for (int first = from; first < to && holds.get(); first += SHORT_SLICE) {
            if (!test.holds(first, Math.min(to, first + SHORT_SLICE))) {
              holds.set(false);
            }
          }
        });
    return holds.get();
  }

  public static int cut(int size, int part, int parts) {
    return (int) ((long) size * part / parts);
  }

  /**
   * For a counting sort: turns each thread's count of each group into the place of its first row
   * there. Returns where the groups start, and then their end.
   */
  public static int[] toPlaces(int[][] counts) {
    int[] starts = new int[counts[0].length + 1];
    int[] first = counts[0];
    int place = 0;
    for (int group = 0; group < first.length; group++) {
      int count = first[group];
      first[group] = place;
      place += count;
      for (int thread = 1; thread < counts.length; thread++) {
        count = counts[thread][group];
        counts[thread][group] = place;
        place += count;
      }
      starts[group + 1] = place;
    }
    return starts;
  }
}
