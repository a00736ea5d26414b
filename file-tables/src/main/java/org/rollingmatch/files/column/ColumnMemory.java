package org.rollingmatch.files.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.concurrent.atomic.AtomicLong;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;

/**
 * Accounts for the heap that one table's columns and key lookups hold. Files reserve memory only
 * while at most half of the shared budget is in use, which leaves the rest to matches. What does
 * not fit is written to a spill file and mapped, so the operating system keeps as much of it in
 * memory as it can.
 */
public final class ColumnMemory {
  private static final int ZERO_CHUNK_BYTES = 1 << 16;

  private final MemoryBudget budget = MemoryBudget.shared();
  private final AtomicLong heldBytes = new AtomicLong();

  boolean tryReserve(long bytes) {
    if (budget.reserved() + bytes > budget.limit() / 2 || !budget.tryReserve(bytes)) {
      return false;
    }
    heldBytes.addAndGet(bytes);
    return true;
  }

  /** A buffer of zeros: on the heap if the budget allows, and otherwise in a mapped file. */
  public IntBuffer allocateInts(int count) {
    int bytes = count * Integer.BYTES;
    if (tryReserve(bytes)) {
      return IntBuffer.allocate(count);
    }
    try (SpillFile spill = SpillFile.create()) {
      // Writing the zeros finds a full disk now; a write to the mapping could not report it.
      ByteBuffer zeros = ByteBuffer.allocate(ZERO_CHUNK_BYTES);
      for (long written = 0; written < bytes; written += ZERO_CHUNK_BYTES) {
        spill.append(zeros.clear());
      }
      return spill.map(0, bytes).order(ByteOrder.nativeOrder()).asIntBuffer();
    }
  }

  /** Gives back some bytes, but no more than are held: {@link #releaseAll} may have come first. */
  void release(long bytes) {
    long heldBefore = heldBytes.getAndUpdate(held -> Math.max(0, held - bytes));
    budget.release(Math.min(bytes, heldBefore));
  }

  /** Gives back all that the table has reserved. */
  public void releaseAll() {
    budget.release(heldBytes.getAndSet(0));
  }
}
