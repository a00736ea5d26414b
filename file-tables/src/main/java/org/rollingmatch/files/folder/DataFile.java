package org.rollingmatch.files.folder;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.csv.CsvReader;
import org.rollingmatch.files.parquet.ParquetReader;
import org.rollingmatch.files.sas.Sas7bdatReader;
import org.rollingmatch.files.sas.XptHeader;
import org.rollingmatch.files.sas.XptReader;

/** A file of a format that can be read. {@code stem} is its name without the extension. */
public record DataFile(Path path, String name, String stem, Format format) {
  /** The formats, each with the end of its files' names. */
  public enum Format {
    CSV(".csv"),
    TSV(".tsv"),
    CSV_GZIP(".csv.gz"),
    TSV_GZIP(".tsv.gz"),
    XPT(".xpt"),
    SAS7BDAT(".sas7bdat"),
    PARQUET(".parquet");

    private final String extension;

    Format(String extension) {
      this.extension = extension;
    }
  }

  /** Leaves out hidden files, and the lock files of office programs. */
  public static Optional<DataFile> of(Path path) {
    String name = FileText.composed(path.getFileName().toString());
    for (Format format : Format.values()) {
      int end = name.length() - format.extension.length();
      if (name.regionMatches(true, end, format.extension, 0, format.extension.length())
          && !name.startsWith(".")
          && !name.startsWith("~$")
          && Files.isRegularFile(path)) {
        return Optional.of(new DataFile(path, name, name.substring(0, end), format));
      }
    }
    return Optional.empty();
  }

  /** The label that SAS keeps in a file's header, or nothing. */
  public String label(FileSettings settings) throws IOException {
    return switch (format) {
      case XPT -> XptHeader.read(this, settings).label();
      case SAS7BDAT -> Sas7bdatReader.label(this, settings);
      default -> "";
    };
  }

  /** Learns the columns. A format that must read every row for that also loads those wanted. */
  public TableReader open(FileSettings settings, Predicate<String> wanted, ColumnLoad load)
      throws IOException {
    return switch (format) {
      case XPT -> new XptReader(this, settings);
      case SAS7BDAT -> new Sas7bdatReader(this, settings, load);
      case PARQUET -> new ParquetReader(this);
      case CSV, TSV, CSV_GZIP, TSV_GZIP -> new CsvReader(this, settings, wanted, load);
    };
  }

  /** A row count that fits a table. */
  public int checkRows(long rows) {
    if (rows >= Integer.MAX_VALUE) {
      throw TOO_LARGE.error("%s has over 2,147,483,646 rows, the most allowed. Split it.", name);
    }
    return (int) rows;
  }

  /** The error for a file that was cut short or is not what its name says. */
  public MatchException damaged(String cause) {
    return BAD_FILE.error("%s is cut short or damaged: %s. Copy or export it again.", name, cause);
  }
}
