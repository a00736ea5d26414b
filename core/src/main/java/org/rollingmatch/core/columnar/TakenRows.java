package org.rollingmatch.core.columnar;

/**
 * The master rows that TAKE alone gives each matched left row. They may be far more than the heap
 * could hold.
 */
public interface TakenRows extends AutoCloseable {
  /** Moves to one of a left row's master rows, by its rank from 0. */
  void moveTo(int left, int rank);

  /** That row's position in the master. */
  int position();

  /** How many duplicates it has. Only an audited match knows. */
  int duplicates();

  @Override
  default void close() {}
}
