package org.rollingmatch.files.csv.type;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rollingmatch.files.csv.split.CsvBlock;

/** The ways to parse the cells of a column, in order of preference. */
public enum CellFormat {
  /** Dates and timestamps as the setting dateFormat says. */
  PATTERN,
  /** Numbers with a decimal point, like 1,234.5. */
  POINT,
  /** Numbers with a decimal comma, like 1.234,5. */
  COMMA,
  BOOLEAN,
  /** Dates and timestamps, with 02/03/2024 in March. */
  DAY_FIRST,
  /** Dates and timestamps, with 02/03/2024 in February. */
  MONTH_FIRST,
  TIME,
  TEXT;

  private static final Set<String> MISSING_MARKS =
      Set.of(".", "NA", "N/A", "#N/A", "NAN", "NAT", "NULL", "\\N");
  private static final int LONGEST_MISSING_MARK = 4;

  /** The format that may parse the same text to another value, or this format if there is none. */
  CellFormat twin() {
    return switch (this) {
      case POINT -> COMMA;
      case COMMA -> POINT;
      case DAY_FIRST -> MONTH_FIRST;
      case MONTH_FIRST -> DAY_FIRST;
      default -> this;
    };
  }

  /** Whether a cell is blank or a missing mark: what some program writes for NULL, such as NA. */
  public static boolean isMissing(CsvBlock cells, int row, int column) {
    int from = cells.from(row, column);
    int length = cells.to(row, column) - from;
    if (length == 0 || length > LONGEST_MISSING_MARK) {
      return length == 0;
    }
    String text = cells.text(row, column).toUpperCase(Locale.ROOT);
    // SAS has the special missing values .A to .Z and ._
    boolean sasMissing =
        length == 2
            && text.charAt(0) == '.'
            && (Character.isLetter(text.charAt(1)) || text.charAt(1) == '_');
    return sasMissing || MISSING_MARKS.contains(text);
  }

  /** Whether a cell is a number or a date. */
  public static boolean isNumberOrDate(CsvBlock cells, int row, int column) {
    CellReader reader = new CellReader(Optional.empty());
    return !isMissing(cells, row, column)
        && Stream.of(POINT, COMMA, DAY_FIRST, MONTH_FIRST)
            .anyMatch(format -> reader.read(format, cells, column, row, row + 1) < 0);
  }
}
