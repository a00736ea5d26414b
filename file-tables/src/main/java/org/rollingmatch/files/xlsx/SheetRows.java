package org.rollingmatch.files.xlsx;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rollingmatch.files.folder.DataFile;

/**
 * Streams the rows of one sheet. It holds one row, and the workbook's shared text.
 *
 * <p>A typed cell has one spelling whatever its format: {@code 1234.5}, {@code true}, {@code
 * 2024-01-05}, {@code 2024-01-05 10:00:01.123} or {@code 08:30:00}.
 */
public final class SheetRows implements Closeable {
  private final Archive archive;
  private final SheetCells cells;

  /** The current row, up to its last cell that is not blank. */
  private final List<Spelling> row = new ArrayList<>();

  public SheetRows(DataFile file, String sheet) throws IOException {
    archive = new Archive(file, () -> {});
    try {
      Contents contents = Contents.read(archive);
      cells = new SheetCells(contents, sheet, NumberFormat.ofStyles(contents));
    } catch (IOException | RuntimeException e) {
      archive.close();
      throw e;
    }
  }

  /** Moves to the next row that has a cell that is not blank; false if there is none. */
  public boolean next() throws IOException {
    row.clear();
    while (row.isEmpty() && cells.nextRow()) {
      while (cells.nextCell()) {
        Spelling value = cells.value();
        if (!value.text().isEmpty()) {
          put(cells.column(), value);
        }
      }
    }
    return !row.isEmpty();
  }

  private void put(int column, Spelling value) {
    while (row.size() <= column) {
      row.add(Spelling.BLANK);
    }
    if (!row.set(column, value).text().isEmpty()) {
      throw cells.damaged("is there twice");
    }
  }

  /** The row's number in Excel, from 1. */
  public long line() {
    return cells.line();
  }

  /** The position after the row's last cell that is not blank. */
  public int width() {
    return row.size();
  }

  /** The text of a cell, or "" if it is blank or absent. Column A is 0. */
  public String text(int column) {
    return column < row.size() ? row.get(column).text() : "";
  }

  /** Whether a cell is a number, date, time or boolean. */
  public boolean isTyped(int column) {
    return column < row.size() && row.get(column).typed();
  }

  @Override
  public void close() throws IOException {
    archive.close();
  }
}
