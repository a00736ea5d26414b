package org.rollingmatch.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/** Aligned columns. No value is cut: a column widens when a later batch of rows needs it. */
final class TableFormat implements Format {
  private static final int BATCH_ROWS = 2000;

  /** A longer value overflows its column instead of widening it for every row. */
  private static final int WIDEST_COLUMN = 200;

  static String count(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }

  @Override
  public void write(TextRows rows, Writer out) throws SQLException, IOException {
    String[] names = printable(rows.names());
    int[] widths = new int[names.length];
    widen(widths, names);
    List<String[]> batch = nextBatch(rows, widths);
    out.write(line(rows, widths, names));
    StringJoiner rule = new StringJoiner("-+-", "", "\n");
    for (int width : widths) {
      rule.add("-".repeat(width));
    }
    out.write(rule.toString());
    long count = 0;
    while (!batch.isEmpty()) {
      for (String[] row : batch) {
        out.write(line(rows, widths, row));
      }
      count += batch.size();
      batch = batch.size() < BATCH_ROWS ? List.of() : nextBatch(rows, widths);
    }
    out.write("(" + count(count) + ")\n");
  }

  private static List<String[]> nextBatch(TextRows rows, int[] widths) throws SQLException {
    List<String[]> batch = new ArrayList<>();
    while (batch.size() < BATCH_ROWS) {
      @Nullable String[] row = rows.next();
      if (row == null) {
        break;
      }
      String[] cells = printable(row);
      widen(widths, cells);
      batch.add(cells);
    }
    return batch;
  }

  /**
   * Spells out NULL, and the control characters that a terminal would obey. Plans keep their lines.
   */
  private static String[] printable(@Nullable String[] row) {
    String[] cells = new String[row.length];
    for (int i = 0; i < row.length; i++) {
      String value = row[i];
      StringBuilder cell = new StringBuilder(value == null ? "NULL" : "");
      for (int at = 0; value != null && at < value.length(); at++) {
        char c = value.charAt(at);
        if (!Character.isISOControl(c) || (c == '\n' && row.length == 1)) {
          cell.append(c);
        } else {
          int known = "\n\r\t".indexOf(c);
          cell.append(known >= 0 ? "\\" + "nrt".charAt(known) : String.format("\\x%02X", (int) c));
        }
      }
      cells[i] = cell.toString();
    }
    return cells;
  }

  private static void widen(int[] widths, String[] row) {
    for (int i = 0; i < row.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(row[i]), WIDEST_COLUMN));
    }
  }

  /** The terminal cells that the widest line of a text takes. */
  private static int width(String text) {
    int widest = 0;
    int width = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int point = text.codePointAt(at);
      width = point == '\n' ? 0 : width + (point < Byte.MAX_VALUE ? 1 : WCWidth.wcwidth(point));
      widest = Math.max(widest, width);
    }
    return widest;
  }

  private static String line(TextRows rows, int[] widths, String[] row) {
    StringJoiner line = new StringJoiner(" | ");
    for (int i = 0; i < row.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(row[i])));
      line.add(rows.isNumber(i) ? padding + row[i] : row[i] + padding);
    }
    return line.toString().stripTrailing() + "\n";
  }
}
