package org.rollingmatch.files.parquet;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.folder.DataFile;

/**
 * Reads and expands the pages of one column in one row group, one at a time. Every size and count
 * that a page claims is checked before anything is allocated for it.
 */
final class ChunkPages {
  /**
   * A page of rows.
   *
   * @param levels a bit for each row that is not NULL, in runs; empty if the column has no NULLs
   */
  record Page(int rows, ByteBuffer levels, Encoding encoding, ByteBuffer values) {}

  private static final long MAX_PAGE_BYTES = Runtime.getRuntime().maxMemory() / 4;
  private static final int BUFFER_BYTES = 1 << 13;

  private final DataFile file;
  private final ColumnMetaData chunk;
  private final ParquetCodecs codecs;
  private final DataInputStream in;

  /** The bytes from the chunk's start to the footer. Old writers understate a chunk's own size. */
  private final long available;

  private final @Nullable DictionaryPage dictionary;

  /** A header that has been read, while its page has not. */
  private @Nullable PageHeader pending;

  private long values;

  /** Threads may share {@code source}. Its pages end at {@code end}. */
  ChunkPages(
      DataFile file, RandomAccessFile source, long end, ColumnMetaData chunk, ParquetCodecs codecs)
      throws IOException {
    this.file = file;
    this.chunk = chunk;
    this.codecs = codecs;
    long first = chunk.dictionary_page_offset;
    long start = first > 0 && first < chunk.data_page_offset ? first : chunk.data_page_offset;
    available = end - start;
    in = new DataInputStream(new BufferedInputStream(new Range(source, start, end), BUFFER_BYTES));
    PageHeader header = Util.readPageHeader(in);
    boolean hasDictionary = header.type == PageType.DICTIONARY_PAGE;
    pending = hasDictionary ? null : header;
    dictionary = hasDictionary ? dictionary(header) : null;
  }

  @Nullable DictionaryPage dictionary() {
    return dictionary;
  }

  /** The next page that has rows. It takes the place of the one before. */
  Page next(boolean nullable) throws IOException {
    while (true) {
      PageHeader header = pending == null ? Util.readPageHeader(in) : pending;
      pending = null;
      ByteBuffer stored = storedBytes(header);
      check(header.type != PageType.DICTIONARY_PAGE, "a dictionary is out of place");
      if (header.type == PageType.DATA_PAGE && count(header.data_page_header.num_values)) {
        return firstVersion(header, stored, nullable);
      }
      if (header.type == PageType.DATA_PAGE_V2 && count(header.data_page_header_v2.num_values)) {
        return secondVersion(header, stored);
      }
    }
  }

  /** Counts a page's values, and returns whether it has any. */
  private boolean count(int pageValues) throws IOException {
    values += pageValues;
    check(pageValues >= 0 && values <= chunk.num_values, "the pages have too many values");
    return pageValues > 0;
  }

  private ByteBuffer storedBytes(PageHeader header) throws IOException {
    int stored = header.compressed_page_size;
    check(
        stored >= 0 && stored <= available && header.uncompressed_page_size >= 0,
        "a page has an impossible size");
    int size = Math.max(stored, header.uncompressed_page_size);
    if (size > MAX_PAGE_BYTES) {
      check(size <= Math.max(stored, chunk.total_uncompressed_size), "a page exceeds its chunk");
      throw TOO_LARGE.error(
          "%s has a page of %,d bytes, over a quarter of Java's memory. Write it with smaller row"
              + " groups, or give Java more with -Xmx.",
          file.name(), size);
    }
    ByteBuffer bytes = codecs.read(in, stored);
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(bytes.duplicate());
      check((int) checksum.getValue() == header.crc, "a page fails its checksum");
    }
    return bytes;
  }

  /** Some bytes of a page, which are to outlast it. */
  static byte[] copy(ByteBuffer bytes) {
    byte[] copy = new byte[bytes.remaining()];
    bytes.get(bytes.position(), copy);
    return copy;
  }

  private DictionaryPage dictionary(PageHeader header) throws IOException {
    DictionaryPageHeader page = header.dictionary_page_header;
    byte[] bytes =
        copy(codecs.inflate(chunk.codec, storedBytes(header), header.uncompressed_page_size));
    check(page.num_values >= 0 && page.num_values <= bytes.length, "a dictionary is too short");
    return new DictionaryPage(BytesInput.from(bytes), page.num_values, encoding(page.encoding));
  }

  private Page firstVersion(PageHeader header, ByteBuffer stored, boolean nullable)
      throws IOException {
    DataPageHeader page = header.data_page_header;
    ByteBuffer rest =
        codecs
            .inflate(chunk.codec, stored, header.uncompressed_page_size)
            .order(ByteOrder.LITTLE_ENDIAN);
    Encoding ofLevels = encoding(page.definition_level_encoding);
    int length =
        !nullable
            ? 0
            : ofLevels == Encoding.RLE ? rest.getInt() : (int) ((page.num_values + 7L) / Byte.SIZE);
    ByteBuffer levels = rest.slice(rest.position(), length);
    if (nullable && ofLevels != Encoding.RLE) {
      check(
          page.definition_level_encoding == org.apache.parquet.format.Encoding.BIT_PACKED,
          "the levels have an unknown encoding");
      levels = asOneRun(levels);
    }
    return new Page(
        page.num_values,
        levels,
        encoding(page.encoding),
        rest.position(rest.position() + length).slice());
  }

  /** Early writers packed all levels, the first in the highest bit. */
  private static ByteBuffer asOneRun(ByteBuffer bits) throws IOException {
    ByteBuffer run = ByteBuffer.allocate(bits.remaining() + 5);
    BytesUtils.writeUnsignedVarInt(bits.remaining() << 1 | 1, run);
    while (bits.hasRemaining()) {
      run.put((byte) (Integer.reverse(bits.get()) >>> 24));
    }
    return run.flip();
  }

  /** The levels, which tell the NULLs, come first and are never compressed. */
  private Page secondVersion(PageHeader header, ByteBuffer stored) throws IOException {
    DataPageHeaderV2 page = header.data_page_header_v2;
    int repetitions = page.repetition_levels_byte_length;
    int definitions = page.definition_levels_byte_length;
    check(
        repetitions >= 0 && definitions >= 0 && definitions <= stored.limit() - repetitions,
        "a page is shorter than its levels");
    int levels = repetitions + definitions;
    ByteBuffer data = stored.slice(levels, stored.limit() - levels);
    if (!page.isSetIs_compressed() || page.is_compressed) {
      data = codecs.inflate(chunk.codec, data, header.uncompressed_page_size - levels);
    }
    return new Page(
        page.num_values, stored.slice(repetitions, definitions), encoding(page.encoding), data);
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  private static void check(boolean holds, String fault) throws IOException {
    if (!holds) {
      throw new IOException(fault);
    }
  }

  /** A stretch of a file that other threads read too. */
  private static final class Range extends InputStream {
    private final RandomAccessFile source;
    private final long end;
    private long position;

    Range(RandomAccessFile source, long start, long end) {
      this.source = source;
      this.position = start;
      this.end = end;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      if (position >= end) {
        return -1;
      }
      synchronized (source) {
        source.seek(position);
        int read = source.read(bytes, offset, (int) Math.min(length, end - position));
        position += Math.max(read, 0);
        return read;
      }
    }
  }
}
