package org.rollingmatch.core.row;

import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.type.CellType;

/** Writes rows as bytes and reads them back: the position, then a tag and a value for each cell. */
public final class RowCodec {
  /** Makes a row of its parts. */
  interface Maker {
    Row row(long position, @Nullable Object[] cells);
  }

  private static final byte NULL = 0;
  private static final byte PACKED_INT = 1;
  private static final byte PACKED_LONG = 2;
  private static final byte BYTES = 3;

  /** The record, its array, its roll value and the references to it. */
  private static final int ROW_BYTES = 96;

  /** A larger buffer was made for a wide row, and no budget counts it, so it is not kept. */
  private static final int MOST_KEPT_BYTES = 1 << 18;

  private final CellType[] types;
  private final Maker maker;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  RowCodec(List<CellType> types, Maker maker) {
    this.types = types.toArray(CellType[]::new);
    this.maker = maker;
  }

  /** A codec for rows whose roll value is not needed. */
  public static RowCodec plain(List<CellType> types) {
    return new RowCodec(types, (position, cells) -> new Row(position, cells, null));
  }

  /** About how many bytes of heap a row holds. */
  long size(Row row) {
    long size = ROW_BYTES + 4L * types.length;
    for (int c = 0; c < types.length; c++) {
      Object cell = row.cell(c);
      size += cell == null ? 0 : types[c].size(cell);
    }
    return size;
  }

  /**
   * The rows as bytes, in a buffer that the next call overwrites. They are followed by an int for
   * the start of each, and one for the end of the last.
   */
  ByteBuffer write(List<Row> rows) {
    buffer.clear();
    int[] bounds = new int[rows.size() + 1];
    for (int r = 0; r < rows.size(); r++) {
      Row row = rows.get(r);
      room(0).putLong(row.position());
      for (int c = 0; c < types.length; c++) {
        write(types[c], row.cell(c));
      }
      bounds[r + 1] = buffer.position();
    }
    room(Integer.BYTES * bounds.length);
    for (int bound : bounds) {
      buffer.putInt(bound);
    }
    ByteBuffer written = buffer.flip();
    if (buffer.capacity() > MOST_KEPT_BYTES) {
      buffer = ByteBuffer.allocate(0);
    }
    return written;
  }

  private void write(CellType type, @Nullable Object cell) {
    long packed = cell == null ? CellType.NOT_PACKED : type.pack(cell);
    if (cell == null) {
      room(0).put(NULL);
    } else if (packed == (int) packed) {
      room(0).put(PACKED_INT).putInt((int) packed);
    } else if (packed != CellType.NOT_PACKED) {
      room(0).put(PACKED_LONG).putLong(packed);
    } else {
      byte[] bytes = type.toBytes(cell);
      room(bytes.length).put(BYTES).putInt(bytes.length).put(bytes);
    }
  }

  /** The buffer, with room for a tag, a long and so many further bytes. */
  private ByteBuffer room(int bytes) {
    if (buffer.remaining() < bytes + 1 + Long.BYTES) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes + 1024).put(buffer.flip());
    }
    return buffer;
  }

  Row[] read(ByteBuffer bytes, int count) {
    Row[] rows = new Row[count];
    for (int r = 0; r < count; r++) {
      long position = bytes.getLong();
      @Nullable Object[] cells = new Object[types.length];
      for (int c = 0; c < cells.length; c++) {
        cells[c] = read(types[c], bytes);
      }
      rows[r] = maker.row(position, cells);
    }
    return rows;
  }

  private static @Nullable Object read(CellType type, ByteBuffer bytes) {
    return switch (bytes.get()) {
      case NULL -> null;
      case PACKED_INT -> type.unpack(bytes.getInt());
      case PACKED_LONG -> type.unpack(bytes.getLong());
      default -> {
        byte[] cell = new byte[bytes.getInt()];
        bytes.get(cell);
        yield type.fromBytes(cell);
      }
    };
  }
}
