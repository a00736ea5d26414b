package org.rollingmatch.core.memory;

import java.nio.IntBuffer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Arrays of ints outside the heap and the budget, which last until this is closed. One thread makes
 * them, and any may use them.
 */
public final class MappedInts implements AutoCloseable {
  /** One mapping holds less than 2 GB. */
  public static final int MOST = 500_000_000;

  /** So many are given on the heap, since a file would cost far more. */
  private static final int FEW = 1 << 12;

  private final MatchContext context;
  private @Nullable SpillFile file;

  public MappedInts(MatchContext context) {
    this.context = context;
  }

  /** An array of zeros. */
  public IntBuffer allocate(int count) {
    if (count <= FEW) {
      return IntBuffer.allocate(count);
    }
    file = file == null ? context.spillFiles().get() : file;
    return file.mapZeros(count * Integer.BYTES).asIntBuffer();
  }

  /** Those of the numbers below an end that pass a test. */
  public IntBuffer list(int end, IntPredicate wanted) {
    IntBuffer numbers = allocate((int) IntStream.range(0, end).filter(wanted).count());
    IntStream.range(0, end).filter(wanted).forEach(numbers::put);
    return numbers;
  }

  @Override
  public void close() {
    if (file != null) {
      file.discard();
      file = null;
    }
  }
}
