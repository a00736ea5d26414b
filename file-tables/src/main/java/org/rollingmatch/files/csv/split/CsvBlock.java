package org.rollingmatch.files.csv.split;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.TableReader;

/**
 * The cells of one block, as ranges of its bytes. Splitting removes the quoting in place, trims the
 * spaces around each value, and drops rows whose cells are all blank. Each thread has one, and
 * splits one block after another into it.
 */
public final class CsvBlock {
  private static final int MAX_CELL_BYTES = 1 << 20;

  private static final byte END_OF_DOS_FILE = 0x1A;

  private final String file;
  private final byte delimiter;
  private byte[] bytes = new byte[0];

  /** Two entries for each cell, row after row: where it starts and where it ends in the bytes. */
  private int[] bounds = new int[1024];

  /** For each row, the number of its first cell; after the last row, the number of cells. */
  private int[] firstCells = new int[256];

  /** For each row, the line of the file on which it starts. */
  private long[] lines = new long[256];

  private int rows;
  private int cells;
  private long line;

  public CsvBlock(String file, byte delimiter) {
    this.file = file;
    this.delimiter = delimiter;
  }

  /** Whether a byte is white space that may stand between a delimiter and a quote. */
  static boolean isPadding(byte value, byte delimiter) {
    return value == ' ' || (value == '\t' && delimiter != '\t');
  }

  /**
   * Splits at most {@code maxRows} rows of the block. After an error, the rows before the bad one
   * can still be read.
   */
  public void split(RawBlock block, int maxRows) {
    bytes = block.bytes;
    rows = 0;
    cells = 0;
    line = block.firstLine;
    int at = 0;
    while (at < block.length && rows < maxRows) {
      at = splitRow(at, block.length);
    }
  }

  /** Adds the row at {@code start}, and returns the position of the next. */
  private int splitRow(int start, int end) {
    byte[] text = bytes;
    int first = cells;
    lines[rows] = line;
    int at = start;
    // The lengths of the cells, ORed: zero if all are blank. As MAX_CELL_BYTES is a power of two,
    // this reaches it only if some cell does.
    int lengthBits = 0;
    do {
      while (isPadding(text[at], delimiter)) {
        at++;
      }
      if (text[at] == '"') {
        at = addQuotedCell(at, end);
      } else {
        int from = at;
        at = endOfCell(text, at);
        addCell(from, at);
      }
      lengthBits |= bounds[2 * cells - 1] - bounds[2 * cells - 2];
    } while (text[at++] == delimiter);
    if (lengthBits >= MAX_CELL_BYTES || cells - first > TableReader.MAX_COLUMNS) {
      throw tooLarge(first);
    }
    // A lone "" is how a file of one column writes a missing value.
    if (lengthBits != 0 || (cells - first == 1 && text[start] == '"' && isOneColumn())) {
      endRow();
    } else {
      cells = first;
    }
    line++;
    return text[at - 1] == '\r' && at < end && text[at] == '\n' ? at + 1 : at;
  }

  private boolean isOneColumn() {
    return rows == 0 || width(rows - 1) == 1;
  }

  private void endRow() {
    if (++rows == lines.length) {
      lines = Arrays.copyOf(lines, 2 * rows);
      firstCells = Arrays.copyOf(firstCells, 2 * rows);
    }
    firstCells[rows] = cells;
  }

  /**
   * The position of the next delimiter or line end. A block ends with a line end, so there is one.
   */
  private int endOfCell(byte[] text, int from) {
    for (int at = from; ; at += Long.BYTES) {
      long word = ByteSearch.word(text, at);
      long found =
          ByteSearch.matches(word, delimiter)
              | ByteSearch.matches(word, '\n')
              | ByteSearch.matches(word, '\r');
      if (found != 0) {
        return at + (Long.numberOfTrailingZeros(found) >>> 3);
      }
    }
  }

  /**
   * Adds the cell that opens at a quote, with each doubled quote made single and each CRLF made LF.
   * Returns the position of the delimiter or line end after it.
   */
  private int addQuotedCell(int quote, int end) {
    long opened = line;
    int to = quote + 1;
    int at = to;
    for (; ; at++) {
      if (at >= end - 1) {
        throw BAD_FILE.error(
            "%s, line %d, column %d: a quote opens here and is never closed. The file may be cut"
                + " short.",
            file, opened, cells - firstCells[rows] + 1);
      }
      byte value = bytes[at];
      if (value == '"' && bytes[++at] != '"') {
        break;
      }
      if (value == '\r' && bytes[at + 1] == '\n') {
        continue;
      }
      line += value == '\n' || value == '\r' ? 1 : 0;
      bytes[to++] = value;
    }
    while (isPadding(bytes[at], delimiter)) {
      at++;
    }
    if (bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
      throw BAD_FILE.error(
          "%s, line %d, column %d: text follows the quote that closes this cell. Inside quotes,"
              + " write a quote twice.",
          file, opened, cells - firstCells[rows] + 1);
    }
    addCell(quote + 1, to);
    return at;
  }

  private void addCell(int from, int to) {
    if (2 * cells == bounds.length) {
      if (cells - firstCells[rows] > TableReader.MAX_COLUMNS) {
        throw tooLarge(firstCells[rows]);
      }
      bounds = Arrays.copyOf(bounds, 4 * cells);
    }
    bounds[2 * cells] = from;
    bounds[2 * cells + 1] = to;
    if (from < to && (bytes[from] <= ' ' || bytes[to - 1] <= ' ')) {
      trim(from, to);
    }
    cells++;
  }

  private void trim(int start, int end) {
    int from = start;
    int to = end;
    while (from < to && (isBlank(bytes[from]) || isNoBreakSpace(from, to))) {
      from += isBlank(bytes[from]) ? 1 : 2;
    }
    while (from < to
        && (isBlank(bytes[to - 1]) || (to - 2 >= from && isNoBreakSpace(to - 2, to)))) {
      to -= isBlank(bytes[to - 1]) ? 1 : 2;
    }
    bounds[2 * cells] = from;
    bounds[2 * cells + 1] = to;
  }

  private static boolean isBlank(byte value) {
    return value == ' ' || value == '\t' || value == 0 || value == END_OF_DOS_FILE;
  }

  private boolean isNoBreakSpace(int at, int to) {
    return at + 1 < to && bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
  }

  private MatchException tooLarge(int first) {
    for (int cell = first; cell < cells; cell++) {
      if (bounds[2 * cell + 1] - bounds[2 * cell] >= MAX_CELL_BYTES) {
        return TOO_LARGE.error(
            "%s, line %d, column %d: the cell holds 1 MB or more, which is not allowed. Look there"
                + " for a quote that is never closed.",
            file, lines[rows], cell - first + 1);
      }
    }
    return TOO_LARGE.error(
        "%s, line %d: the row has over %,d columns, the most allowed.",
        file, lines[rows], TableReader.MAX_COLUMNS);
  }

  /** The bytes that {@link #from} and {@link #to} point into. */
  public byte[] bytes() {
    return bytes;
  }

  public int rows() {
    return rows;
  }

  /** The number of cells in a row. */
  public int width(int row) {
    return firstCells[row + 1] - firstCells[row];
  }

  /** The line of the file on which a row starts. */
  public long line(int row) {
    return lines[row];
  }

  /** The position of a cell's first byte. */
  public int from(int row, int column) {
    return bounds[2 * (firstCells[row] + column)];
  }

  /** The position after a cell's last byte. */
  public int to(int row, int column) {
    return bounds[2 * (firstCells[row] + column) + 1];
  }

  public boolean isEmpty(int row, int column) {
    return from(row, column) == to(row, column);
  }

  /** The number of cells in a row that are not blank. */
  public int filledCells(int row) {
    return (int) IntStream.range(0, width(row)).filter(column -> !isEmpty(row, column)).count();
  }

  public String text(int row, int column) {
    return new String(bytes, from(row, column), to(row, column) - from(row, column), UTF_8);
  }
}
