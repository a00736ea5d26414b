package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.Delimiter;
import org.rollingmatch.files.folder.FileText;

/**
 * The first rows of a file, split at one delimiter.
 *
 * @param firstLine the first line that may belong to the table, as far as the settings tell
 * @param failure the error that stopped the splitting, if any
 */
record Sample(
    Delimiter delimiter, CellBlock cells, long firstLine, @Nullable MatchException failure) {
  private static final int FIRST_BYTES = 1 << 16;

  /** Splits the start of the file, and reads more of it while that gives too few rows. */
  static Sample read(DataFile file, FileSettings settings, Delimiter delimiter) throws IOException {
    Dialect dialect = new Dialect(delimiter, settings);
    CsvSplitter splitter = new CsvSplitter(file.name(), settings, dialect, 0);
    CellBlock cells = splitter.cells();
    RawBlock block = new RawBlock();
    int firstLine = Math.max(settings.headerLine.orElse(0), settings.dataLine.orElse(0));
    for (int size = FIRST_BYTES; size <= BlockReader.MAX_ROW_BYTES; size *= 4) {
      try (BlockReader reader = new BlockReader(file, settings, dialect, size)) {
        reader.next(block);
        refuseBinaryFile(file, settings, block);
        splitter.split(block, firstLine + CellSource.FIRST_ROWS);
      } catch (MatchException e) {
        return new Sample(delimiter, cells, firstLine, e);
      }
      if (block.last || cells.rows() > firstLine + CellSource.FIRST_ROWS / 10) {
        break;
      }
    }
    return new Sample(delimiter, cells, firstLine, null);
  }

  /**
   * Throws for a workbook, or for UTF-16 without its mark, which would otherwise give a puzzling
   * error.
   */
  private static void refuseBinaryFile(DataFile file, FileSettings settings, RawBlock block) {
    if (block.startsLikeZip()) {
      throw BAD_FILE.error(
          "%s is a workbook or a zip archive. Name it .xlsx, or unpack it.", file.name());
    }
    if (block.hasEarlyZeroByte()) {
      throw FileText.wrongEncoding(
          file.name() + ", line 1", settings.encoding.orElse(UTF_8), settings);
    }
  }

  private IntStream rows() {
    return IntStream.range(0, cells.rows()).filter(row -> cells.line(row) >= firstLine);
  }

  /**
   * How well the delimiter fits: the number of rows that it gives the commonest width. That is 0
   * unless it splits most rows, or gives the first row that width.
   */
  long score() {
    int width = cells.commonestWidth(firstLine);
    boolean credible =
        width > 1
            && (cells.width(0) == width
                || 2 * rows().filter(row -> cells.width(row) > 1).count() > rows().count());
    return credible ? rows().filter(row -> cells.width(row) == width).count() : 0;
  }

  boolean splitsNothing() {
    return rows().allMatch(row -> cells.width(row) == 1);
  }

  /** Whether the rows, as far as they could be split, are those of a table. */
  boolean splitsAllAlike() {
    return failure == null && score() > 1 && score() == rows().count();
  }
}
