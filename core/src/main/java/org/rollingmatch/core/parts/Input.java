package org.rollingmatch.core.parts;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.ColumnSource.Batch;
import org.rollingmatch.core.row.ColumnView;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.store.InputShape;
import org.rollingmatch.core.store.Parallel;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.RollArithmetic;
import org.rollingmatch.core.type.ValueKind;

/** One input that is to be cut, and the numbers of its rows by which that is done. */
record Input(RowSource.Columns columns, InputShape shape, List<Key> keys, int roll) {
  static final int CLASS_BITS = 10;

  /** The rows that are classed at a time. */
  static final int BLOCK = 1 << 15;

  /** A key that can be hashed: by its packed values, if both inputs have those. */
  record Key(int cell, boolean packed) {}

  int rows() {
    return columns.rows();
  }

  /** The heap that a row of a part takes, with its position. */
  long bytesPerRow() {
    List<ColumnSource> scanned = at(new int[0]).cells();
    return Integer.BYTES
        + shape.bytesPerRow(scanned)
        + scanned.stream()
            .filter(column -> !column.isShared())
            .mapToLong(ColumnSource::heapPerRow)
            .sum();
  }

  /** The scanned cells of some rows. */
  RowSource.Columns at(int[] positions) {
    return new RowSource.Columns(
        positions.length,
        IntStream.range(0, shape.types().size())
            .mapToObj(
                cell ->
                    shape.scanned().contains(cell)
                        ? new ColumnView(columns.cells().get(cell), positions)
                        : ColumnSource.UNREAD)
            .toList());
  }

  /** On how many threads its rows may be classed. */
  int threads() {
    return keys.stream().allMatch(key -> columns.cells().get(key.cell).isShared())
        ? Parallel.parts(rows())
        : 1;
  }

  /** Whether all cells of a column give their packed values, or else their ticks. */
  boolean hasLongs(int cell, boolean packed) {
    ColumnSource column = columns.cells().get(cell);
    return (packed ? shape.types().get(cell).packs() : column.scale().isPresent())
        && Parallel.allSlices(
            rows(),
            (from, to) -> {
              Batch batch = new Batch(null, from, to, new long[to - from], -from);
              return packed ? column.pack(batch) : column.ticks(batch);
            });
  }

  /**
   * Sets the class of each row of a batch, from the start of {@code classes}. It uses the batch's
   * array too.
   */
  void classify(Batch batch, int[] classes) {
    int count = batch.to() - batch.from();
    Arrays.fill(classes, 0, count, 0);
    for (Key key : keys) {
      CellType type = shape.types().get(key.cell);
      if (key.packed) {
        columns.cells().get(key.cell).pack(batch);
      } else {
        columns.cells().get(key.cell).map(batch, cell -> type.hashKey(cell).hashCode());
      }
      long[] values = batch.into();
      for (int i = 0; i < count; i++) {
        long mixed = (values[i] ^ values[i] >>> 32 ^ (long) classes[i] << 40) * 0x9E3779B97F4A7C15L;
        classes[i] =
            (int) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> (Long.SIZE - CLASS_BITS));
      }
    }
  }

  /** Gives longs that order as the roll values do, once {@link #hasLongs} has said that it can. */
  void rolls(Batch batch, boolean packed) {
    rolls(columns.cells().get(roll), batch, packed);
  }

  /** The same from a copy of some of the roll values. */
  void rolls(ColumnSource column, Batch batch, boolean packed) {
    // A column without rows was never asked, and may have no longs.
    if (batch.to() > batch.from() && !(packed ? column.pack(batch) : column.ticks(batch))) {
      throw new IllegalStateException("the column gave its longs before");
    }
    for (int i = batch.from();
        shape.types().get(roll).kind() == ValueKind.FLOAT && i < batch.to();
        i++) {
      long bits = batch.into()[i + batch.shift()];
      batch.into()[i + batch.shift()] =
          bits == CellType.NOT_PACKED
              ? bits
              : RollArithmetic.ordered(Double.longBitsToDouble(bits));
    }
  }
}
