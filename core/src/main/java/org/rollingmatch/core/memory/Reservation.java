package org.rollingmatch.core.memory;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One holder's share of a budget. It is given back on close, or else when the holder is garbage
 * collected.
 */
public final class Reservation implements AutoCloseable {
  private static final Cleaner CLEANER = Cleaner.create();

  private final MemoryBudget budget;
  private final AtomicLong held = new AtomicLong();

  public Reservation(MemoryBudget budget) {
    this.budget = budget;
    AtomicLong bytes = held;
    CLEANER.register(this, () -> budget.release(bytes.getAndSet(0)));
  }

  public boolean tryGrow(long bytes) {
    boolean granted = budget.tryReserve(bytes);
    if (granted) {
      held.addAndGet(bytes);
    }
    return granted;
  }

  /** Gives back some of the bytes that are held. */
  public void shrink(long bytes) {
    held.addAndGet(-bytes);
    budget.release(bytes);
  }

  /** Gives everything back. The reservation can grow again. */
  @Override
  public void close() {
    budget.release(held.getAndSet(0));
  }
}
