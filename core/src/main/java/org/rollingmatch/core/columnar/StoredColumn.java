package org.rollingmatch.core.columnar;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;

/**
 * One column in memory. It is an array of packed values until a cell does not fit a long, and then
 * holds the cells themselves.
 *
 * <p>Cells sit in small chunks, because the garbage collector scans a huge array of references
 * slowly.
 */
public final class StoredColumn {
  /** The packed value of NULL. */
  public static final long NULL = CellType.NOT_PACKED;

  private static final int CHUNK_BITS = 12;
  private static final int CHUNK = 1 << CHUNK_BITS;

  private final CellType type;
  private long @Nullable [] packedValues;
  private @Nullable Object[][] chunks = new Object[1][];
  private int size;
  private boolean givenNull;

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

  public @Nullable Object get(int position) {
    if (packedValues == null) {
      return chunks[position >>> CHUNK_BITS][position & (CHUNK - 1)];
    }
    long packed = packedValues[position];
    return packed == NULL ? null : type.unpack(packed);
  }

  CellType type() {
    return type;
  }

  /** The packed values, possibly with spare room at the end; null if the column holds cells. */
  public long @Nullable [] packedValues() {
    return packedValues;
  }

  /** Whether {@link #add} has been given a NULL. */
  public boolean wasGivenNull() {
    return givenNull;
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
