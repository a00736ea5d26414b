package org.rollingmatch.core.columnar;

import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** Spreads loops over the cores, on the common pool. Small jobs stay on the caller's thread. */
final class Parallel {
  private static final int ROWS_PER_PART = 1 << 14;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** Work on the positions from {@code from} up to {@code to}. */
  interface Slice {
    void run(int part, int from, int to);
  }

  private Parallel() {}

  /** Into how many parts a job over so many rows is worth cutting. */
  static int parts(long rows) {
    return (int) Math.max(1, Math.min(CORES, rows / ROWS_PER_PART));
  }

  static void each(int parts, IntConsumer task) {
    if (parts == 1) {
      task.accept(0);
    } else {
      IntStream.range(0, parts).parallel().forEach(task);
    }
  }

  static void slices(int size, Slice slice) {
    slices(size, parts(size), slice);
  }

  static void slices(int size, int parts, Slice slice) {
    each(parts, part -> slice.run(part, cut(size, part, parts), cut(size, part + 1, parts)));
  }

  static int cut(int size, int part, int parts) {
    return (int) ((long) size * part / parts);
  }
}
