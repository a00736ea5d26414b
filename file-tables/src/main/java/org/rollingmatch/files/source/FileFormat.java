package org.rollingmatch.files.source;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.cell.table.CellFiles;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.Pass;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.csv.CsvCells;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.Setting;
import org.rollingmatch.files.json.DatasetJsonReader;
import org.rollingmatch.files.parquet.ParquetReader;
import org.rollingmatch.files.sas.Sas7bdatReader;
import org.rollingmatch.files.sas.XptReader;
import org.rollingmatch.files.xlsx.SheetSource;
import org.rollingmatch.files.xlsx.Workbook;

/**
 * The file formats that can be read, chosen by a file's extension. No other class names the
 * readers, so a new format is a {@link TableReader} and a constant here.
 */
enum FileFormat {
  CSV(".csv", ".tsv", ".csv.gz", ".tsv.gz"),
  XPT(".xpt"),
  SAS7BDAT(".sas7bdat"),
  PARQUET(".parquet"),
  TXT(".txt", ".txt.gz"),
  DAT(".dat", ".dat.gz"),
  WORKBOOK(".xlsx"),
  DATASET_JSON(".json", ".ndjson");

  /** Opens one file of a format that declares its types. */
  private interface Opener {
    TableReader open(DataFile file, ColumnLoad load) throws IOException;
  }

  /** In lower case. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of gives a list that cannot be changed.
  private final List<String> extensions;

  FileFormat(String... extensions) {
    this.extensions = List.of(extensions);
  }

  /** The extensions of all formats, for a message. */
  static String allExtensions() {
    return Stream.of(values())
        .flatMap(format -> format.extensions.stream())
        .collect(Collectors.joining(", "));
  }

  /** Whether a name is that of a hidden file, or of the lock file of an office program. */
  static boolean isHidden(String name) {
    return name.startsWith(".") || name.startsWith("~$");
  }

  /**
   * The file at a path, if the name that messages give it has a known extension in any letter case.
   */
  static Optional<DataFile> recognize(Path path, String name) {
    for (FileFormat format : values()) {
      for (String extension : format.extensions) {
        if (name.regionMatches(
            true, name.length() - extension.length(), extension, 0, extension.length())) {
          return Optional.of(new DataFile(path, name, extension));
        }
      }
    }
    return Optional.empty();
  }

  static FileFormat of(DataFile file) {
    return Stream.of(values())
        .filter(format -> format.extensions.contains(file.extension()))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Whether a bare name goes to a file of this format before any other, such as its notes or its
   * twin in Excel.
   */
  boolean isPreferred() {
    return this == CSV || this == XPT || this == SAS7BDAT || this == PARQUET;
  }

  boolean takes(Setting setting) {
    return switch (this) {
      case CSV, TXT, DAT -> true;
      case WORKBOOK ->
          !EnumSet.of(Setting.ENCODING, Setting.DELIMITER, Setting.ESCAPE, Setting.SHORT_ROWS)
              .contains(setting);
      case XPT, SAS7BDAT, DATASET_JSON -> setting == Setting.TYPES || setting == Setting.ENCODING;
      case PARQUET -> setting == Setting.TYPES;
    };
  }

  /**
   * Learns the columns of a table's files and counts their rows. A format that must parse every row
   * for that may also load the columns whose names are {@code wanted}, which saves a pass.
   */
  List<TableReader> open(
      List<DataFile> files,
      Optional<String> sheet,
      FileSettings settings,
      Predicate<String> wanted,
      Pass pass) {
    return switch (this) {
      case CSV, TXT, DAT -> {
        IntFunction<CellSource> cells =
            i -> files.get(i).read(() -> new CsvCells(files.get(i), settings));
        yield CellFiles.open(files.size(), cells, settings, wanted, pass);
      }
      case WORKBOOK -> {
        IntFunction<CellSource> cells =
            i ->
                files
                    .get(i)
                    .read(
                        () -> new SheetSource(files.get(i), sheet, settings, pass::checkCanceled));
        yield CellFiles.open(files.size(), cells, settings, wanted, pass);
      }
      case XPT -> openEach(files, pass, (file, load) -> new XptReader(file, settings));
      case SAS7BDAT ->
          openEach(files, pass, (file, load) -> new Sas7bdatReader(file, settings, load));
      case PARQUET -> openEach(files, pass, (file, load) -> new ParquetReader(file));
      case DATASET_JSON ->
          openEach(files, pass, (file, load) -> new DatasetJsonReader(file, settings, load));
    };
  }

  private static List<TableReader> openEach(List<DataFile> files, Pass pass, Opener opener) {
    TableReader[] readers = new TableReader[files.size()];
    pass.forEachFile(
        files.size(),
        i -> readers[i] = files.get(i).read(() -> opener.open(files.get(i), pass.load(i))));
    return List.of(readers);
  }

  /** The description of the table that the file's header holds, or an empty string. */
  String label(DataFile file, FileSettings settings) throws IOException {
    return switch (this) {
      case XPT -> XptReader.label(file, settings);
      case SAS7BDAT -> Sas7bdatReader.label(file, settings);
      case DATASET_JSON -> DatasetJsonReader.label(file, settings);
      case CSV, TXT, DAT, WORKBOOK, PARQUET -> "";
    };
  }

  /** The sheets of a file, if it has several with cells. Each is then a table of its own. */
  List<String> sheets(DataFile file) throws IOException {
    List<String> sheets = this == WORKBOOK ? Workbook.sheetsWithCells(file) : List.of();
    return sheets.size() > 1 ? sheets : List.of();
  }
}
