package org.rollingmatch.core.row;

import java.util.OptionalInt;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;

/**
 * A column whose cells can be read by position. The other methods are faster ways to what {@link
 * #get} gives, and a source need have none of them.
 */
@FunctionalInterface
public interface ColumnSource {
  /** A column of NULLs, in place of one that nothing reads. */
  ColumnSource UNREAD =
      new ColumnSource() {
        @Override
        public @Nullable Object get(int position) {
          return null;
        }

        @Override
        public boolean isShared() {
          return true;
        }
      };

  /**
   * Some rows, and the place for a long from each: row {@code i}, from {@code from} up to {@code
   * to}, goes to {@code into[i + shift]}. NULL goes there as {@link CellType#NOT_PACKED}.
   *
   * @param positions each row's position, or a negative number for NULL; null if that is {@code i}
   */
  record Batch(int @Nullable [] positions, int from, int to, long[] into, int shift) {
    /** Rows that keep their positions in the array. */
    public Batch(int from, int to, long[] into) {
      this(null, from, to, into, 0);
    }

    public int position(int i) {
      return positions == null ? i : positions[i];
    }
  }

  @Nullable Object get(int position);

  /** Whether any thread may call all its methods, so that its cells need not be copied. */
  default boolean isShared() {
    return false;
  }

  /**
   * Gives the {@link CellType#pack packed values}, or returns false if one has none. Any thread may
   * call it.
   */
  default boolean pack(Batch batch) {
    return false;
  }

  /** The decimal places of the {@link #ticks}, if it has those. */
  default OptionalInt scale() {
    return OptionalInt.empty();
  }

  /**
   * Gives each {@link CellType#number} as a whole number at the {@link #scale}, or returns false if
   * one does not fit. Any thread may call it.
   */
  default boolean ticks(Batch batch) {
    return false;
  }

  /** Gives a function of each cell that is not NULL. It may be asked only once for equal cells. */
  default void map(Batch batch, ToLongFunction<Object> function) {
    for (int i = batch.from; i < batch.to; i++) {
      Object cell = batch.position(i) < 0 ? null : get(batch.position(i));
      batch.into[i + batch.shift] = cell == null ? CellType.NOT_PACKED : function.applyAsLong(cell);
    }
  }

  default boolean hasNull(int rows) {
    return IntStream.range(0, rows).anyMatch(position -> get(position) == null);
  }

  /**
   * About how much heap, for each row, the distinct cells that have no packed value would take as
   * objects.
   */
  default int heapPerRow() {
    return 0;
  }

  /**
   * These cells, with the packed values and ticks of a column that holds the same values in another
   * form.
   */
  default ColumnSource withLongsOf(ColumnSource other) {
    ColumnSource cells = this;
    return new ColumnSource() {
      @Override
      public @Nullable Object get(int position) {
        return cells.get(position);
      }

      @Override
      public boolean pack(Batch batch) {
        return other.pack(batch);
      }

      @Override
      public OptionalInt scale() {
        return other.scale();
      }

      @Override
      public boolean ticks(Batch batch) {
        return other.ticks(batch);
      }
    };
  }
}
