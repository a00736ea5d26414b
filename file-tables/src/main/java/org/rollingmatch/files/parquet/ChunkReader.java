package org.rollingmatch.files.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Dictionary;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.column.SegmentBuilder;

/**
 * Turns the pages of one column in one row group into segments. Levels and dictionary codes are
 * decoded in bulk, and a dictionary's text is copied once for each segment. Encodings other than
 * those two and plain numbers are the library's to decode.
 */
final class ChunkReader {
  /** Takes a segment that is full or the last, and the number of its last row. */
  interface Sink {
    void add(long lastRow, SegmentBuilder segment);
  }

  private static final int BATCH = 1 << 10;

  private final ChunkPages pages;
  private final ColumnDescriptor descriptor;
  private final Conversion conversion;
  private final SegmentBuilder out;
  private final Sink sink;
  private final int[] levels = new int[BATCH];
  private final int[] codes = new int[BATCH];
  private final long[] longs = new long[BATCH];
  private final @Nullable Entry entry;

  /** For each code of a dictionary of bytes, the last row that stored its value. */
  private final long[] storedIn;

  private @Nullable ValuesReader previous;

  /** The rows of the file before those of the present segment. */
  private long rowsBefore;

  ChunkReader(ChunkPages pages, ParquetColumn field, long rowsBefore, SegmentBuilder out, Sink sink)
      throws IOException {
    this.pages = pages;
    this.descriptor = field.descriptor();
    this.conversion = field.conversion();
    this.rowsBefore = rowsBefore;
    this.out = out;
    this.sink = sink;
    DictionaryPage page = pages.dictionary();
    this.entry =
        page == null ? null : new Entry(page.getEncoding().initDictionary(descriptor, page));
    this.storedIn =
        new long
            [page != null
                    && descriptor.getPrimitiveType().getPrimitiveTypeName().javaType == Binary.class
                ? page.getDictionarySize()
                : 0];
    out.clear();
  }

  /** The row being read, from 1. */
  long row() {
    return rowsBefore + out.rows() + 1;
  }

  void read(long rows) throws IOException, Conversion.UnfitValueException {
    boolean nullable = descriptor.getMaxDefinitionLevel() > 0;
    Arrays.fill(levels, 1);
    for (long left = rows; left > 0; ) {
      ChunkPages.Page page = pages.next(nullable);
      read(page, nullable ? new Runs(page.levels(), 1) : null);
      left -= page.rows();
    }
    endSegment();
  }

  private void read(ChunkPages.Page page, @Nullable Runs present)
      throws IOException, Conversion.UnfitValueException {
    ByteBuffer bytes = page.values();
    Runs coded =
        page.encoding().usesDictionary()
            ? new Runs(
                bytes.slice(Math.min(1, bytes.limit()), Math.max(0, bytes.limit() - 1)),
                bytes.hasRemaining() ? bytes.get(0) : 0)
            : null;
    ValuesReader values = null;
    for (int done = 0; done < page.rows(); ) {
      int count = Math.min(BATCH, page.rows() - done);
      if (present != null) {
        present.read(levels, count);
      }
      int filled = 0;
      for (int i = 0; i < count; i++) {
        filled += levels[i] & 1;
      }
      if (coded != null) {
        coded.read(codes, filled);
        addEntries(count, filled);
      } else {
        // A page of NULLs may have no bytes that a decoder could start on.
        values = values == null && filled > 0 ? decoder(page) : values;
        if (!(filled == count && values instanceof PlainNumbers plain && addAll(plain, count))) {
          addValues(values, count);
        }
      }
      done += count;
      if (out.isFull()) {
        endSegment();
      }
    }
  }

  private ValuesReader decoder(ChunkPages.Page page) throws IOException {
    Class<?> stored = descriptor.getPrimitiveType().getPrimitiveTypeName().javaType;
    if (page.encoding() == Encoding.PLAIN && stored != Binary.class && stored != boolean.class) {
      return new PlainNumbers(page.values().order(ByteOrder.LITTLE_ENDIAN));
    }
    ValuesReader decoder = page.encoding().getValuesReader(descriptor, ValuesType.VALUES);
    // Early writers let a page's first text share its start with the last of the page before.
    decoder.initFromPage(
        page.rows(),
        ByteBufferInputStream.wrap(
            decoder instanceof RequiresPreviousReader
                ? ByteBuffer.wrap(ChunkPages.copy(page.values()))
                : page.values()));
    if (decoder instanceof RequiresPreviousReader continued
        && decoder.getClass().isInstance(previous)) {
      continued.setPreviousReader(previous);
    }
    previous = decoder;
    return decoder;
  }

  private boolean addAll(PlainNumbers values, int count) {
    if (!conversion.takesLongs()) {
      return false;
    }
    boolean wide = conversion.form() != Conversion.Form.INT;
    ByteBuffer bytes = values.bytes;
    if (wide) {
      bytes.asLongBuffer().get(longs, 0, count);
    } else {
      bytes.asIntBuffer().get(codes, 0, count);
      for (int i = 0; i < count; i++) {
        longs[i] = codes[i];
      }
    }
    boolean added = conversion.addAll(longs, count, out);
    bytes.position(bytes.position() + (added ? count * (wide ? Long.BYTES : Integer.BYTES) : 0));
    return added;
  }

  private void addValues(@Nullable ValuesReader values, int count)
      throws Conversion.UnfitValueException {
    for (int i = 0; i < count; i++) {
      if ((levels[i] & 1) == 0) {
        out.addNull();
      } else {
        conversion.add(requireNonNull(values), out);
        endLongSegment();
      }
    }
  }

  private void addEntries(int count, int filled) throws Conversion.UnfitValueException {
    for (int i = 0, next = 0; i < count; i++) {
      if (filled == count && storedIn.length > 0) {
        next = out.repeatKnown(codes, i, count, storedIn, rowsBefore + 1);
        i = next;
        if (i == count) {
          break;
        }
      }
      if ((levels[i] & 1) == 0) {
        out.addNull();
        continue;
      }
      int code = codes[next++];
      if (storedIn.length > 0 && storedIn[code] > rowsBefore) {
        out.repeat((int) (storedIn[code] - rowsBefore - 1));
      } else {
        requireNonNull(entry).code = code;
        conversion.add(entry, out);
        if (storedIn.length > 0) {
          storedIn[code] = rowsBefore + out.rows();
          endLongSegment();
        }
      }
    }
  }

  /** A batch of long texts could be too much for one segment. */
  private void endLongSegment() {
    if (out.isFullOfText()) {
      endSegment();
    }
  }

  private void endSegment() {
    rowsBefore += out.rows();
    if (out.rows() > 0) {
      sink.add(rowsBefore, out);
    }
    out.clear();
  }

  /** One entry of a dictionary, as a decoder that gives it again and again. */
  private static final class Entry extends ValuesReader {
    private final Dictionary dictionary;
    private int code;

    Entry(Dictionary dictionary) {
      this.dictionary = dictionary;
    }

    @Override
    public int readInteger() {
      return dictionary.decodeToInt(code);
    }

    @Override
    public long readLong() {
      return dictionary.decodeToLong(code);
    }

    @Override
    public float readFloat() {
      return dictionary.decodeToFloat(code);
    }

    @Override
    public double readDouble() {
      return dictionary.decodeToDouble(code);
    }

    @Override
    public boolean readBoolean() {
      return dictionary.decodeToBoolean(code);
    }

    @Override
    public Binary readBytes() {
      return dictionary.decodeToBinary(code);
    }

    @Override
    public void skip() {}
  }

  /** The library reads these through a stream, a byte at a time. */
  private static final class PlainNumbers extends ValuesReader {
    private final ByteBuffer bytes;

    PlainNumbers(ByteBuffer bytes) {
      this.bytes = bytes;
    }

    @Override
    public int readInteger() {
      return bytes.getInt();
    }

    @Override
    public long readLong() {
      return bytes.getLong();
    }

    @Override
    public float readFloat() {
      return bytes.getFloat();
    }

    @Override
    public double readDouble() {
      return bytes.getDouble();
    }

    @Override
    public void skip() {
      throw new IllegalStateException("every value is read");
    }
  }
}
