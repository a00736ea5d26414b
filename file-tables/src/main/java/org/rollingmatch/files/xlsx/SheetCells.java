package org.rollingmatch.files.xlsx;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.io.IOException;
import java.util.List;
import org.rollingmatch.core.MatchException;

/**
 * Walks the XML of one sheet. Call {@link #nextRow}, then {@link #nextCell} until it is false, and
 * {@link #value} for each cell. A row or cell that does not give its place follows the one before.
 */
final class SheetCells {
  private static final int MAX_COLUMNS = 16_384;
  private static final int SHEET_DATA = XmlPart.ROOT + 1;
  private static final int ROW = SHEET_DATA + 1;
  private static final int CELL = ROW + 1;

  private final Contents contents;
  private final String sheet;
  private final List<NumberFormat> formats;
  private final XmlPart xml;
  private boolean ended;
  private long line;
  private int column;

  private String type = "";
  private int style;
  private String stored = "";
  private boolean hasValue;
  private boolean hasFormula;

  SheetCells(Contents contents, String sheet, List<NumberFormat> formats) throws IOException {
    this.contents = contents;
    this.sheet = sheet;
    this.formats = formats;
    String part = contents.sheets().get(sheet);
    if (part == null) {
      throw BAD_FILE.error("%s has no sheet named %s.", contents.archive().file().name(), sheet);
    }
    xml = new XmlPart(contents.archive(), part);
    ended = !xml.nextChild(XmlPart.ROOT, "sheetData");
  }

  /** Whether a cell is not blank. A formula that was never calculated counts. */
  boolean hasAny() throws IOException {
    while (nextRow()) {
      while (nextCell()) {
        if (wasNeverCalculated() || !value().text().isEmpty()) {
          return true;
        }
      }
    }
    return false;
  }

  boolean nextRow() throws IOException {
    ended = ended || !xml.nextChild(SHEET_DATA, "row");
    if (ended) {
      return false;
    }
    int number = xml.number("r", -1);
    column = -1;
    moveToLine(number < 0 ? line + 1 : number, line);
    return true;
  }

  private void moveToLine(long number, long previous) {
    line = number;
    if (number <= previous) {
      throw contents
          .archive()
          .file()
          .damaged("row " + number + " of sheet " + sheet + " is repeated or out of order");
    }
  }

  boolean nextCell() throws IOException {
    if (!xml.nextChild(ROW, "c")) {
      return false;
    }
    moveTo(xml.attribute("r"));
    type = xml.attribute("t");
    style = xml.number("s", 0);
    stored = "";
    hasValue = false;
    hasFormula = false;
    while (xml.nextChild(CELL)) {
      switch (xml.name()) {
        case "f" -> hasFormula = true;
        case "v" -> {
          if (!hasValue) {
            stored = Spelling.unescape(xml.text());
            hasValue = true;
          }
        }
        case "is" -> {
          stored = xml.richText();
          type = "inlineStr";
          hasValue = true;
        }
        default -> {}
      }
    }
    return true;
  }

  /** Moves to a place such as B7. A row's first cell may tell the number of the row. */
  private void moveTo(String place) {
    boolean first = column < 0;
    int letters = 0;
    int number = 0;
    while (letters < place.length() && number <= MAX_COLUMNS) {
      char letter = Character.toUpperCase(place.charAt(letters));
      if (letter < 'A' || letter > 'Z') {
        break;
      }
      number = number * 26 + letter - 'A' + 1;
      letters++;
    }
    column = letters == 0 ? column + 1 : number - 1;
    if (column >= MAX_COLUMNS) {
      throw contents.archive().file().damaged("sheet " + sheet + " has a cell beyond column XFD");
    }
    long row = letters < place.length() ? xml.wholeNumber(place.substring(letters)) : line;
    if (row != line) {
      if (!first) {
        throw damaged("says that it is in row " + row);
      }
      moveToLine(row, line);
    }
  }

  long line() {
    return line;
  }

  int column() {
    return column;
  }

  Spelling value() throws IOException {
    if (wasNeverCalculated()) {
      throw BAD_FILE.error(
          "%s, sheet %s, cell %s has a formula that was never calculated. Open the workbook in"
              + " Excel and save it.",
          contents.archive().file().name(), sheet, place());
    }
    if (isText()) {
      return Spelling.ofText(stored);
    }
    String value = stored.strip();
    if (value.isEmpty()) {
      return Spelling.BLANK;
    }
    NumberFormat format = style < formats.size() ? formats.get(style) : NumberFormat.NUMBER;
    return switch (type) {
      case "", "n" -> number(value, format);
      case "s" -> Spelling.ofText(contents.sharedText().get(xml.wholeNumber(value)));
      case "d" -> Spelling.ofIso(value, format);
      case "e" -> value.equals("#N/A") ? Spelling.BLANK : Spelling.ofText(value);
      case "b" ->
          switch (value) {
            case "1", "true", "TRUE" -> new Spelling("true", true);
            case "0", "false", "FALSE" -> new Spelling("false", true);
            default -> throw damaged("is neither true nor false");
          };
      default -> throw damaged("has an unknown type");
    };
  }

  private Spelling number(String value, NumberFormat format) {
    if (style > 0 && style >= formats.size() && !formats.isEmpty()) {
      throw damaged("has a style that is missing");
    }
    try {
      return Spelling.ofNumber(value, format, contents.from1904());
    } catch (NumberFormatException e) {
      // Some writers store NaN or INF as a number.
      return Spelling.ofText(value);
    }
  }

  private boolean isText() {
    return type.equals("str") || type.equals("inlineStr");
  }

  /** Writers that do not calculate store no result, or 0 and a request to calculate on opening. */
  private boolean wasNeverCalculated() {
    if (!hasFormula) {
      return false;
    }
    if (isText()) {
      return !hasValue;
    }
    return stored.isBlank()
        || (contents.awaitsCalculation() && stored.equals("0") && !type.equals("b"));
  }

  private String place() {
    return letters(column) + line;
  }

  /** The name of a column: A for 0, and AA for 26. */
  static String letters(int column) {
    StringBuilder place = new StringBuilder();
    for (int rest = column; rest >= 0; rest = rest / 26 - 1) {
      place.insert(0, (char) ('A' + rest % 26));
    }
    return place.toString();
  }

  /** The error for the current cell. */
  MatchException damaged(String fault) {
    return contents
        .archive()
        .file()
        .damaged("cell " + place() + " of sheet " + sheet + " " + fault);
  }
}
