package org.rollingmatch.files.table;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.ColumnLoad;
import org.rollingmatch.files.column.ColumnMemory;
import org.rollingmatch.files.column.ColumnValues;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileText;
import org.rollingmatch.files.folder.FileVersion;

/**
 * One version of an opened file: its reader, and the columns loaded so far. Every pass ends by
 * checking that the file still has that version, so columns of two versions are never mixed.
 */
final class FileContents {
  /** One read through the file, which returns the reader that made it. */
  private interface Pass {
    TableReader run(ColumnLoad load) throws IOException;
  }

  private final DataFile file;
  private final FileVersion version;
  private final ColumnMemory memory = new ColumnMemory();
  private final Map<Integer, ColumnValues> loaded = new HashMap<>();
  private final TableReader reader;

  /** Opens the file. That may also load the columns whose names are {@code wanted}. */
  FileContents(
      DataFile file,
      FileVersion version,
      FileSettings settings,
      Predicate<String> wanted,
      Runnable checkCanceled) {
    this.file = file;
    this.version = version;
    reader =
        runPass(
            checkCanceled,
            load -> checkNames(FileFormats.open(file, settings, wanted, load), settings));
  }

  private TableReader checkNames(TableReader opened, FileSettings settings) {
    List<String> names = opened.columns().stream().map(FileColumn::name).toList();
    if (names.size() > TableReader.MAX_COLUMNS) {
      throw TOO_LARGE.error(
          "%s has over %,d columns, the most allowed.", file.name(), TableReader.MAX_COLUMNS);
    }
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      Integer first = positions.put(names.get(i).toUpperCase(Locale.ROOT), i);
      if (first != null) {
        throw BAD_FILE.error(
            "%s: columns %d and %d are both named %s. Rename one.",
            file.name(), first + 1, i + 1, FileText.quote(names.get(i)));
      }
    }
    settings.checkDeclaredColumns(file.name(), names);
    return opened;
  }

  String fileName() {
    return file.name();
  }

  List<FileColumn> columns() {
    return reader.columns();
  }

  int rows() {
    return reader.rows();
  }

  ColumnMemory memory() {
    return memory;
  }

  /** A column's values, or null if it has not been loaded. */
  @Nullable ColumnValues loaded(int column) {
    return loaded.get(column);
  }

  /**
   * Loads a column, and the {@code others} in the same pass. If the pass meets bad data, the column
   * is tried again alone, since the fault may lie in one that the statement does not read.
   */
  ColumnValues load(int column, BitSet others, Runnable checkCanceled) {
    String problem = columns().get(column).problem();
    if (!problem.isEmpty()) {
      throw BAD_FILE.error("%s", problem);
    }
    int[] all =
        IntStream.range(0, columns().size())
            .filter(i -> i == column || others.get(i))
            .filter(i -> !loaded.containsKey(i) && columns().get(i).problem().isEmpty())
            .toArray();
    try {
      runPass(
          checkCanceled,
          load -> {
            checkUnchanged();
            Arrays.stream(all).forEach(load::addColumn);
            reader.load(all, load);
            return reader;
          });
    } catch (MatchException e) {
      if (all.length == 1 || e.fault() != BAD_FILE) {
        throw e;
      }
      return load(column, new BitSet(), checkCanceled);
    }
    return requireNonNull(loaded.get(column));
  }

  /**
   * Runs a pass and keeps the columns that it loaded. If it fails and the file has changed, the
   * change is reported as the cause.
   */
  private TableReader runPass(Runnable checkCanceled, Pass pass) {
    try (ColumnLoad load = new ColumnLoad(memory, checkCanceled)) {
      TableReader read = pass.run(load);
      checkUnchanged();
      loaded.putAll(load.finish(read));
      return read;
    } catch (EOFException | ZipException e) {
      checkUnchanged();
      throw file.damaged(
              e instanceof EOFException ? "it ends too soon" : String.valueOf(e.getMessage()))
          .causedBy(e);
    } catch (IOException e) {
      checkUnchanged();
      throw Fault.IO.error("%s cannot be read: %s.", file.name(), e).causedBy(e);
    } catch (MatchException e) {
      checkUnchanged();
      throw e;
    }
  }

  private void checkUnchanged() {
    if (!version.equals(FileVersion.of(file.path()))) {
      throw Fault.IO.error(
          "%s changed while the statement was reading it. Run the statement again.", file.name());
    }
  }

  void release() {
    memory.releaseAll();
  }
}
