package org.rollingmatch.core.parts;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.store.Parallel;

/**
 * Which part each row goes to.
 *
 * @param firstPart for each class, its part, or that of its first slice
 * @param cuts for each class, the roll values at which its later slices start; none if it is whole
 * @param packedRolls whether those are packed values, or else ticks
 */
record PartPlan(int[] firstPart, long[][] cuts, boolean packedRolls, int parts) {
  static final int CLASSES = 1 << Input.CLASS_BITS;

  /** Each class as a part, to count their rows. */
  static final PartPlan BY_CLASS =
      new PartPlan(IntStream.range(0, CLASSES).toArray(), new long[CLASSES][0], true, CLASSES);

  /** Is given the parts of a block of rows. */
  interface Visitor {
    void visit(int thread, int from, int count, int[] parts);
  }

  /**
   * Puts neighbouring classes together while they fit so many bytes. A class that has cuts stays
   * apart.
   */
  static PartPlan of(long[] classBytes, long room, long[][] cuts, boolean packedRolls) {
    int[] firstPart = new int[CLASSES];
    int parts = 0;
    long left = -1;
    for (int each = 0; each < CLASSES; each++) {
      if (cuts[each].length > 0 || classBytes[each] > left) {
        parts++;
        left = room;
      }
      firstPart[each] = parts - 1;
      parts += cuts[each].length;
      left = cuts[each].length > 0 ? -1 : left - classBytes[each];
    }
    return new PartPlan(firstPart, cuts, packedRolls, parts);
  }

  boolean hasSlices() {
    return Stream.of(cuts).anyMatch(each -> each.length > 0);
  }

  /** Goes through an input. Each of its threads takes one range of the rows, in order. */
  void forEach(Input input, MatchContext context, Visitor visitor) {
    boolean sliced = hasSlices();
    Thread caller = Thread.currentThread();
    int block = Math.min(Input.BLOCK, input.rows());
    AtomicBoolean failed = new AtomicBoolean();
    Parallel.slices(
        input.rows(),
        input.threads(),
        (thread, start, end) -> {
          long[] values = new long[block];
          int[] found = new int[block];
          for (int from = start; from < end && !failed.get(); from += block) {
            try {
              if (Thread.currentThread().equals(caller)) {
                context.checkCanceled().run();
              }
              Batch batch = new Batch(null, from, Math.min(end, from + block), values, -from);
              input.classify(batch, found);
              if (sliced) {
                input.rolls(batch, packedRolls);
              }
              for (int i = 0; i < batch.to() - from; i++) {
                found[i] = firstPart[found[i]] + (sliced ? slice(cuts[found[i]], values[i]) : 0);
              }
              visitor.visit(thread, from, batch.to() - from, found);
            } catch (RuntimeException e) {
              failed.set(true);
              throw e;
            }
          }
        });
  }

  /**
   * How many cuts are at or below a value. Each step is arithmetic, since a branch here would often
   * be guessed wrongly.
   */
  private static int slice(long[] cuts, long roll) {
    int below = 0;
    for (int step = Integer.highestOneBit(cuts.length); step > 0; step >>= 1) {
      int next = Math.min(below + step, cuts.length);
      below = cuts[next - 1] <= roll ? next : below;
    }
    return below;
  }

  /** For each thread and part, how many rows of an input it has. */
  int[][] count(Input input, MatchContext context) {
    int[][] counts = new int[input.threads()][parts];
    forEach(
        input,
        context,
        (thread, from, count, found) -> {
          for (int i = 0; i < count; i++) {
            counts[thread][found[i]]++;
          }
        });
    return counts;
  }

  /** The same from the counts of the classes, if there are no slices. */
  int[][] count(int[][] ofClasses) {
    int[][] counts = new int[ofClasses.length][parts];
    for (int thread = 0; thread < counts.length; thread++) {
      for (int each = 0; each < CLASSES; each++) {
        counts[thread][firstPart[each]] += ofClasses[thread][each];
      }
    }
    return counts;
  }
}
