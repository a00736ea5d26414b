package org.rollingmatch.files.csv.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Cuts a delimited file into blocks of whole rows, so that any thread can split any block into
 * cells. Only this step of a pass is serial. It follows the quotes, since a quoted cell may hold a
 * line end, and counts the lines.
 */
public final class BlockReader implements Closeable {
  /** The usual size of a block. One grows if it must, to hold a whole row. */
  public static final int BLOCK_BYTES = 1 << 18;

  public static final int MAX_ROW_BYTES = 16 << 20;

  private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

  private final DataFile file;
  private final byte delimiter;
  private final int blockBytes;
  private final PushbackInputStream in;

  /** The bytes that were read beyond the last whole row. They start the next block. */
  private byte[] partialRow = new byte[0];

  private int nextBlockNumber;
  private long line = 1;
  private boolean ended;

  public BlockReader(DataFile file, FileSettings settings, byte delimiter, int blockBytes)
      throws IOException {
    this.file = file;
    this.delimiter = delimiter;
    this.blockBytes = blockBytes;
    InputStream bytes = Files.newInputStream(file.path());
    try {
      if (file.extension().endsWith(".gz")) {
        bytes = new GZIPInputStream(bytes, 1 << 16);
      }
      Charset encoding = settings.encoding.orElse(UTF_8);
      in =
          new PushbackInputStream(
              encoding.equals(UTF_8) ? bytes : new Utf8Stream(bytes, encoding), 3);
      byte[] start = in.readNBytes(BYTE_ORDER_MARK.length);
      if (!Arrays.equals(start, BYTE_ORDER_MARK)) {
        in.unread(start);
      }
    } catch (IOException e) {
      bytes.close();
      throw e;
    }
  }

  /**
   * Fills the block with the next rows. Returns false if the file has ended or an earlier call
   * failed.
   */
  public synchronized boolean next(RawBlock block) throws IOException {
    if (ended) {
      return false;
    }
    // This stays set if the read fails, which stops the other threads.
    ended = true;
    block.number = nextBlockNumber++;
    block.firstLine = line;
    int filled = partialRow.length;
    int size = filled + blockBytes;
    ensureCapacity(block, size);
    System.arraycopy(partialRow, 0, block.bytes, 0, filled);
    while (true) {
      filled += in.readNBytes(block.bytes, filled, size - filled);
      block.last = filled < size;
      if (block.last) {
        block.bytes[filled++] = '\n';
      }
      block.length = block.last ? filled : endOfRows(block.bytes, filled);
      if (block.length > 0) {
        break;
      }
      if (size > MAX_ROW_BYTES) {
        throw TOO_LARGE.error(
            "%s, line %d: the row is longer than 16 MB, the most allowed. Look there for a quote"
                + " that is never closed.",
            file.name(), line);
      }
      size = Math.min(2 * size, MAX_ROW_BYTES + 1);
      ensureCapacity(block, size);
    }
    partialRow = Arrays.copyOfRange(block.bytes, block.length, filled);
    line += ByteSearch.countLines(block.bytes, block.length);
    ended = block.last;
    return true;
  }

  private static void ensureCapacity(RawBlock block, int size) {
    if (block.bytes.length < size + ByteSearch.SPARE_BYTES) {
      block.bytes = Arrays.copyOf(block.bytes, size + size / 16 + ByteSearch.SPARE_BYTES);
    }
  }

  /** The position after the last line end that is outside quotes, or 0. */
  private int endOfRows(byte[] bytes, int filled) {
    // A CR at the very end may be half of a CRLF.
    int limit = bytes[filled - 1] == '\r' ? filled - 1 : filled;
    int end = 0;
    int from = 0;
    while (from < limit) {
      int quote = ByteSearch.indexOf(bytes, from, limit, '"');
      for (int at = quote; at > from; at--) {
        if (bytes[at - 1] == '\n' || bytes[at - 1] == '\r') {
          end = at;
          break;
        }
      }
      from =
          quote < limit && opensCell(bytes, quote)
              ? afterQuotedCell(bytes, quote, limit)
              : quote + 1;
    }
    return end;
  }

  /** Whether a quote is the first thing in its cell. Anywhere else it is an ordinary character. */
  private boolean opensCell(byte[] bytes, int quote) {
    int at = quote - 1;
    while (at >= 0 && CsvBlock.isPadding(bytes[at], delimiter)) {
      at--;
    }
    return at < 0 || bytes[at] == delimiter || bytes[at] == '\n' || bytes[at] == '\r';
  }

  /**
   * The position after the closing quote, or past the limit if there is none. A doubled quote does
   * not close the cell.
   */
  private static int afterQuotedCell(byte[] bytes, int quote, int limit) {
    int at = quote;
    do {
      at = ByteSearch.indexOf(bytes, at + 1, limit, '"') + 1;
    } while (at < limit && bytes[at] == '"');
    return at;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
