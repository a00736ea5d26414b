package org.rollingmatch.files.csv;

import java.io.IOException;
import java.io.Writer;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.export.ExportColumn;
import org.rollingmatch.files.folder.FileText;

/**
 * Writes rows of text as RFC 4180 has it, with LF line ends. NULL is an empty cell, and the empty
 * text is "". Unless it is raw, text that a spreadsheet would run gets an apostrophe before it.
 */
public final class CsvWriter {
  /** What starts as a formula does, but is a number or only signs. */
  private static final Pattern HARMLESS =
      Pattern.compile("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?|[-+]++\\s*+");

  private final Writer out;
  private final char delimiter;
  private final boolean raw;
  private final String[] names;

  /** The row being written, from 0. The header is -1. */
  private long row = -1;

  private Optional<String> warning = Optional.empty();

  /** Writes the header. */
  public CsvWriter(Writer out, char delimiter, boolean raw, String[] names) throws IOException {
    this.out = out;
    this.delimiter = delimiter;
    this.raw = raw;
    this.names = names.clone();
    write(names, column -> false);
  }

  /** Writes a row. Its numbers need no care. */
  public void write(@Nullable String[] cells, IntPredicate isNumber) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < cells.length; i++) {
      if (i > 0) {
        line.append(delimiter);
      }
      String cell = cells[i];
      if (cell != null) {
        line.append(isNumber.test(i) ? cell : quoted(withoutFormula(cell, i)));
      }
    }
    if (line.isEmpty()) {
      // Readers skip an empty line, which would lose a row that is one NULL.
      line.append("\"\"");
    }
    out.write(line.append('\n').toString());
    row++;
  }

  /** Tells of the first cell that got an apostrophe. */
  public Optional<String> warning() {
    return warning;
  }

  private String withoutFormula(String text, int column) {
    ExportColumn.checkText(text, names[column], row);
    String start = text.stripLeading();
    if (raw
        || start.isEmpty()
        || "=+-@".indexOf(start.charAt(0)) < 0
        || HARMLESS.matcher(start).matches()) {
      return text;
    } else if (warning.isEmpty()) {
      warning =
          Optional.of(
              "Column %s, %s: a spreadsheet could run %s as a formula, so it and any such text got an apostrophe before it. To keep the text as it is, add RAW to EXPORT or --raw to the command, or write .xlsx or .parquet."
                  .formatted(
                      FileText.quote(names[column]),
                      row < 0 ? "the header" : "row " + (row + 1),
                      FileText.quote(text)));
    }
    return "'" + text;
  }

  /**
   * Quotes where RFC 4180 asks, and for every character at which some spreadsheet splits a line.
   */
  private static String quoted(String text) {
    boolean needed = text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    for (int i = 0; i < text.length() && !needed; i++) {
      needed = ",;\"\t\r\n".indexOf(text.charAt(i)) >= 0;
    }
    return needed ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
