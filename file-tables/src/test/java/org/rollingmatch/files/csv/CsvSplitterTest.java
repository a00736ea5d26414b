package org.rollingmatch.files.csv;

import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.Delimiter;
import org.rollingmatch.files.folder.Libraries;

/** Random text is cut into the rows and cells that FastCSV finds, wherever its blocks end. */
class CsvSplitterTest {
  private static final List<String> LINE_ENDS = List.of("\n", "\r\n", "\r");
  private static final List<String> PIECES =
      List.of("a", "é", "😀", ",", ";", "\t", "|", "\"", "\"\"", "\n", "\r\n", "\rq", "x y", "\\");

  @TempDir Path path;

  /** Each size of block from one byte up puts a boundary at every position of the first rows. */
  @ParameterizedTest
  @EnumSource(value = Delimiter.class, names = "SPACE", mode = EnumSource.Mode.EXCLUDE)
  void splitsAsFastCsvDoes(Delimiter delimiter) throws IOException {
    for (int seed = 0; seed < 25; seed++) {
      String text = text(new Random(seed), (char) delimiter.character, false);
      check(text, delimiter, "", expected(text, delimiter));
    }
  }

  /** FastCSV knows no backslash, so it reads the same cells with their quotes doubled. */
  @Test
  void splitsCellsWithBackslashesAlike() throws IOException {
    for (int seed = 0; seed < 25; seed++) {
      List<String> expected = expected(text(new Random(seed), ',', false), Delimiter.COMMA);
      check(text(new Random(seed), ',', true), Delimiter.COMMA, ";escape=backslash", expected);
    }
  }

  private static String text(Random random, char delimiter, boolean backslashes) {
    StringBuilder text = new StringBuilder();
    String lineEnd = LINE_ENDS.get(random.nextInt(LINE_ENDS.size()));
    for (int rows = 6 + random.nextInt(6); rows > 0; rows--) {
      StringJoiner row = new StringJoiner(String.valueOf(delimiter));
      for (int cells = 2 + random.nextInt(3); cells > 0; cells--) {
        row.add(cell(random, delimiter, backslashes));
      }
      text.append(row)
          .append(lineEnd.repeat(rows == 1 ? random.nextInt(3) : 1 + random.nextInt(5) / 4));
    }
    return text.toString();
  }

  private static String cell(Random random, char delimiter, boolean backslashes) {
    String value =
        random
            .ints(random.nextInt(4), 0, PIECES.size())
            .mapToObj(PIECES::get)
            .collect(Collectors.joining());
    boolean needsQuotes =
        value.matches("(?s)\\s*\".*")
            || value.chars().anyMatch(c -> c == delimiter || c == '\n' || c == '\r');
    if (!needsQuotes && random.nextBoolean()) {
      return value;
    }
    return '"'
        + (backslashes
            ? value.replace("\\", "\\\\").replace("\"", "\\\"")
            : value.replace("\"", "\"\""))
        + '"';
  }

  /**
   * FastCSV's rows, with what the manual adds: cells are trimmed, CRLF is LF, and blank rows go. It
   * miscounts lines after a lone CR in quotes, so it is given an LF there.
   */
  private static List<String> expected(String text, Delimiter delimiter) throws IOException {
    List<String> rows = new ArrayList<>();
    try (CsvReader<CsvRecord> reader =
        CsvReader.builder()
            .fieldSeparator((char) delimiter.character)
            .allowExtraFields(true)
            .allowMissingFields(true)
            .ofCsvRecord(text.replace("\rq", "\nq"))) {
      for (CsvRecord row : reader) {
        List<String> cells =
            row.getFields().stream()
                .map(
                    cell ->
                        cell.replace("\nq", "\rq")
                            .replace("\r\n", "\n")
                            .replaceAll("^[ \t]+|[ \t]+\\z", ""))
                .toList();
        if (!cells.stream().allMatch(String::isEmpty)) {
          rows.add(row.getStartingLineNumber() + ":" + String.join("¦", cells));
        }
      }
    }
    return rows;
  }

  private void check(String text, Delimiter delimiter, String setting, List<String> expected)
      throws IOException {
    DataFile file = new DataFile(Files.writeString(path.resolve("s.csv"), text), "s.csv", ".csv");
    FileSettings settings =
        Libraries.parse(path + setting, new Properties())
            .get(Libraries.MAIN)
            .forTable("s", List.of());
    Dialect dialect = new Dialect(delimiter, settings);
    assertThat(expected).isNotEmpty();
    for (int size = 1; size <= Files.size(file.path()) + 1; size++) {
      List<String> rows = new ArrayList<>();
      CsvSplitter splitter = new CsvSplitter("s.csv", settings, dialect, 0);
      RawBlock block = new RawBlock();
      try (BlockReader reader = new BlockReader(file, settings, dialect, size)) {
        while (reader.next(block)) {
          splitter.split(block, Integer.MAX_VALUE);
          addRows(splitter.cells(), rows);
        }
      }
      assertThat(rows).as("blocks of %d bytes of %s", size, text).isEqualTo(expected);
    }
  }

  private static void addRows(CellBlock cells, List<String> rows) {
    for (int row = 0; row < cells.rows(); row++) {
      StringJoiner joined = new StringJoiner("¦", cells.line(row) + ":", "");
      for (int column = 0; column < cells.width(row); column++) {
        joined.add(cells.text(row, column));
      }
      rows.add(joined.toString());
    }
  }
}
