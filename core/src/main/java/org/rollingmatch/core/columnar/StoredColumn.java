package org.rollingmatch.core.columnar;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;

/**
 * One column in memory: as long as every cell packs, an array of their images; else the cells.
 *
 * <p>Cells sit in small chunks, because a collector scans a huge array of references slowly.
 */
public final class StoredColumn {
  /** The image of NULL. */
  public static final long NULL = CellType.NO_IMAGE;

  private static final int CHUNK_BITS = 12;
  private static final int CHUNK = 1 << CHUNK_BITS;

  private final CellType type;
  private long @Nullable [] images;
  private @Nullable Object[][] chunks = new Object[1][];
  private int size;
  private boolean givenNull;

  StoredColumn(CellType type) {
    this.type = type;
    this.images = type.packs() ? new long[0] : null;
  }

  /** A column over the {@link CellType#pack images} of its cells. The array is not copied. */
  public static StoredColumn ofImages(CellType type, long[] images) {
    StoredColumn column = new StoredColumn(type);
    column.images = images;
    column.size = images.length;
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
    if (images == null) {
      return chunks[position >>> CHUNK_BITS][position & (CHUNK - 1)];
    }
    long image = images[position];
    return image == NULL ? null : type.unpack(image);
  }

  CellType type() {
    return type;
  }

  /** The images, possibly with spare room at the end; null if the column holds cells. */
  public long @Nullable [] images() {
    return images;
  }

  /** Whether {@link #add} has been given a NULL. */
  public boolean wasGivenNull() {
    return givenNull;
  }

  void growTo(int capacity) {
    if (images != null) {
      images = Arrays.copyOf(images, capacity);
    }
  }

  /** Adds a cell within the capacity, and returns the heap that this takes beyond it. */
  long add(@Nullable Object cell) {
    if (cell == null) {
      givenNull = true;
    }
    if (images != null) {
      long image = cell == null ? NULL : type.pack(cell);
      if (image != NULL || cell == null) {
        images[size++] = image;
        return 0;
      }
      return unpackAll(images) + add(cell);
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

  private long unpackAll(long[] packed) {
    int count = size;
    images = null;
    size = 0;
    long bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += add(packed[i] == NULL ? null : type.unpack(packed[i]));
    }
    return bytes;
  }
}
