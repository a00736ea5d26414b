package org.rollingmatch.files.csv;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.cell.CellBlock;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileSettings.Delimiter;
import org.rollingmatch.files.folder.FileText;

/**
 * Finds the delimiter that fits a file's first rows best. If two fit as well, the user is asked.
 */
final class DelimiterSearch {
  private static final List<Delimiter> TRIED =
      List.of(Delimiter.COMMA, Delimiter.TAB, Delimiter.SEMICOLON, Delimiter.PIPE);
  private static final Pattern NUMBER = Pattern.compile("[-+]?[.\\d]+([eE][-+]?\\d+)?");

  private DelimiterSearch() {}

  static Delimiter find(DataFile file, FileSettings settings) throws IOException {
    boolean tabs = file.extension().startsWith(".tsv");
    Sample usual = Sample.read(file, settings, tabs ? Delimiter.TAB : Delimiter.COMMA);
    byte[] start = usual.cells().bytes();
    Sample best = usual;
    Sample rival = null;
    for (Delimiter delimiter : TRIED) {
      if (namesDelimiter(start, delimiter)) {
        return delimiter;
      }
      if (delimiter != usual.delimiter() && holds(start, delimiter)) {
        Sample other = Sample.read(file, settings, delimiter);
        if (other.score() > best.score()) {
          best = other;
          rival = null;
        } else if (other.score() == best.score() && other.score() > 0) {
          rival = other;
        }
      }
    }
    if (rival != null && !(tabs && best.delimiter() == Delimiter.TAB)) {
      throw doubt(file, settings, best, rival);
    }
    if (best.failure() == null && best.splitsNothing() && holds(start, Delimiter.SPACE)) {
      refuseSpacedColumns(file, settings, best);
    }
    return best.delimiter();
  }

  /** Throws if what seems to be one column may be several, with spaces between them. */
  private static void refuseSpacedColumns(DataFile file, FileSettings settings, Sample whole)
      throws IOException {
    Sample spaced = Sample.read(file, settings, Delimiter.SPACE);
    if (spaced.splitsAllAlike() && endsWithNumbers(spaced.cells())) {
      throw doubt(file, settings, whole, spaced);
    }
  }

  /** Excel takes a first line such as {@code sep=;} to name the delimiter. */
  private static boolean namesDelimiter(byte[] start, Delimiter delimiter) {
    byte[] line = {'s', 'e', 'p', '=', delimiter.character};
    return start.length > line.length && Arrays.equals(start, 0, line.length, line, 0, line.length);
  }

  private static boolean holds(byte[] start, Delimiter delimiter) {
    int end = start.length - ByteSearch.SPARE_BYTES;
    return end > 0 && ByteSearch.indexOf(start, 0, end, delimiter.character) < end;
  }

  /** Whether the last row ends in a number, which tells columns from words such as "10 mg". */
  private static boolean endsWithNumbers(CellBlock cells) {
    int row = cells.rows() - 1;
    long numbers =
        IntStream.range(0, cells.width(row))
            .filter(column -> NUMBER.matcher(cells.text(row, column)).matches())
            .count();
    return numbers > 1 || NUMBER.matcher(cells.text(row, cells.width(row) - 1)).matches();
  }

  private static MatchException doubt(
      DataFile file, FileSettings settings, Sample one, Sample other) {
    int row = Math.min(one.cells().rows(), other.cells().rows()) - 1;
    return BAD_FILE.error(
        "%s, line %d: the first cell could be %s or %s, as two delimiters fit. After the folder,"
            + " add %s or %s.",
        file.name(),
        one.cells().line(row),
        FileText.quote(one.cells().text(row, 0)),
        FileText.quote(other.cells().text(row, 0)),
        advice(settings, one),
        advice(settings, other));
  }

  private static String advice(FileSettings settings, Sample sample) {
    return settings.urlSuffix("delimiter=" + sample.delimiter().name().toLowerCase(Locale.ROOT));
  }
}
