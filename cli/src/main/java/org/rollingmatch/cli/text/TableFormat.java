package org.rollingmatch.cli.text;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * Aligned columns, for a person to read. Rows are measured and written a batch at a time, so a
 * large result is never held whole. No value is cut: a column widens when a later batch needs it.
 */
public final class TableFormat implements Format {
  private static final int BATCH_ROWS = 2000;

  /** A longer value overflows its column instead of widening it for every row. */
  private static final int WIDEST_COLUMN = 200;

  private static final char LAST_PRINTABLE_ASCII = '~';

  public static String count(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }

  @Override
  public Optional<String> write(TextRows rows, Writer out) throws SQLException, IOException {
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

    while (!batch.isEmpty()) {
      for (String[] row : batch) {
        out.write(line(rows, widths, row));
      }

      batch = batch.size() < BATCH_ROWS ? List.of() : nextBatch(rows, widths);
    }
    out.write("(" + count(rows.count()) + ")\n");
    return Optional.empty();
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

  /** A row's cells as they are shown. In a result of one column, such as a plan, lines are kept. */
  private static String[] printable(@Nullable String[] row) {
    boolean keepLines = row.length == 1;
    String[] cells = new String[row.length];
    for (int i = 0; i < row.length; i++) {
      String value = row[i];
      cells[i] = value == null ? "NULL" : escaped(value, keepLines);
    }
    return cells;
  }

  /** Spells out control characters, which a terminal would obey instead of showing. */
  private static String escaped(String value, boolean keepLines) {
    StringBuilder cell = new StringBuilder();
    for (int at = 0; at < value.length(); at++) {
      char c = value.charAt(at);
      if (!Character.isISOControl(c) || (c == '\n' && keepLines)) {
        cell.append(c);
      } else {
        cell.append(
            switch (c) {
              case '\n' -> "\\n";
              case '\r' -> "\\r";
              case '\t' -> "\\t";
              default -> String.format("\\x%02X", (int) c);
            });
      }
    }
    return cell.toString();
  }

  private static void widen(int[] widths, String[] row) {
    for (int i = 0; i < row.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(row[i]), WIDEST_COLUMN));
    }
  }

  /** The width on a terminal of a text's widest line. A Chinese character, for one, counts as 2. */
  private static int width(String text) {
    int widest = 0;
    int width = 0;
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      int point = text.codePointAt(at);
      if (point == '\n') {
        width = 0;
      } else {
        width += point <= LAST_PRINTABLE_ASCII ? 1 : WCWidth.wcwidth(point);
      }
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
