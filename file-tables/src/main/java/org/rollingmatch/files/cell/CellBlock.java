package org.rollingmatch.files.cell;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The cells of one block, as ranges of its bytes in UTF-8, without the spaces around them. Each
 * thread has one, and fills it with one block after another: {@link #start}, then for each row its
 * cells, and {@link #endRow} or {@link #dropRow}.
 */
public final class CellBlock {
  /** What the file says of a cell's type. */
  public enum Origin {
    /** Nothing, as in delimited text. */
    UNTYPED,
    /** That it is text, whatever it looks like. */
    TEXT,
    /** That it is a number, date, time or boolean. It is spelled as in SQL. */
    VALUE
  }

  private static final byte END_OF_DOS_FILE = 0x1A;

  private byte[] bytes = new byte[0];

  /** How many of the bytes {@link #addCell(String, Origin)} has used. */
  private int size;

  /** Two entries for each cell, row after row: where it starts and where it ends in the bytes. */
  private int[] bounds = new int[1024];

  /** For each row, the number of its first cell; after the last row, the number of cells. */
  private int[] firstCells = new int[256];

  /** For each row, the line of the file on which it starts. */
  private long[] lines = new long[256];

  /** If the cells have types, the numbers of those that are values. */
  private final BitSet values = new BitSet();

  private boolean typed;
  private boolean validUtf8;
  private int rows;
  private int cells;

  /** Starts a block whose cells are in these bytes. */
  public void start(byte[] text, boolean isValidUtf8) {
    bytes = text;
    validUtf8 = isValidUtf8;
    size = 0;
    rows = 0;
    cells = 0;
    typed = false;
    values.clear();
  }

  /** Starts a block whose cells are given as strings. */
  public void start() {
    start(bytes, true);
  }

  /** Adds a cell, and returns its length once it is trimmed. */
  public int addCell(int start, int end) {
    if (2 * cells == bounds.length) {
      bounds = Arrays.copyOf(bounds, 4 * cells);
    }
    int from = start;
    int to = end;
    if (from < to && (bytes[from] <= ' ' || bytes[to - 1] <= ' ')) {
      from = afterSpaces(from, to);
      to = beforeSpaces(from, to);
    }
    bounds[2 * cells] = from;
    bounds[2 * cells++ + 1] = to;
    return to - from;
  }

  /** The same for a string. Either all cells of a block are untyped, or none. */
  public int addCell(String text, Origin origin) {
    byte[] added = text.getBytes(UTF_8);
    if (size + added.length > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * (size + added.length));
    }
    System.arraycopy(added, 0, bytes, size, added.length);
    size += added.length;
    typed = origin != Origin.UNTYPED;
    values.set(cells, origin == Origin.VALUE);
    return addCell(size - added.length, size);
  }

  private int afterSpaces(int start, int to) {
    int from = start;
    while (from < to && (isBlank(bytes[from]) || isNoBreakSpace(from, to))) {
      from += isBlank(bytes[from]) ? 1 : 2;
    }
    return from;
  }

  private int beforeSpaces(int from, int end) {
    int to = end;
    while (from < to
        && (isBlank(bytes[to - 1]) || (to - 2 >= from && isNoBreakSpace(to - 2, to)))) {
      to -= isBlank(bytes[to - 1]) ? 1 : 2;
    }
    return to;
  }

  private static boolean isBlank(byte value) {
    return value == ' ' || value == '\t' || value == 0 || value == END_OF_DOS_FILE;
  }

  private boolean isNoBreakSpace(int at, int to) {
    return at + 1 < to && bytes[at] == (byte) 0xC2 && bytes[at + 1] == (byte) 0xA0;
  }

  /** The number of cells added since the last row. */
  public int openCells() {
    return cells - firstCells[rows];
  }

  /** Makes a row of those cells. */
  public void endRow(long line) {
    lines[rows] = line;
    if (++rows == lines.length) {
      lines = Arrays.copyOf(lines, 2 * rows);
      firstCells = Arrays.copyOf(firstCells, 2 * rows);
    }
    firstCells[rows] = cells;
  }

  /** Forgets those cells. */
  public void dropRow() {
    cells = firstCells[rows];
  }

  /** About how much memory the cells that were given as strings take. */
  public long sizeInBytes() {
    return size + 2L * Integer.BYTES * cells;
  }

  /** The bytes that {@link #from} and {@link #to} point into. */
  public byte[] bytes() {
    return bytes;
  }

  /** False if some cell may not be valid UTF-8. */
  public boolean isValidUtf8() {
    return validUtf8;
  }

  public int rows() {
    return rows;
  }

  /** The number of cells in a row. */
  public int width(int row) {
    return firstCells[row + 1] - firstCells[row];
  }

  /** The commonest width of the rows from a line on; of two as common, the greater. */
  public int commonestWidth(long firstLine) {
    Map<Integer, Integer> counts = new HashMap<>();
    int width = 0;
    int most = 0;
    for (int row = 0; row < rows; row++) {
      int count = line(row) < firstLine ? 0 : counts.merge(width(row), 1, Integer::sum);
      if (count > most || (count == most && width(row) > width)) {
        width = width(row);
        most = count;
      }
    }
    return width;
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

  public Origin origin(int row, int column) {
    if (!typed) {
      return Origin.UNTYPED;
    }
    return values.get(firstCells[row] + column) ? Origin.VALUE : Origin.TEXT;
  }

  public boolean isEmpty(int row, int column) {
    return from(row, column) == to(row, column);
  }

  /** The number of cells in a row that are not blank. */
  public int filledCells(int row) {
    return (int) IntStream.range(0, width(row)).filter(column -> !isEmpty(row, column)).count();
  }

  /** The column of a row's first cell that is not blank, or 0 if all are. */
  public int firstFilled(int row) {
    for (int column = 0; column < width(row); column++) {
      if (!isEmpty(row, column)) {
        return column;
      }
    }
    return 0;
  }

  public String text(int row, int column) {
    return new String(bytes, from(row, column), to(row, column) - from(row, column), UTF_8);
  }
}
