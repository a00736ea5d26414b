package org.rollingmatch.core.operator;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.columnar.Winners;
import org.rollingmatch.core.parts.Parts;

/**
 * What the left rows got in a {@link PartedResult}, on disk. {@link #add} each part, {@link
 * #finish}, and then read. A <em>row</em> here is an output row that has a left row.
 */
sealed interface PartedRows extends AutoCloseable permits PartedWinners, PartedTakes {
  void add(Parts.Part part, Winners found);

  void finish();

  long size();

  /** How many left rows got no master row. */
  long unmatched();

  /** Whether the rows are the left's own, each once. */
  boolean isWholeLeft();

  int leftPosition(long row);

  /** Negative if the row has no master row. */
  int masterPosition(long row);

  /** The master positions that some row has. Only RIGHT and FULL may ask. */
  BitSet used();

  long duplicates(long row);

  long rank(long row);

  @Nullable Object measure(long row, int measure);

  @Override
  void close();
}
