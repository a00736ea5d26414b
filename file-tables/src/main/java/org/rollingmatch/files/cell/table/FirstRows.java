package org.rollingmatch.files.cell.table;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.type.CellReader;
import org.rollingmatch.files.cell.type.Looks;
import org.rollingmatch.files.folder.FileSettings;

/**
 * The first rows of a file, and what their cells look like. A <em>typed column</em> is one in whose
 * later rows at least half of the cells are values: numbers, dates, times or booleans. Text over
 * such a column is what tells a header from a row.
 */
final class FirstRows {
  final CellBlock cells;

  /** The number of cells in a row of the table. */
  final int width;

  private final boolean shortRowsFit;
  private final Looks[][] looks;
  private final int[] typedColumns;

  /** The most cells that a row of the table has filled. */
  private final int fullest;

  FirstRows(CellBlock cells, FileSettings settings) {
    this.cells = cells;
    long firstLine = Math.max(settings.headerLine.orElse(0), settings.dataLine.orElse(0));
    long from = firstLine > cells.line(cells.rows() - 1) ? 0 : firstLine;
    shortRowsFit = settings.shortRows == FileSettings.ShortRows.FILL;
    width =
        shortRowsFit
            ? all().filter(row -> cells.line(row) >= from).map(cells::width).max().orElseThrow()
            : cells.commonestWidth(from);
    CellReader reader = new CellReader();
    looks =
        all()
            .mapToObj(
                row ->
                    IntStream.range(0, cells.width(row))
                        .mapToObj(column -> Looks.of(cells, row, column, reader))
                        .toArray(Looks[]::new))
            .toArray(Looks[][]::new);
    int[] fitting = all().filter(row -> fits(row) && cells.line(row) >= from).toArray();
    int[] later = Arrays.copyOfRange(fitting, fitting.length / 2, fitting.length);
    typedColumns = IntStream.range(0, width).filter(column -> isTyped(column, later)).toArray();
    fullest = Arrays.stream(fitting).map(cells::filledCells).max().orElse(0);
  }

  private boolean isTyped(int column, int[] rows) {
    long values = Arrays.stream(rows).filter(row -> looks(row, column).isValue()).count();
    return values > 0
        && values >= Arrays.stream(rows).filter(row -> looks(row, column) == Looks.TEXT).count();
  }

  private Looks looks(int row, int column) {
    return column < looks[row].length ? looks[row][column] : Looks.MISSING;
  }

  IntStream all() {
    return IntStream.range(0, cells.rows());
  }

  int typedColumns() {
    return typedColumns.length;
  }

  boolean isTyped(int column) {
    return Arrays.binarySearch(typedColumns, column) >= 0;
  }

  /** In how many typed columns a row has a value. */
  long values(int row) {
    return Arrays.stream(typedColumns).filter(column -> looks(row, column).isValue()).count();
  }

  /** In how many typed columns a row has text. */
  long texts(int row) {
    return Arrays.stream(typedColumns).filter(column -> looks(row, column) == Looks.TEXT).count();
  }

  /** Whether a row has the table's width, give or take a delimiter at its end. */
  boolean fits(int row) {
    int cellCount = cells.width(row);
    return cellCount == width
        || (shortRowsFit && cellCount < width)
        || (cellCount == width + 1 && cells.isEmpty(row, width))
        || (cellCount == width - 1 && lastColumnIsBlankBelow(row));
  }

  boolean lastColumnIsBlankBelow(int row) {
    return row + 1 < cells.rows()
        && IntStream.range(row + 1, cells.rows())
            .filter(below -> cells.width(below) == width)
            .allMatch(below -> cells.isEmpty(below, width - 1));
  }

  /** Whether a row is at most half as full as the fullest. */
  boolean isSparse(int row) {
    return 2 * cells.filledCells(row) <= fullest;
  }

  /** Whether an empty line stands just above a row. */
  boolean followsGap(int row) {
    return row > 0 && row < cells.rows() && cells.line(row) > cells.line(row - 1) + 1;
  }

  /** Whether a row starts with #, and some later row does not. */
  boolean isComment(int row) {
    return startsWith(row, "#")
        && IntStream.range(row, cells.rows()).anyMatch(later -> !startsWith(later, "#"));
  }

  /** Whether a row is the one with which Excel names the delimiter. */
  boolean namesDelimiter(int row) {
    return row == 0 && startsWith(row, "sep=") && cells.rows() > 1;
  }

  private boolean startsWith(int row, String start) {
    return cells.text(row, 0).startsWith(start);
  }
}
