package org.rollingmatch.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180, with LF line ends. NULL is an empty cell, and the empty text is "". */
final class CsvFormat implements Format {
  private static final Pattern SIGNED_NUMBER =
      Pattern.compile("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  @Override
  public void write(TextRows rows, Writer out) throws SQLException, IOException {
    out.write(line(rows.names(), column -> false));
    IntPredicate isNumber = rows::isNumber;
    for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
      out.write(line(row, isNumber));
    }
  }

  private static String line(@Nullable String[] row, IntPredicate isNumber) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < row.length; i++) {
      if (i > 0) {
        line.append(',');
      }
      String cell = row[i];
      if (cell != null) {
        line.append(isNumber.test(i) ? cell : quoted(withoutFormula(cell)));
      }
    }
    if (line.isEmpty()) {
      // Readers skip an empty line, which would lose a row that is one NULL.
      line.append("\"\"");
    }
    return line.append('\n').toString();
  }

  /** Puts an apostrophe before text that a spreadsheet would run as a formula. */
  private static String withoutFormula(String text) {
    String start = text.stripLeading();
    boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
    return formula && !SIGNED_NUMBER.matcher(start).matches() ? "'" + text : text;
  }

  /** Quotes where RFC 4180 asks, and for ";" and tab, at which some spreadsheets split a line. */
  private static String quoted(String text) {
    boolean needed = text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    for (int i = 0; i < text.length() && !needed; i++) {
      needed = ",;\"\t\r\n".indexOf(text.charAt(i)) >= 0;
    }
    return needed ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
