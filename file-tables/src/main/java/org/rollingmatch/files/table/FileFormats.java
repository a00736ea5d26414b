package org.rollingmatch.files.table;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.rollingmatch.files.column.Accents;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.csv.CsvReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.json.DatasetJsonReader;
import org.rollingmatch.files.parquet.ParquetReader;
import org.rollingmatch.files.sas.Sas7bdatReader;
import org.rollingmatch.files.sas.XptReader;

/**
 * The file formats that can be read, chosen by a file's extension. No other class names the
 * readers, so a new format is a {@link TableReader} and an entry in {@link #FORMATS}.
 */
final class FileFormats {
  private interface Opener {
    TableReader open(
        DataFile file, FileSettings settings, Predicate<String> wanted, ColumnLoad load)
        throws IOException;
  }

  private interface LabelReader {
    String label(DataFile file, FileSettings settings) throws IOException;
  }

  private record Format(List<String> extensions, Opener opener, LabelReader labelReader) {}

  private static final LabelReader NO_LABEL = (file, settings) -> "";

  /** Extensions are in lower case, and the first that fits a file's name wins. */
  private static final List<Format> FORMATS =
      List.of(
          new Format(List.of(".csv", ".tsv", ".csv.gz", ".tsv.gz"), CsvReader::new, NO_LABEL),
          new Format(
              List.of(".xpt"),
              (file, settings, wanted, load) -> new XptReader(file, settings),
              XptReader::label),
          new Format(
              List.of(".sas7bdat"),
              (file, settings, wanted, load) -> new Sas7bdatReader(file, settings, load),
              Sas7bdatReader::label),
          new Format(
              List.of(".parquet"),
              (file, settings, wanted, load) -> new ParquetReader(file),
              NO_LABEL),
          new Format(
              List.of(".json", ".ndjson"),
              (file, settings, wanted, load) -> new DatasetJsonReader(file, settings, load),
              DatasetJsonReader::label));

  private FileFormats() {}

  /**
   * The file at a path, if it has a known extension in any letter case. Hidden files, and the lock
   * files of office programs, are left out.
   */
  static Optional<DataFile> recognize(Path path) {
    String name = Accents.compose(path.getFileName().toString());
    if (name.startsWith(".") || name.startsWith("~$")) {
      return Optional.empty();
    }
    for (Format format : FORMATS) {
      for (String extension : format.extensions()) {
        if (endsWithIgnoringCase(name, extension) && Files.isRegularFile(path)) {
          return Optional.of(new DataFile(path, name, extension));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean endsWithIgnoringCase(String name, String end) {
    return name.regionMatches(true, name.length() - end.length(), end, 0, end.length());
  }

  /**
   * Learns a file's columns and counts its rows. A format that must parse every row for that may
   * also add the columns whose names are {@code wanted} to the load, which saves a pass.
   */
  static TableReader open(
      DataFile file, FileSettings settings, Predicate<String> wanted, ColumnLoad load)
      throws IOException {
    return formatOf(file).opener().open(file, settings, wanted, load);
  }

  /** The description of the table that the file's header holds, or an empty string. */
  static String label(DataFile file, FileSettings settings) throws IOException {
    return formatOf(file).labelReader().label(file, settings);
  }

  private static Format formatOf(DataFile file) {
    return FORMATS.stream()
        .filter(format -> format.extensions().contains(file.extension()))
        .findFirst()
        .orElseThrow();
  }
}
