package org.rollingmatch.core.columnar;

import java.util.ArrayList;
import java.util.List;
import org.rollingmatch.core.memory.Longs;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.Scratch;

/**
 * Taken rows that were written down as a {@code RowScan} found them. Past the budget, they go to a
 * mapped file.
 */
final class LoggedRows implements TakenRows {
  private static final int CHUNK_BITS = 10;
  private static final int CHUNK = 1 << CHUNK_BITS;

  /** The system allows only some thousands of mappings, so later chunks share their arrays. */
  private static final int MOST_CHUNKS_IN_ARRAY = 1 << 12;

  private record Chunk(Longs array, int offset) {}

  private final Scratch scratch;
  private final List<Chunk> chunks = new ArrayList<>();

  /** Where each left row's entries begin. An entry is a count of duplicates above a position. */
  private final long[] starts;

  private long size;
  private long current;

  LoggedRows(int leftRows, MatchContext context) {
    this.scratch = new Scratch(context);
    this.starts = new long[leftRows];
  }

  /** Adds a row. Those of one left row come together, in order of rank. */
  void add(int left, int rank, int position, int duplicates) {
    if (rank == 0) {
      starts[left] = size;
    }
    if (size == (long) chunks.size() << CHUNK_BITS) {
      int count = Math.max(1, Math.min(chunks.size(), MOST_CHUNKS_IN_ARRAY));
      Longs array = scratch.take(count * CHUNK);
      for (int i = 0; i < count; i++) {
        chunks.add(new Chunk(array, i * CHUNK));
      }
    }
    Chunk chunk = chunks.get((int) (size >>> CHUNK_BITS));
    chunk.array.set(
        chunk.offset + (int) (size++ & (CHUNK - 1)),
        ((long) duplicates << Integer.SIZE) | position);
  }

  @Override
  public void moveTo(int left, int rank) {
    long entry = starts[left] + rank;
    Chunk chunk = chunks.get((int) (entry >>> CHUNK_BITS));
    current = chunk.array.get(chunk.offset + (int) (entry & (CHUNK - 1)));
  }

  @Override
  public int position() {
    return (int) current;
  }

  @Override
  public int duplicates() {
    return (int) (current >>> Integer.SIZE);
  }

  @Override
  public void close() {
    scratch.close();
  }
}
