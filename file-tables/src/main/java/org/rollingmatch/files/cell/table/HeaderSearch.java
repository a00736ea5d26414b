package org.rollingmatch.files.cell.table;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.util.Arrays;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Finds the header among a file's first rows. It is the one row above the values that has text over
 * the typed columns; in a table of nothing but text, the first row that is not sparse. What stands
 * above it must be a comment, or too sparse, narrow or wide to belong to the table.
 */
final class HeaderSearch {
  private final DataFile file;
  private final FileSettings settings;
  private final FirstRows rows;
  private final CellBlock cells;

  HeaderSearch(DataFile file, FileSettings settings, FirstRows rows) {
    this.file = file;
    this.settings = settings;
    this.rows = rows;
    this.cells = rows.cells;
  }

  /** The header's row. Throws if it is in doubt, or if units may follow it. */
  int find() {
    int header;
    if (settings.headerLine.isPresent()) {
      int line = settings.headerLine.get();
      header =
          rows.all()
              .filter(row -> cells.line(row) == line)
              .findFirst()
              .orElseThrow(
                  () ->
                      BAD_FILE.error(
                          "%s has no names in line %d, the headerLine.", file.name(), line));
    } else {
      header = rows.typedColumns() == 0 ? aboveText() : aboveValues();
    }
    if (settings.dataLine.isEmpty()) {
      refuseUnits(header + 1);
    }
    return header;
  }

  /** The rows that are part of the table, if its header is the first of them. */
  private IntStream candidates() {
    return rows.all()
        .filter(row -> rows.fits(row) && !rows.isComment(row) && !rows.namesDelimiter(row));
  }

  private int aboveValues() {
    int firstFull = candidates().filter(row -> !rows.isSparse(row)).findFirst().orElse(0);
    int firstData =
        candidates()
            .filter(row -> isData(row) && !rows.isSparse(row))
            .findFirst()
            .orElse(cells.rows());
    // The first full row may hold a few names that are numbers, such as years.
    int[] names =
        candidates()
            .filter(row -> row < firstData)
            .filter(row -> isNames(row) || (row == firstFull && rows.texts(row) > rows.values(row)))
            .toArray();
    int[] full = Arrays.stream(names).filter(row -> !rows.isSparse(row)).toArray();
    int header =
        full.length > 0
            ? full[0]
            : names.length > 0 ? names[names.length - 1] : withoutNames(firstData);
    if (settings.dataLine.isEmpty()) {
      refuseLaterHeader(header, full);
    }
    return checkAbove(header);
  }

  private boolean isData(int row) {
    return rows.values(row) > 0 && rows.texts(row) == 0;
  }

  private boolean isNames(int row) {
    // R and pandas leave the name blank over the row labels, which count from 0 or 1.
    boolean overLabels =
        cells.isEmpty(row, 0) && row + 1 < cells.rows() && cells.text(row + 1, 0).matches("[01]");
    return rows.values(row) == 0 && (rows.texts(row) > 0 || overLabels);
  }

  /**
   * Throws if a later row has as good a claim. Text over one typed column may be a result such as
   * "negative", so it counts only after an empty line.
   */
  private void refuseLaterHeader(int header, int[] names) {
    OptionalInt apart = laterHeader(header);
    if (apart.isPresent()) {
      throw doubt(header, apart.getAsInt());
    }
    int last = names.length == 0 ? header : names[names.length - 1];
    if (last > header + 1 && rows.typedColumns() > 1) {
      throw doubt(header, last);
    }
  }

  /** A row of names below another row, with an empty line above it and none below. */
  private OptionalInt laterHeader(int below) {
    return candidates()
        .filter(
            row ->
                row > below
                    && row + 1 < cells.rows()
                    && rows.followsGap(row)
                    && !rows.followsGap(row + 1))
        .filter(row -> rows.texts(row) == rows.typedColumns() && !rows.isSparse(row))
        .findFirst();
  }

  /** The header if no row of the table's width has names: a comment, or a row of another width. */
  private int withoutNames(int firstData) {
    int first = Math.min(candidates().findFirst().orElse(0), firstData);
    int above = first - 1;
    if (above >= 0 && rows.texts(above) > rows.values(above) && !rows.namesDelimiter(above)) {
      boolean commentFits = rows.isComment(above) && rows.fits(above);
      // A header of the wrong width gets the error of the first row that differs from it.
      if (commentFits || (!rows.isComment(above) && cells.width(above) >= rows.width - 1)) {
        return above;
      }
    }
    throw noHeader(first, "this looks like a row of values, not column names");
  }

  private int aboveText() {
    int header = candidates().filter(row -> !rows.isSparse(row)).findFirst().orElse(0);
    for (int row = 0; row < header; row++) {
      if (!rows.fits(row)
          && !rows.isSparse(row)
          && !rows.isComment(row)
          && !rows.namesDelimiter(row)
          && !rows.followsGap(header)) {
        return row;
      }
    }
    if (recursBelow(header)) {
      throw noHeader(header, "this has a cell that recurs below it, as values do and names do not");
    }
    return checkAbove(header);
  }

  private boolean recursBelow(int header) {
    return IntStream.range(0, cells.width(header))
        .filter(column -> !cells.isEmpty(header, column))
        .anyMatch(
            column ->
                rows.all()
                    .anyMatch(
                        row ->
                            row > header
                                && column < cells.width(row)
                                && cells.text(row, column).equals(cells.text(header, column))));
  }

  /** Returns the header, or throws if a row above it could be the header or a row of the table. */
  private int checkAbove(int header) {
    for (int row = 0; row < header; row++) {
      if (!rows.namesDelimiter(row) && !canSkip(row, header)) {
        throw doubt(row, header);
      }
    }
    return header;
  }

  /** The fewer typed columns vouch for the header, the plainer it must be that a row is none. */
  private boolean canSkip(int row, int header) {
    boolean apart = rows.followsGap(header);
    if (rows.isComment(row)) {
      return !rows.fits(row)
          || rows.typedColumns() > 1
          || rows.isSparse(row)
          || (rows.isComment(header) && rows.values(row) == 0);
    }
    return switch (rows.typedColumns()) {
      case 0 ->
          rows.isSparse(row)
              && (rows.fits(row)
                  ? apart && rows.width > 2 && cells.filledCells(row) == 1
                  : apart || rows.width > 2);
      case 1 -> rows.isSparse(row) ? apart || rows.values(row) == 0 : apart && !rows.fits(row);
      default -> rows.isSparse(row) || !rows.fits(row);
    };
  }

  /** Throws if the row after the header has text, and no value, over two or more typed columns. */
  private void refuseUnits(int row) {
    if (row + 1 >= cells.rows() || rows.typedColumns() < 2 || !rows.fits(row) || !isUnits(row)) {
      return;
    }
    int data =
        rows.all().filter(below -> below > row && !isUnits(below)).findFirst().orElse(row + 1);
    throw BAD_FILE.error(
        "%s, line %d: this looks like units or a second header, not values. After the folder, add"
            + " %s to skip it, %s to take it as the header, or %s to keep it.",
        file.name(),
        cells.line(row),
        line("dataLine", data),
        line("headerLine", row),
        line("dataLine", row));
  }

  private boolean isUnits(int row) {
    return rows.values(row) == 0 && rows.texts(row) > 0;
  }

  private MatchException doubt(int one, int other) {
    return BAD_FILE.error(
        "%s, line %d: the column names could be here, starting with %s, or in line %d, starting"
            + " with %s. After the folder, add %s or %s.",
        file.name(),
        cells.line(one),
        start(one),
        cells.line(other),
        start(other),
        line("headerLine", one),
        line("headerLine", other));
  }

  private MatchException noHeader(int row, String cause) {
    OptionalInt later =
        candidates()
            .filter(
                below -> below > row && isNames(below) && rows.texts(below) == rows.typedColumns())
            .findFirst();
    return BAD_FILE.error(
        "%s, line %d: %s. It starts with %s. After the folder, add %s if they are names, %sor %s if"
            + " the file has none.",
        file.name(),
        cells.line(row),
        cause,
        start(row),
        line("headerLine", row),
        later.isPresent() ? line("headerLine", later.getAsInt()) + " if that line has them, " : "",
        settings.urlSuffix("headerLine=0") + (row > 0 ? line("dataLine", row) : ""));
  }

  private String start(int row) {
    return FileText.quote(cells.text(row, cells.firstFilled(row)));
  }

  private String line(String setting, int row) {
    return settings.urlSuffix(setting + "=" + cells.line(row));
  }
}
