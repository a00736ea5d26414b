package org.rollingmatch.files;

import java.io.IOException;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.files.engine.Description;
import org.rollingmatch.files.export.ExportTable;
import org.rollingmatch.files.export.ResultLoader;
import org.rollingmatch.files.export.Spec;
import org.rollingmatch.files.json.DatasetJsonWriter;
import org.rollingmatch.files.parquet.ParquetWriter;
import org.rollingmatch.files.sas.XptVersion;
import org.rollingmatch.files.sas.XptWriter;
import org.rollingmatch.files.xlsx.WorkbookWriter;

/**
 * The formats that are written with their types, each chosen by a file's extension. Any other is
 * text.
 */
public enum TypedFormat {
  XPT,
  PARQUET,
  XLSX,
  JSON,
  NDJSON;

  /**
   * What goes into a file beside its rows.
   *
   * @param name the file's name
   * @param descriptions one for each column, or none
   */
  public record Heading(
      String name, String label, List<Description> descriptions, Spec spec, XptVersion version) {}

  /** What was written. */
  public record Written(long rows, List<String> warnings) {}

  /**
   * The format of a file's name; empty for text. It refuses names that promise what is not written.
   */
  public static Optional<TypedFormat> of(String fileName) {
    String name = fileName.toUpperCase(Locale.ROOT);
    String plain = name.replaceFirst("\\.GZ$", "");
    if (plain.endsWith(".SAS7BDAT")) {
      throw Fault.UNSUPPORTED.error(
          "%s cannot be written, since SAS does not publish that format. Write .xpt, which SAS"
              + " reads.",
          fileName);
    } else if (plain.endsWith(".XLS")) {
      throw Fault.UNSUPPORTED.error(
          "%s cannot be written in Excel's old format. Write .xlsx.", fileName);
    }
    Optional<TypedFormat> format =
        Stream.of(values()).filter(each -> plain.endsWith("." + each.name())).findFirst();
    if (format.isPresent() && !plain.equals(name)) {
      throw Fault.UNSUPPORTED.error(
          "%s cannot be written: only text is compressed with gzip. Leave out .gz.", fileName);
    }
    return format;
  }

  /** Reads a result to its end, and writes it. */
  public Written write(ResultSet rows, Heading heading, OutputStream out, Runnable checkCanceled)
      throws SQLException, IOException {
    String stem = heading.name.substring(0, heading.name.lastIndexOf('.'));
    try (ExportTable table =
        new ResultLoader(rows, checkCanceled)
            .load(stem, heading.label, heading.descriptions, heading.spec)) {
      List<String> warnings = List.of();
      switch (this) {
        case XPT -> XptWriter.write(table, heading.version, out);
        case PARQUET -> warnings = ParquetWriter.write(table, out);
        case XLSX -> WorkbookWriter.write(table, out);
        case JSON, NDJSON -> DatasetJsonWriter.write(table, this == NDJSON, out);
      }
      return new Written(table.rows(), warnings);
    }
  }
}
