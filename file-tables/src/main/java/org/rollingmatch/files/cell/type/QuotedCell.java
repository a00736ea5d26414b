package org.rollingmatch.files.cell.type;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.RowRange;
import org.rollingmatch.files.folder.FileText;

/**
 * A cell that a message may name.
 *
 * @param position rises with the cell's place in its table
 */
record QuotedCell(long position, String file, long line, String text, CellBlock.Origin origin) {
  static QuotedCell of(RowRange rows, int row, int column) {
    CellBlock cells = rows.cells();
    return new QuotedCell(
        rows.position(row),
        rows.fileName(),
        cells.line(row),
        cells.text(row, column),
        cells.origin(row, column));
  }

  QuotedCell earlier(@Nullable QuotedCell other) {
    return other != null && other.position < position ? other : this;
  }

  /** Where the cell is, and its text. */
  String describe(String column) {
    return file + ", line " + line + ", column " + column + ": " + FileText.quote(text);
  }
}
