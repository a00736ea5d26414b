package org.rollingmatch.cli.text;

import java.io.IOException;
import java.io.Writer;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.files.csv.CsvWriter;

/** Delimited text. */
public record CsvFormat(char delimiter, boolean isRaw) implements Format {
  public static final CsvFormat COMMAS = new CsvFormat(',', false);
  public static final CsvFormat TABS = new CsvFormat('\t', false);

  @Override
  public Optional<String> write(TextRows rows, Writer out) throws SQLException, IOException {
    CsvWriter writer = new CsvWriter(out, delimiter, isRaw, rows.names());
    IntPredicate isNumber = rows::isNumber;
    for (@Nullable String[] row = rows.next(); row != null; row = rows.next()) {
      writer.write(row, isNumber);
    }
    return writer.warning();
  }

  @Override
  public Format raw() {
    return new CsvFormat(delimiter, true);
  }
}
