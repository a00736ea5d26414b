package org.rollingmatch.files.source;

import static org.rollingmatch.core.Fault.BAD_FILE;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.message.DbException;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.memory.SpillableMemory;
import org.rollingmatch.files.cell.table.CellFiles;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.ColumnNames;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.FileRows;
import org.rollingmatch.files.column.LoadedColumn;
import org.rollingmatch.files.column.Pass;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/**
 * One version of an opened table: its columns, the readers of its files, and what is loaded so far.
 * A file's values for a column are loaded when one of them is first read.
 */
public final class TableContents {
  /** The statement that is being prepared or executed at the moment. */
  public interface Statement {
    /** Whether it probably reads a column of this name. A wrong guess only costs time. */
    boolean mayRead(String column);

    void willRead(Path file);

    void checkCanceled();
  }

  /**
   * After so many files in a row, a statement seems to read all, and several are loaded at once.
   */
  private static final int FILES_BEFORE_READING_AHEAD = 16;

  private static final int MOST_FILES_AHEAD = 256;

  private final SourceVersion version;
  private final FileSettings settings;
  private final Statement statement;
  private final SpillableMemory memory = new SpillableMemory();
  private final List<TableReader> readers;
  private final FileRows files;

  /** The columns that are in the files. The folder columns follow them. */
  private final List<UnitedColumn> united;

  private final List<FileColumn> columns = new ArrayList<>();
  private final List<ColumnValues> values = new ArrayList<>();
  private final Map<Integer, LoadedColumn> whole = new HashMap<>();

  /** Opens the files. That may also load columns that the statement reads. */
  public TableContents(SourceVersion version, FileSettings settings, Statement statement) {
    this.version = version;
    this.settings = settings;
    this.statement = statement;
    List<DataFile> dataFiles = version.files();
    dataFiles.forEach(file -> statement.willRead(file.path()));
    FileFormat format = FileFormat.of(dataFiles.get(0));
    FolderColumns folders = new FolderColumns(version.source(), dataFiles);
    Optional<String> sheet =
        version.source() instanceof TableSource.OneFile one ? one.sheet() : Optional.empty();
    // A condition on a folder column may spare most files, so then none is loaded yet.
    Predicate<String> wanted =
        folders.names().stream().anyMatch(statement::mayRead) ? name -> false : statement::mayRead;
    try (Pass pass = new Pass(memory, statement::checkCanceled)) {
      readers =
          version.reading(allFiles(), () -> format.open(dataFiles, sheet, settings, wanted, pass));
      long rows = readers.stream().mapToLong(TableReader::rows).sum();
      new DataFile(dataFiles.get(0).path(), name(), "").checkRowCount(rows);
      files = new FileRows(readers.stream().mapToInt(TableReader::rows).toArray());
      united = UnitedColumn.of(dataFiles, readers, settings);
      united.forEach(column -> addColumn(column.column()));
      addFolderColumns(folders);
      checkSettings(format);
      keepLoaded(pass);
    } catch (RuntimeException e) {
      memory.releaseAll();
      throw e;
    }
  }

  private int[] allFiles() {
    return IntStream.range(0, version.files().size()).toArray();
  }

  private void addColumn(FileColumn column) {
    int position = columns.size();
    columns.add(column);
    values.add(
        new ColumnValues(column.kind(), files, file -> inH2Terms(() -> loadFrom(file, position))));
  }

  private void addFolderColumns(FolderColumns folders) {
    if (folders.names().isEmpty()) {
      return;
    }
    List<String> names =
        ColumnNames.unique(
            Stream.concat(columns.stream().map(FileColumn::name), folders.names().stream())
                .toList());
    try (Pass pass = new Pass(memory, statement::checkCanceled)) {
      TableReader reader =
          CellFiles.open(
              folders, names.subList(united.size(), names.size()), settings.withEveryRow(), pass);
      for (UnitedColumn column :
          UnitedColumn.of(List.of(folders.file()), List.of(reader), settings)) {
        addColumn(column.column());
        if (column.column().problem().isEmpty()) {
          fill(values.get(columns.size() - 1), valueOfEachFile(folders.file(), reader, column));
        }
      }
    }
  }

  private ColumnValues valueOfEachFile(DataFile paths, TableReader reader, UnitedColumn column) {
    try (Pass pass = new Pass(memory, statement::checkCanceled)) {
      read(paths, reader, Map.of(column.positions()[0], column.column()), pass.load(0));
      return ColumnValues.of(
          column.column().kind(), files.count(), pass.load(0), column.positions()[0]);
    }
  }

  private void fill(ColumnValues column, ColumnValues ofFiles) {
    Arrays.stream(allFiles()).forEach(file -> column.fill(file, ofFiles, file));
  }

  private void checkSettings(FileFormat format) {
    List<String> names = columns.stream().map(FileColumn::name).toList();
    List<String> ofFolders = names.subList(united.size(), names.size());
    settings.check(
        name(),
        names,
        (setting, column) ->
            format.takes(setting)
                || (setting.canNameColumn()
                    && ofFolders.stream()
                        .anyMatch(name -> column.isEmpty() || name.equalsIgnoreCase(column))));
  }

  /**
   * Takes the columns that opening loaded, if they need no conversion, and those that a file lacks.
   */
  private void keepLoaded(Pass pass) {
    for (int column = 0; column < united.size(); column++) {
      for (int file = 0; file < files.count(); file++) {
        int position = united.get(column).positions()[file];
        if (position < 0 || files.rows(file) == 0) {
          values.get(column).fillWithNull(file);
        } else if (pass.load(file).hasColumn(position)
            && columns.get(column).problem().isEmpty()
            && retyping(version.files().get(file), readers.get(file), position, columns.get(column))
                .isEmpty()) {
          values.get(column).take(file, pass.load(file), position);
        }
      }
    }
  }

  private Optional<Retyping> retyping(
      DataFile file, TableReader reader, int position, FileColumn to) {
    return Retyping.of(file, reader.columns().get(position).kind(), to, settings);
  }

  /** The name that messages give the table. */
  public String name() {
    return version.source().wholeName();
  }

  public List<FileColumn> columns() {
    return columns;
  }

  /** The position of the first folder column. Each has one value in all rows of a file. */
  public int firstFolderColumn() {
    return united.size();
  }

  public FileRows files() {
    return files;
  }

  public SpillableMemory memory() {
    return memory;
  }

  /** A column, whose files are loaded as their rows are read. Errors come as H2 carries them. */
  public ColumnValues values(int column) {
    String problem = columns.get(column).problem();
    if (!problem.isEmpty()) {
      throw DbException.convert(BAD_FILE.error("%s", problem).toSqlException());
    }
    return values.get(column);
  }

  /** The same with all files loaded, so that any thread may read it. */
  public ColumnValues allValues(int column) {
    ColumnValues all = values(column);
    int[] missing = Arrays.stream(allFiles()).filter(file -> !all.isLoaded(file)).toArray();
    if (missing.length > 0) {
      inH2Terms(() -> load(missing, column, missing));
    }
    return all;
  }

  /** The same for a match. It is one object for each column. */
  public LoadedColumn wholeColumn(int column) {
    return whole.computeIfAbsent(
        column,
        absent -> new LoadedColumn(allValues(column), columns.get(column).type().getScale()));
  }

  private static void inH2Terms(Runnable work) {
    try {
      work.run();
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    }
  }

  private void loadFrom(int file, int column) {
    ColumnValues wanted = values.get(column);
    int run = 0;
    while (run < Math.min(file, 4 * MOST_FILES_AHEAD) && wanted.isLoaded(file - run - 1)) {
      run++;
    }
    int end = Math.min(files.count(), file + (run < FILES_BEFORE_READING_AHEAD ? 1 : run / 4));
    load(
        new int[] {file},
        column,
        IntStream.range(file, end).filter(ahead -> !wanted.isLoaded(ahead)).toArray());
  }

  /**
   * Loads a column of the {@code needed} files. It first tries the {@code likely} files, and the
   * other columns that the statement may read, in one pass. Bad data there may not be the
   * statement's concern.
   */
  private void load(int[] needed, int column, int[] likely) {
    int[] all =
        IntStream.range(0, united.size())
            .filter(
                i ->
                    i == column
                        || (columns.get(i).problem().isEmpty()
                            && statement.mayRead(columns.get(i).name())))
            .toArray();
    try {
      load(likely, all);
    } catch (MatchException e) {
      if (all.length == 1 && likely.length == needed.length) {
        throw e;
      }
      load(needed, new int[] {column});
    }
  }

  private void load(int[] read, int[] wanted) {
    version.checkUnchanged(read);
    try (Pass pass = new Pass(memory, statement::checkCanceled)) {
      version.reading(
          read,
          () -> {
            pass.forEachFile(
                read.length,
                i -> {
                  int file = read[i];
                  Map<Integer, FileColumn> missing = new TreeMap<>();
                  missing(file, wanted)
                      .forEach(
                          column ->
                              missing.put(
                                  united.get(column).positions()[file], columns.get(column)));
                  read(version.files().get(file), readers.get(file), missing, pass.load(file));
                });
            return pass;
          });
      for (int file : read) {
        missing(file, wanted)
            .forEach(
                column ->
                    values
                        .get(column)
                        .take(file, pass.load(file), united.get(column).positions()[file]));
      }
    }
  }

  private IntStream missing(int file, int[] wanted) {
    return Arrays.stream(wanted).filter(column -> !values.get(column).isLoaded(file));
  }

  /**
   * Reads the columns at some positions of a file, as the table's columns that they are part of.
   */
  private void read(
      DataFile file, TableReader reader, Map<Integer, FileColumn> wanted, ColumnLoad load) {
    wanted.forEach(
        (position, column) -> {
          load.addColumn(position);
          retyping(file, reader, position, column)
              .ifPresent(conversion -> load.convert(position, conversion));
        });
    if (!wanted.isEmpty()) {
      file.read(
          () -> {
            reader.load(wanted.keySet().stream().mapToInt(Integer::intValue).toArray(), load);
            return load;
          });
    }
  }

  /** Gives back the table's memory, though results that are open may still read it. */
  public void release() {
    memory.releaseAll();
  }

  /** Gives back its memory and its disk, once no result can read it. */
  public void discard() {
    memory.discard();
  }
}
