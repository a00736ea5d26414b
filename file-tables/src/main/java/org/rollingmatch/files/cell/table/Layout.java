package org.rollingmatch.files.cell.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.column.Accents;
import org.rollingmatch.files.column.ColumnNames;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Where the table is among a file's cells, as the first rows show.
 *
 * @param names one for each cell of a row, all different; made up where the header has none
 * @param unnamed the positions of those that are made up
 * @param dataLine the first line that may hold a row
 * @param firstColumn what the first column holds, which a note under the table does not
 */
record Layout(List<String> names, BitSet unnamed, long dataLine, FirstColumn firstColumn) {
  /** What a table's first column holds. */
  enum FirstColumn {
    VALUES,
    SINGLE_WORDS,
    ANY_TEXT
  }

  static Layout of(CellSource source, FileSettings settings) throws IOException {
    DataFile file = source.file();
    CellBlock cells = source.firstRows();
    if (cells.rows() == 0) {
      throw BAD_FILE.error("%s is empty. It needs at least a line of column names.", file.name());
    }
    FirstRows rows = new FirstRows(cells, settings);
    if (settings.headerLine.equals(Optional.of(0))) {
      return of(Collections.nCopies(rows.width, ""), settings.dataLine.orElse(1), rows);
    }
    int header = new HeaderSearch(file, settings, rows).find();
    long dataLine = Math.max(settings.dataLine.orElse(0), cells.line(header) + 1);
    return of(headerCells(file, settings, rows, header), dataLine, rows);
  }

  /** The layout of cells that are all data. */
  static Layout of(List<String> names) {
    return new Layout(names, new BitSet(), 1, FirstColumn.ANY_TEXT);
  }

  private static Layout of(List<String> header, long dataLine, FirstRows rows) {
    BitSet unnamed = new BitSet();
    List<String> names = new ArrayList<>();
    for (String name : header) {
      unnamed.set(names.size(), name.isEmpty());
      names.add(name.isEmpty() ? "COLUMN_" + (names.size() + 1) : name);
    }
    CellBlock cells = rows.cells;
    int[] full =
        rows.all()
            .filter(row -> cells.line(row) >= dataLine && rows.fits(row) && !rows.isSparse(row))
            .toArray();
    int first = Arrays.stream(full).map(cells::firstFilled).min().orElse(0);
    boolean words =
        full.length > 0
            && Arrays.stream(full).noneMatch(row -> cells.text(row, first).contains(" "));
    FirstColumn text = words ? FirstColumn.SINGLE_WORDS : FirstColumn.ANY_TEXT;
    return new Layout(
        ColumnNames.unique(names),
        unnamed,
        dataLine,
        rows.isTyped(first) ? FirstColumn.VALUES : text);
  }

  /** The header's cells, one for each cell of a row of data. */
  private static List<String> headerCells(
      DataFile file, FileSettings settings, FirstRows rows, int header) {
    CellBlock cells = rows.cells;
    List<String> names = new ArrayList<>();
    for (int column = 0; column < cells.width(header); column++) {
      String name =
          FileText.decode(
              cells.bytes(), cells.from(header, column), cells.to(header, column), UTF_8);
      if (name == null) {
        String place = file.name() + ", line " + cells.line(header) + ", column " + (column + 1);
        throw FileText.wrongEncoding(place, settings.encoding.orElse(UTF_8), settings);
      }
      names.add(Accents.compose(name));
    }
    // Some programs end every row with a delimiter, but not the header; some only the header.
    if (names.size() == rows.width - 1 && rows.lastColumnIsBlankBelow(header)) {
      names.add("");
    } else if (names.size() == rows.width + 1 && names.get(rows.width).isEmpty()) {
      names.remove(rows.width);
    }
    return names;
  }

  int width() {
    return names.size();
  }
}
