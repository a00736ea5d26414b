package org.rollingmatch.files.csv;

import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Cuts a delimited file into blocks of whole rows, so that any thread can split any block into
 * cells. Only this step of a pass is serial. It follows the quotes, since a quoted cell may hold a
 * line end, and counts the lines.
 */
final class BlockReader implements Closeable {
  /** The usual size of a block. One grows if it must, to hold a whole row. */
  static final int BLOCK_BYTES = 1 << 18;

  static final int MAX_ROW_BYTES = 16 << 20;

  private final DataFile file;
  private final Dialect dialect;
  private final int blockBytes;
  private final InputStream in;

  /** The bytes that were read beyond the last whole row. They start the next block. */
  private byte[] partialRow = new byte[0];

  private int nextBlockNumber;
  private long line = 1;
  private boolean ended;

  BlockReader(DataFile file, FileSettings settings, Dialect dialect, int blockBytes)
      throws IOException {
    this.file = file;
    this.dialect = dialect;
    this.blockBytes = blockBytes;
    in = TextStream.open(file, settings);
  }

  /**
   * Fills the block with the next rows. Returns false if the file has ended or an earlier call
   * failed.
   */
  synchronized boolean next(RawBlock block) throws IOException {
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
    while (at >= 0 && bytes[at] != dialect.delimiter() && dialect.isPadding(bytes[at])) {
      at--;
    }
    return at < 0 || bytes[at] == dialect.delimiter() || bytes[at] == '\n' || bytes[at] == '\r';
  }

  /** The position after the closing quote, or past the limit if there is none. */
  private int afterQuotedCell(byte[] bytes, int quote, int limit) {
    int at = quote + 1;
    while (at < limit) {
      at = dialect.backslashEscapes() ? at : ByteSearch.indexOf(bytes, at, limit, '"');
      if (at + 1 < limit && dialect.isEscape(bytes[at], bytes[at + 1])) {
        at += 2;
      } else if (at < limit && bytes[at++] == '"') {
        return at;
      }
    }
    return limit + 1;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
