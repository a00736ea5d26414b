package org.rollingmatch.cli;

import java.io.IOException;
import java.io.Writer;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.rollingmatch.cli.text.Format;
import org.rollingmatch.cli.text.TextRows;
import org.rollingmatch.files.engine.ResultDescription;

/** Results as text, one after the other. */
final class TextOutput implements Destination {
  private final Format format;
  private final Writer out;
  private final boolean isStandardOutput;
  private final String between;
  private boolean used;

  /** {@code between} goes before each result but the first. */
  TextOutput(Format format, Writer out, boolean isStandardOutput, String between) {
    this.format = format;
    this.out = out;
    this.isStandardOutput = isStandardOutput;
    this.between = between;
  }

  @Override
  public long write(ResultSet rows, ResultDescription described, Running running)
      throws SQLException, IOException {
    Writer target = isStandardOutput ? running.progress().hidingBefore(out) : out;
    TextRows text = new TextRows(rows, running::checkCanceled);
    if (used && !between.isEmpty()) {
      target.write(between);
    }
    used = true;
    try {
      format.write(text, target).ifPresent(running::warn);
    } finally {
      target.flush();
    }
    return text.count();
  }

  /** Writes the result of a shell command, such as {@code !tables}. */
  void show(TextRows rows) throws SQLException, IOException {
    format.write(rows, out);
    out.flush();
  }
}
