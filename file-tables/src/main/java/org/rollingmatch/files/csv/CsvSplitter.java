package org.rollingmatch.files.csv;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Splits blocks into cells. It removes the quoting in place, and drops rows whose cells are all
 * blank. Each thread has one.
 */
final class CsvSplitter {
  private static final int MAX_CELL_BYTES = 1 << 20;

  private final String file;
  private final FileSettings settings;
  private final Dialect dialect;
  private final byte delimiter;
  private final int leastWidth;
  private final CellBlock cells = new CellBlock();
  private byte[] bytes = new byte[0];
  private long line;
  private long rowLine;
  private boolean rowIsBlank;

  /** A row of fewer cells than {@code leastWidth} is filled up with blank ones. */
  CsvSplitter(String file, FileSettings settings, Dialect dialect, int leastWidth) {
    this.file = file;
    this.settings = settings;
    this.dialect = dialect;
    this.delimiter = dialect.delimiter();
    this.leastWidth = leastWidth;
  }

  /** The rows of the last split. After an error, those before the bad one. */
  CellBlock cells() {
    return cells;
  }

  /** Splits at most {@code maxRows} rows of the block. */
  void split(RawBlock block, int maxRows) {
    bytes = block.bytes;
    cells.start(bytes, block.isValidUtf8());
    line = block.firstLine;
    int at = 0;
    while (at < block.length && cells.rows() < maxRows) {
      at = splitRow(at, block.length);
    }
  }

  /** Adds the row at {@code start}, and returns the position of the next. */
  private int splitRow(int start, int end) {
    byte[] text = bytes;
    rowLine = line;
    rowIsBlank = true;
    int at = start;
    do {
      while (dialect.isPadding(text[at])) {
        at++;
      }
      if (text[at] == '"') {
        at = addQuotedCell(at, end);
      } else {
        int from = at;
        at = endOfCell(text, at);
        // Where spaces separate the cells, those at the end of a line start none.
        if (at > from || delimiter != ' ') {
          addCell(from, at);
        }
      }
    } while (text[at++] == delimiter);
    endRow(text[start] == '"');
    line++;
    return text[at - 1] == '\r' && at < end && text[at] == '\n' ? at + 1 : at;
  }

  private void endRow(boolean quoted) {
    // A lone "" is how a file of one column writes a missing value.
    if (rowIsBlank
        && !(quoted
            && cells.openCells() == 1
            && (cells.rows() == 0 || cells.width(cells.rows() - 1) == 1))) {
      cells.dropRow();
      return;
    }
    while (cells.openCells() < leastWidth) {
      cells.addCell(0, 0);
    }
    cells.endRow(rowLine);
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
   * Adds the cell that opens at a quote, without its escapes and with each CRLF made LF. Returns
   * the position of the delimiter or line end after it.
   */
  private int addQuotedCell(int quote, int end) {
    long opened = line;
    int to = quote + 1;
    int at = to;
    for (; ; at++) {
      if (at >= end - 1) {
        throw badQuote(
            opened,
            quote,
            to,
            "a quote opens here and is never closed. The file may be cut short.");
      }
      byte value = bytes[at];
      if (dialect.isEscape(value, bytes[at + 1])) {
        value = bytes[++at];
      } else if (value == '"') {
        break;
      } else if (value == '\r' && bytes[at + 1] == '\n') {
        continue;
      }
      line += value == '\n' || value == '\r' ? 1 : 0;
      bytes[to++] = value;
    }
    do {
      at++;
    } while (bytes[at] != delimiter && dialect.isPadding(bytes[at]));
    if (bytes[at] != delimiter && bytes[at] != '\n' && bytes[at] != '\r') {
      throw badQuote(
          opened,
          quote,
          to,
          "text follows the quote that closes this cell. Inside quotes, write a quote twice.");
    }
    addCell(quote + 1, to);
    return at;
  }

  /** The error for a quoted cell, of which the bytes from {@code from} to {@code to} were read. */
  private MatchException badQuote(long opened, int from, int to, String cause) {
    boolean mayEscape =
        !dialect.backslashEscapes() && ByteSearch.indexOf(bytes, from, to, '\\') < to;
    return BAD_FILE.error(
        "%s, line %d, column %d: %s%s",
        file,
        opened,
        cells.openCells() + 1,
        cause,
        mayEscape
            ? " If the file writes it as \\\", add "
                + settings.urlSuffix("escape=backslash")
                + " after the folder."
            : "");
  }

  private void addCell(int from, int to) {
    int length = cells.addCell(from, to);
    rowIsBlank &= length == 0;
    if (length >= MAX_CELL_BYTES || cells.openCells() > TableReader.MAX_COLUMNS) {
      throw tooLarge(length);
    }
  }

  private MatchException tooLarge(int cellBytes) {
    return cellBytes >= MAX_CELL_BYTES
        ? TOO_LARGE.error(
            "%s, line %d, column %d: the cell holds 1 MB or more, which is not allowed. Look there"
                + " for a quote that is never closed.",
            file, rowLine, cells.openCells())
        : TOO_LARGE.error(
            "%s, line %d: the row has over %,d columns, the most allowed.",
            file, rowLine, TableReader.MAX_COLUMNS);
  }
}
