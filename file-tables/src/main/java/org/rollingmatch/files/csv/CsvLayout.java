package org.rollingmatch.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.Accents;
import org.rollingmatch.files.csv.split.BlockReader;
import org.rollingmatch.files.csv.split.CsvBlock;
import org.rollingmatch.files.csv.split.RawBlock;
import org.rollingmatch.files.csv.type.CellFormat;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;

/**
 * Where the table is in a delimited file, as its first rows show. A line is skipped only if it
 * cannot be a row of the table. If it could be, the error asks the user for a setting.
 *
 * @param headerNames one for each cell of a row; empty where the header has none
 * @param dataLine the first line that may hold a row
 */
record CsvLayout(byte delimiter, List<String> headerNames, long dataLine) {
  private static final int SAMPLE_ROWS = 200;
  private static final int SAMPLE_BYTES = 1 << 16;

  /**
   * The delimiters to try. Of two that fit equally well, the earlier is less likely to be part of a
   * value.
   */
  private static final byte[] DELIMITERS = {'\t', ';', ',', '|'};

  /**
   * The first rows of the file, split at one delimiter.
   *
   * @param width the commonest number of cells in a row
   * @param agreeing how many rows have that width
   * @param failure the error that stopped the splitting, if any
   */
  private record Sample(
      byte delimiter, CsvBlock cells, int width, int agreeing, @Nullable MatchException failure) {
    /** The higher, the better the delimiter fits. One that splits nothing scores 0. */
    int score() {
      return width > 1 ? agreeing : 0;
    }
  }

  /**
   * Finds the delimiter, then the header, then the first line of data, unless the settings give
   * them.
   */
  static CsvLayout detect(DataFile file, FileSettings settings) throws IOException {
    boolean tabs = file.extension().startsWith(".tsv");
    byte usual = (byte) (tabs ? '\t' : ',');
    Sample best = sample(file, settings, settings.delimiter.orElse(usual));
    if (settings.delimiter.isEmpty()) {
      for (byte delimiter : DELIMITERS) {
        Sample other = sample(file, settings, delimiter);
        if (isBetter(other, best)) {
          best = other;
        }
      }
    }
    CsvBlock cells = best.cells;
    if (best.failure != null) {
      throw best.failure;
    }
    if (cells.rows() == 0) {
      throw BAD_FILE.error("%s is empty. It needs at least a line of column names.", file.name());
    }
    if (settings.headerLine.equals(Optional.of(0))) {
      List<String> none = Collections.nCopies(best.width, "");
      return new CsvLayout(best.delimiter, none, settings.dataLine.orElse(1));
    }
    int header = findHeaderRow(file, settings, best);
    List<String> names = readHeaderNames(file, settings, best, header);
    if (settings.dataLine.isEmpty()) {
      refuseSecondHeader(file, settings, cells, header + 1);
    }
    long dataLine = Math.max(settings.dataLine.orElse(0), cells.line(header) + 1);
    return new CsvLayout(best.delimiter, names, dataLine);
  }

  private static boolean isBetter(Sample other, Sample best) {
    // The commonest width must be that of most rows, or at least that of the first.
    boolean credible =
        2 * other.agreeing > other.cells.rows() || other.cells.width(0) == other.width;
    if (other.score() == 0 || !credible) {
      return false;
    }
    if (other.score() != best.score()) {
      return other.score() > best.score();
    }
    if (other.width != best.width) {
      return other.width > best.width;
    }
    // In a tie, a tab or a semicolon beats the comma, since values often hold a comma.
    return best.delimiter == ',' && other.delimiter != '|';
  }

  /** Splits the start of the file, and reads more of it while that gives too few rows. */
  private static Sample sample(DataFile file, FileSettings settings, byte delimiter)
      throws IOException {
    CsvBlock cells = new CsvBlock(file.name(), delimiter);
    RawBlock block = new RawBlock();
    MatchException failure = null;
    // Lines above one that the settings name do not count towards the commonest width.
    long firstLine = Math.max(settings.headerLine.orElse(0), settings.dataLine.orElse(0));
    int wanted = (int) firstLine + SAMPLE_ROWS;
    for (int size = SAMPLE_BYTES; size <= BlockReader.MAX_ROW_BYTES; size *= 4) {
      try (BlockReader reader = new BlockReader(file, settings, delimiter, size)) {
        reader.next(block);
        refuseBinaryFile(file, settings, block);
        cells.split(block, wanted);
      } catch (MatchException e) {
        failure = e;
      }
      if (failure != null || block.isLast() || cells.rows() > firstLine + SAMPLE_ROWS / 10) {
        break;
      }
    }
    Map<Integer, Integer> counts = new HashMap<>();
    int width = 0;
    int agreeing = 0;
    for (int row = 0; row < cells.rows(); row++) {
      int count = cells.line(row) < firstLine ? 0 : counts.merge(cells.width(row), 1, Integer::sum);
      if (count > agreeing || (count == agreeing && cells.width(row) > width)) {
        width = cells.width(row);
        agreeing = count;
      }
    }
    return new Sample(delimiter, cells, width, agreeing, failure);
  }

  /**
   * Throws for a workbook or for UTF-16 that was not declared, which would otherwise give a
   * puzzling error.
   */
  private static void refuseBinaryFile(DataFile file, FileSettings settings, RawBlock block) {

    if (block.startsLikeZip()) {
      throw BAD_FILE.error("%s is a workbook or a zip archive. Save it as CSV.", file.name());
    }
    if (block.hasEarlyZeroByte()) {
      throw FileText.wrongEncoding(
          file.name() + ", line 1", settings.encoding.orElse(UTF_8), settings);
    }
  }

  private static int findHeaderRow(DataFile file, FileSettings settings, Sample sample) {
    CsvBlock cells = sample.cells;
    if (settings.headerLine.isPresent()) {
      int line = settings.headerLine.get();
      return IntStream.range(0, cells.rows())
          .filter(row -> cells.line(row) == line)
          .findFirst()
          .orElseThrow(
              () ->
                  BAD_FILE.error("%s has no names in line %d, the headerLine.", file.name(), line));
    }
    int header = afterComments(file, settings, cells, afterTitles(sample));
    if (looksLikeData(cells, header)) {
      throw BAD_FILE.error(
          "%s, line %d: this looks like a row of values, not column names. After the folder, add %s"
              + " if they are names, or %s if the file has none.",
          file.name(),
          cells.line(header),
          settings.urlSuffix("headerLine=" + cells.line(header)),
          settings.urlSuffix("headerLine=0"));
    }
    return header;
  }

  /**
   * The header's row, given that the row {@code first} may start a run of lines that begin with #.
   * One such line is itself the header if the next row has a number or date. The run is a comment
   * if the next row names at least two columns of numbers or dates. Otherwise the user is asked.
   */
  private static int afterComments(
      DataFile file, FileSettings settings, CsvBlock cells, int first) {
    int next = first;
    while (next < cells.rows() && cells.text(next, 0).startsWith("#")) {
      next++;
    }
    if (next == first
        || next == cells.rows()
        || (next == first + 1 && hasNumberOrDate(cells, next))) {
      return first;
    }
    int names = next;
    long named =
        Arrays.stream(numberOrDateColumns(cells, names + 1))
            .filter(i -> i < cells.width(names) && !CellFormat.isMissing(cells, names, i))
            .count();
    if (named >= 2 && !hasNumberOrDate(cells, names)) {
      return names;
    }
    throw BAD_FILE.error(
        "%s, line %d: this could be a comment or the column names. After the folder, add the line"
            + " of the names, such as %s or %s.",
        file.name(),
        cells.line(first),
        settings.urlSuffix("headerLine=" + cells.line(first)),
        settings.urlSuffix(
            "headerLine=" + cells.line(hasNumberOrDate(cells, next) ? next - 1 : next)));
  }

  private static boolean hasNumberOrDate(CsvBlock cells, int row) {
    return IntStream.range(0, cells.width(row))
        .anyMatch(i -> CellFormat.isNumberOrDate(cells, row, i));
  }

  /**
   * The row of the header if only titles, comments and export details stand above it, and otherwise
   * 0. The one candidate is the first <em>full</em> row: it has the table's width, and no row of
   * that width has more cells filled.
   */
  private static int afterTitles(Sample sample) {
    CsvBlock cells = sample.cells;
    int full =
        IntStream.range(0, cells.rows())
            .filter(row -> cells.width(row) == sample.width)
            .map(cells::filledCells)
            .max()
            .orElse(0);
    int mostFilledAbove = 0;
    boolean paddedAbove = false;
    for (int row = 0; row < cells.rows(); row++) {
      // R and pandas leave the name of the first column blank if it holds row labels.
      int filled = cells.filledCells(row) + (cells.isEmpty(row, 0) ? 1 : 0);
      String first = cells.text(row, 0);
      // Excel takes a first line such as sep=; to name the delimiter.
      boolean remark = first.startsWith("#") || first.startsWith("sep=");
      if (filled >= full && cells.width(row) == sample.width && !first.startsWith("sep=")) {
        return isHeader(cells, row, mostFilledAbove, paddedAbove) ? row : 0;
      }
      mostFilledAbove = Math.max(mostFilledAbove, remark ? 0 : cells.filledCells(row));
      paddedAbove |= !remark && cells.width(row) == sample.width;
    }
    return 0;
  }

  /**
   * Whether a full row is the header. It must have no number or date, and the rows above it must be
   * sparser: by any amount if a blank line sets it apart, and otherwise by half.
   *
   * @param mostFilledAbove the most cells filled in a row above it, comments aside
   * @param paddedAbove whether such a row has the table's width, and so could itself be a header
   *     with blank names
   */
  private static boolean isHeader(
      CsvBlock cells, int row, int mostFilledAbove, boolean paddedAbove) {
    if (hasNumberOrDate(cells, row)) {
      return false;
    }
    if (row > 0 && cells.line(row) > cells.line(row - 1) + 1) {
      return mostFilledAbove < cells.filledCells(row);
    }
    boolean namesValues =
        Arrays.stream(numberOrDateColumns(cells, row + 1))
            .anyMatch(i -> i < cells.width(row) && !CellFormat.isMissing(cells, row, i));
    return 2 * mostFilledAbove <= cells.filledCells(row) && (!paddedAbove || namesValues);
  }

  /** Whether the row has a number or date wherever the rows below it do. */
  private static boolean looksLikeData(CsvBlock cells, int row) {
    int[] typed = numberOrDateColumns(cells, row + 1);
    return typed.length > 0
        && typed[typed.length - 1] < cells.width(row)
        && Arrays.stream(typed).allMatch(column -> CellFormat.isNumberOrDate(cells, row, column));
  }

  /**
   * The columns that hold a number or date, and otherwise only missing values, in up to 20 rows
   * from {@code first} on.
   */
  private static int[] numberOrDateColumns(CsvBlock cells, int first) {
    if (first >= cells.rows()) {
      return new int[0];
    }
    int width = cells.width(first);
    int[] rows =
        IntStream.range(first, cells.rows())
            .filter(row -> cells.width(row) == width)
            .limit(20)
            .toArray();
    return IntStream.range(0, width)
        .filter(
            column ->
                Arrays.stream(rows).anyMatch(row -> CellFormat.isNumberOrDate(cells, row, column)))
        .filter(
            column ->
                Arrays.stream(rows)
                    .allMatch(
                        row ->
                            CellFormat.isNumberOrDate(cells, row, column)
                                || CellFormat.isMissing(cells, row, column)))
        .toArray();
  }

  /** The header's cells, one for each cell of a row of data. */
  private static List<String> readHeaderNames(
      DataFile file, FileSettings settings, Sample sample, int header) {
    CsvBlock cells = sample.cells;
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
    int width = names.size();
    if (header + 1 < cells.rows()
        && IntStream.range(header + 1, cells.rows())
            .allMatch(row -> cells.width(row) == width + 1 && cells.isEmpty(row, width))) {
      names.add("");
    } else if (sample.width == width - 1 && names.get(width - 1).isEmpty()) {
      names.remove(width - 1);
    }
    return names;
  }

  /**
   * Throws if the row after the header has text, and no number or date, over the columns of numbers
   * or dates.
   */
  private static void refuseSecondHeader(
      DataFile file, FileSettings settings, CsvBlock cells, int row) {
    int[] typed = numberOrDateColumns(cells, row + 1);
    if (typed.length >= 2
        && cells.width(row) == cells.width(row + 1)
        && Arrays.stream(typed).noneMatch(column -> CellFormat.isNumberOrDate(cells, row, column))
        && !Arrays.stream(typed).allMatch(column -> CellFormat.isMissing(cells, row, column))) {
      throw BAD_FILE.error(
          "%s, line %d: this looks like units or a second header, not values. After the folder, add"
              + " %s to skip it, %s to take it as the header, or %s to keep it.",
          file.name(),
          cells.line(row),
          settings.urlSuffix("dataLine=" + cells.line(row + 1)),
          settings.urlSuffix("headerLine=" + cells.line(row)),
          settings.urlSuffix("dataLine=" + cells.line(row)));
    }
  }

  /** The {@link #name} of each column. */
  List<String> columnNames() {
    return IntStream.range(0, headerNames.size()).mapToObj(this::name).toList();
  }

  /** The name of a column, made up if the header has none. */
  String name(int column) {
    return headerNames.get(column).isEmpty() ? "COLUMN_" + (column + 1) : headerNames.get(column);
  }
}
