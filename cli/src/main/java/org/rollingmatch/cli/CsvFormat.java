package org.rollingmatch.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** RFC 4180, with LF line ends. NULL is an empty cell, and the empty text is "". */
final class CsvFormat implements Format {
  private static final Pattern NUMBER =
      Pattern.compile("[-+](\\d++\\.?\\d*+|\\.\\d++)([eE][-+]?\\d++)?");

  @Override
  public void write(TextRows rows, Writer out) throws SQLException, IOException {
    StringBuilder line = new StringBuilder();
    boolean header = true;
    for (@Nullable String[] row = rows.names(); row != null; row = rows.next()) {
      line.setLength(0);
      for (int i = 0; i < row.length; i++) {
        String cell = row[i];
        line.append(i == 0 ? "" : ",");
        if (cell != null) {
          line.append(!header && rows.isNumber(i) ? cell : quoted(inert(cell)));
        }
      }
      // Readers skip an empty line, which would lose a row that is one NULL.
      out.write(line.append(line.isEmpty() ? "\"\"\n" : "\n").toString());
      header = false;
    }
  }

  /** Puts an apostrophe before text that a spreadsheet would run as a formula. */
  private static String inert(String text) {
    String start = text.stripLeading();
    boolean formula = !start.isEmpty() && "=+-@".indexOf(start.charAt(0)) >= 0;
    return formula && !NUMBER.matcher(start).matches() ? "'" + text : text;
  }

  /** Also quotes what a spreadsheet in another locale would take for a delimiter. */
  private static String quoted(String text) {
    boolean needed = text.isEmpty() || text.startsWith(" ") || text.endsWith(" ");
    for (int i = 0; i < text.length() && !needed; i++) {
      needed = ",;\"\t\r\n".indexOf(text.charAt(i)) >= 0;
    }
    return needed ? '"' + text.replace("\"", "\"\"") + '"' : text;
  }
}
