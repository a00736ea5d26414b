package org.rollingmatch.core.store;

import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.type.CellType;

/**
 * One column, for any thread to read. It is an array of packed values until a cell does not fit a
 * long, and then holds the cells themselves; or it leaves them in a source that is shared.
 *
 * <p>Cells sit in small chunks, because the garbage collector scans a huge array of references
 * slowly.
 */
public final class StoredColumn implements ColumnSource {
  /** The packed value of NULL. */
  public static final long NULL = CellType.NOT_PACKED;

  private static final int CHUNK_BITS = 12;
  private static final int CHUNK = 1 << CHUNK_BITS;

  private final CellType type;
  private long @Nullable [] packedValues;
  private @Nullable Object[][] chunks = new Object[1][];
  private int size;
  private boolean givenNull;
  private @Nullable ColumnSource source;

  StoredColumn(CellType type) {
    this.type = type;
    this.packedValues = type.packs() ? new long[0] : null;
  }

  /**
   * A column over the {@link CellType#pack packed values} of its cells. The array is not copied.
   */
  public static StoredColumn ofPacked(CellType type, long[] packedValues) {
    StoredColumn column = new StoredColumn(type);
    column.packedValues = packedValues;
    column.size = packedValues.length;
    return column;
  }

  /** A column that leaves its cells in a shared source. */
  static StoredColumn over(CellType type, ColumnSource source, int rows) {
    StoredColumn column = new StoredColumn(type);
    column.packedValues = null;
    column.source = source;
    column.size = rows;
    return column;
  }

  /** A copy of a source's packed values, if it can give them all. */
  static Optional<StoredColumn> packed(CellType type, ColumnSource source, int rows) {
    if (!type.packs() || (rows > 0 && !source.pack(new Batch(0, 1, new long[1])))) {
      return Optional.empty();
    }
    long[] values = new long[rows];
    return Parallel.allSlices(rows, (from, to) -> source.pack(new Batch(from, to, values)))
        ? Optional.of(ofPacked(type, values))
        : Optional.empty();
  }

  /** A column that holds these cells. */
  public static StoredColumn ofCells(CellType type, @Nullable Object[] cells) {
    StoredColumn column = new StoredColumn(type);
    column.growTo(cells.length);
    for (Object cell : cells) {
      column.add(cell);
    }
    return column;
  }

  public int size() {
    return size;
  }

  @Override
  public @Nullable Object get(int position) {
    if (packedValues == null) {
      return source != null
          ? source.get(position)
          : chunks[position >>> CHUNK_BITS][position & (CHUNK - 1)];
    }
    long packed = packedValues[position];
    return packed == NULL ? null : type.unpack(packed);
  }

  public CellType type() {
    return type;
  }

  /** The packed values, possibly with spare room at the end; null if the column holds cells. */
  public long @Nullable [] packedValues() {
    return packedValues;
  }

  /** Whether its cells are objects that it holds itself. */
  public boolean holdsCells() {
    return packedValues == null && source == null;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public boolean pack(Batch batch) {
    long[] values = packedValues;
    if (values == null) {
      return source != null && source.pack(batch);
    }
    for (int i = batch.from(); i < batch.to(); i++) {
      batch.into()[i + batch.shift()] = batch.position(i) < 0 ? NULL : values[batch.position(i)];
    }
    return true;
  }

  @Override
  public OptionalInt scale() {
    return source == null ? OptionalInt.empty() : source.scale();
  }

  @Override
  public boolean ticks(Batch batch) {
    return source != null && source.ticks(batch);
  }

  @Override
  public void map(Batch batch, ToLongFunction<Object> function) {
    if (source == null) {
      ColumnSource.super.map(batch, function);
    } else {
      source.map(batch, function);
    }
  }

  @Override
  public boolean hasNull(int rows) {
    if (packedValues == null) {
      return source == null ? givenNull : source.hasNull(rows);
    }
    for (int position = 0; position < rows; position++) {
      if (packedValues[position] == NULL) {
        return true;
      }
    }
    return false;
  }

  @Override
  public int heapPerRow() {
    return source == null ? 0 : source.heapPerRow();
  }

  void growTo(int capacity) {
    if (packedValues != null) {
      packedValues = Arrays.copyOf(packedValues, capacity);
    }
  }

  /** Adds a cell within the capacity, and returns the heap that this takes beyond it. */
  long add(@Nullable Object cell) {
    if (cell == null) {
      givenNull = true;
    }
    if (packedValues != null) {
      long packed = cell == null ? NULL : type.pack(cell);
      if (packed != NULL || cell == null) {
        packedValues[size++] = packed;
        return 0;
      }
      return unpackAll(packedValues) + add(cell);
    }
    int chunk = size >>> CHUNK_BITS;
    int offset = size++ & (CHUNK - 1);
    if (offset == 0) {
      if (chunk == chunks.length) {
        chunks = Arrays.copyOf(chunks, 2 * chunk);
      }
      chunks[chunk] = new Object[chunk == 0 ? 16 : CHUNK];
    } else if (offset == chunks[chunk].length) {
      chunks[chunk] = Arrays.copyOf(chunks[chunk], 2 * offset);
    }
    chunks[chunk][offset] = cell;
    return cell == null ? 0 : type.size(cell);
  }

  private long unpackAll(long[] values) {
    int count = size;
    packedValues = null;
    size = 0;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += add(values[i] == NULL ? null : type.unpack(values[i]));
    }
    return bytes;
  }
}
