package org.rollingmatch.core.memory;

import java.lang.ref.Cleaner;
import java.nio.IntBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Memory for what is kept to be read again, such as loaded columns and lookups. It is heap only
 * while at most half of the shared budget is in use, which leaves the rest to matches and sorts.
 * What does not fit goes to one spill file and is mapped, so the operating system keeps what it can
 * in memory.
 */
public final class SpillableMemory {
  private static final Cleaner CLEANER = Cleaner.create();

  private final MemoryBudget budget = MemoryBudget.shared();
  private final AtomicLong heldBytes = new AtomicLong();
  private @Nullable SpillFile spill;

  /** What is not given back before, is given back when the holder is garbage collected. */
  public SpillableMemory() {
    MemoryBudget from = budget;
    AtomicLong bytes = heldBytes;
    CLEANER.register(this, () -> from.release(bytes.getAndSet(0)));
  }

  /** Reserves heap, if there is room. */
  public boolean tryReserve(long bytes) {
    if (budget.reserved() + bytes > budget.limit() / 2 || !budget.tryReserve(bytes)) {
      return false;
    }
    heldBytes.addAndGet(bytes);
    return true;
  }

  /** The file for what finds no room. */
  public synchronized SpillFile spillFile() {
    spill = spill == null ? SpillFile.create() : spill;
    return spill;
  }

  /** A buffer of zeros: on the heap if there is room, and otherwise mapped. */
  public synchronized IntBuffer allocateInts(int count) {
    int bytes = Math.multiplyExact(count, Integer.BYTES);
    if (tryReserve(bytes)) {
      return IntBuffer.allocate(count);
    }
    return spillFile().mapZeros(bytes).asIntBuffer();
  }

  /** Gives back some bytes, but no more than are held: {@link #releaseAll} may have come first. */
  public void release(long bytes) {
    long heldBefore = heldBytes.getAndUpdate(held -> Math.max(0, held - bytes));
    budget.release(Math.min(bytes, heldBefore));
  }

  /**
   * Gives back the heap. What is mapped can still be read, and keeps its disk until it is
   * collected.
   */
  public synchronized void releaseAll() {
    budget.release(heldBytes.getAndSet(0));
    if (spill != null) {
      spill.close();
      spill = null;
    }
  }

  /** Gives back the heap and the disk at once. Nothing that is mapped may be read again. */
  public synchronized void discard() {
    if (spill != null) {
      spill.discard();
    }
    releaseAll();
  }
}
