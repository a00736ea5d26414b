package org.rollingmatch.files.parquet;

import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.rollingmatch.files.column.CellCursor;
import org.rollingmatch.files.export.ExportTable;

/**
 * Encodes one column of one row group as pages, compressed with Snappy. One thread uses it, for one
 * chunk after another.
 */
final class ChunkWriter {
  /** A chunk's pages. The offsets in its description count from their start. */
  record Chunk(ByteArrayOutputStream pages, ColumnMetaData description) {}

  private static final int PAGE_ROWS = 1 << 14;
  private static final int PAGE_BYTES = 1 << 20;

  /** No value but text or binary data is longer. */
  private static final int MOST_FIXED_BYTES = 32;

  private final Compressor snappy = new SnappyCompressor();
  private final byte[] bits = new byte[PAGE_ROWS / Byte.SIZE];
  private final long[] longs = new long[PAGE_ROWS];
  private ByteBuffer values = newBuffer(PAGE_ROWS * (MOST_FIXED_BYTES + 1));
  private byte[] compressed = new byte[0];
  private ByteArrayOutputStream pages = new ByteArrayOutputStream();
  private long uncompressedBytes;
  private long nulls;
  private long least;
  private long greatest;

  private static ByteBuffer newBuffer(int bytes) {
    return ByteBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  Chunk write(StoredType type, ExportTable.Stretch rows) throws IOException {
    pages = new ByteArrayOutputStream(1 << 16);
    uncompressedBytes = 0;
    nulls = 0;
    least = Long.MAX_VALUE;
    greatest = Long.MIN_VALUE;
    Type stored = type.field().type;
    CellCursor cell = type.column().values().cursor();
    TextDictionary dictionary = stored == Type.BYTE_ARRAY ? TextDictionary.of(cell, rows) : null;
    if (dictionary != null) {
      values.clear();
      dictionary.entries().forEach(this::putBytes);
      addPage(
          new PageHeader()
              .setType(PageType.DICTIONARY_PAGE)
              .setDictionary_page_header(
                  new DictionaryPageHeader(dictionary.entries().size(), Encoding.PLAIN)));
    }
    int dataOffset = pages.size();
    Encoding encoding = dictionary == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    for (int from = rows.from(); from < rows.to(); ) {
      int most = (int) Math.min(rows.to(), (long) from + PAGE_ROWS);
      int to = stored == Type.BYTE_ARRAY && dictionary == null ? endOfPage(cell, from, most) : most;
      putLevels(cell, from, to);
      if (dictionary != null) {
        dictionary.putCodes(from, to, values);
      } else if (type.copyLongs(cell, from, to, longs)) {
        putLongs(to - from);
      } else {
        putValues(type, cell, from, to);
      }
      addPage(
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(
                  new DataPageHeader(to - from, encoding, Encoding.RLE, Encoding.RLE)));
      from = to;
    }
    ColumnMetaData description =
        new ColumnMetaData(
            stored,
            Stream.of(Encoding.PLAIN, Encoding.RLE, encoding).distinct().toList(),
            List.of(type.column().name()),
            CompressionCodec.SNAPPY,
            rows.to() - rows.from(),
            uncompressedBytes,
            pages.size(),
            dataOffset);
    return new Chunk(pages, description.setStatistics(statistics(stored)));
  }

  private static int endOfPage(CellCursor cell, int from, int most) {
    int row = from;
    for (long bytes = 0; row < most && bytes < PAGE_BYTES; row++) {
      bytes += cell.moveTo(row) ? cell.byteCount() : 0;
    }
    return row;
  }

  /**
   * Begins a page with its levels, which tell the NULLs: their length, and then one run of bits or
   * of ones.
   */
  private void putLevels(CellCursor cell, int from, int to) throws IOException {
    int bytes = (to - from + Byte.SIZE - 1) / Byte.SIZE;
    Arrays.fill(bits, 0, bytes, (byte) -1);
    long before = nulls;
    for (int row = cell.areFilled(from, to) ? to : from; row < to; row++) {
      if (!cell.moveTo(row)) {
        bits[(row - from) >> 3] &= (byte) ~(1 << ((row - from) & 7));
        nulls++;
      }
    }
    values.clear().putInt(0);
    if (nulls == before) {
      BytesUtils.writeUnsignedVarInt((to - from) << 1, values);
      values.put((byte) 1);
    } else {
      BytesUtils.writeUnsignedVarInt(bytes << 1 | 1, values);
      values.put(bits, 0, bytes);
    }
    values.putInt(0, values.position() - Integer.BYTES);
  }

  private void putValues(StoredType type, CellCursor cell, int from, int to) {
    Type stored = type.field().type;
    int booleans = 0;
    for (int row = from; row < to; row++) {
      if (cell.moveTo(row)) {
        switch (stored) {
          case INT64 -> values.putLong(counted(type.whole(cell, row)));
          case INT32 -> values.putInt((int) counted(type.whole(cell, row)));
          case DOUBLE -> values.putDouble(cell.real());
          case FLOAT -> values.putFloat((float) cell.real());
          case BOOLEAN -> putBit(booleans++ % Byte.SIZE, cell.whole());
          case FIXED_LEN_BYTE_ARRAY -> type.putDecimal(cell, values);
          case BYTE_ARRAY, INT96 -> putBytes(cell.bytes());
        }
      }
    }
  }

  private void putLongs(int count) {
    for (int i = 0; i < count; i++) {
      counted(longs[i]);
    }
    values.asLongBuffer().put(longs, 0, count);
    values.position(values.position() + count * Long.BYTES);
  }

  private long counted(long value) {
    least = Math.min(least, value);
    greatest = Math.max(greatest, value);
    return value;
  }

  private void putBit(int place, long bit) {
    if (place == 0) {
      values.put((byte) 0);
    }
    int last = values.position() - 1;
    values.put(last, (byte) (values.get(last) | (bit << place)));
  }

  private void putBytes(byte[] bytes) {
    if (values.remaining() < Integer.BYTES + bytes.length) {
      values =
          newBuffer(Math.addExact(values.capacity() + PAGE_BYTES, bytes.length)).put(values.flip());
    }
    values.putInt(bytes.length).put(bytes);
  }

  private void addPage(PageHeader header) throws IOException {
    int size = values.position();
    if (compressed.length < snappy.maxCompressedLength(size)) {
      compressed = new byte[snappy.maxCompressedLength(size)];
    }
    int length =
        snappy.compress(
            values.array(), values.arrayOffset(), size, compressed, 0, compressed.length);
    int start = pages.size();
    Util.writePageHeader(
        header.setUncompressed_page_size(size).setCompressed_page_size(length), pages);
    uncompressedBytes += pages.size() - start + size;
    pages.write(compressed, 0, length);
  }

  /** The bounds of whole numbers and times let a reader skip row groups. */
  private Statistics statistics(Type stored) {
    Statistics statistics = new Statistics().setNull_count(nulls);
    int bytes = stored == Type.INT32 ? Integer.BYTES : Long.BYTES;
    return least > greatest
        ? statistics
        : statistics
            .setMin_value(Arrays.copyOf(BytesUtils.longToBytes(least), bytes))
            .setMax_value(Arrays.copyOf(BytesUtils.longToBytes(greatest), bytes));
  }
}
