package org.rollingmatch.files.cell.table;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.rollingmatch.files.cell.CellSource;
import org.rollingmatch.files.cell.type.TypeInference;
import org.rollingmatch.files.column.Pass;
import org.rollingmatch.files.column.TableReader;
import org.rollingmatch.files.folder.FileSettings;

/**
 * Opens the files of cells that make one table. That parses every row, since any can change a type.
 */
public final class CellFiles {
  private CellFiles() {}

  /**
   * A reader for each file, all with the same type for columns of one name. The pass also tries to
   * load the columns whose names are {@code wanted}.
   *
   * @param sources gives the cells of each file, by its number
   */
  public static List<TableReader> open(
      int count,
      IntFunction<CellSource> sources,
      FileSettings settings,
      Predicate<String> wanted,
      Pass pass) {
    CellSource[] opened = new CellSource[count];
    Layout[] layouts = new Layout[count];
    pass.forEachFile(
        count,
        file -> {
          CellSource source = sources.apply(file);
          opened[file] = source;
          layouts[file] = source.file().read(() -> Layout.of(source, settings));
        });
    return read(List.of(opened), List.of(layouts), settings, wanted, pass);
  }

  /** The same for one source that has no header, since its columns have these names. */
  public static TableReader open(
      CellSource source, List<String> names, FileSettings settings, Pass pass) {
    return read(List.of(source), List.of(Layout.of(names)), settings, name -> false, pass).get(0);
  }

  private static List<TableReader> read(
      List<CellSource> sources,
      List<Layout> layouts,
      FileSettings settings,
      Predicate<String> wanted,
      Pass pass) {
    TypeInference types = new TypeInference(settings);
    List<CellFile> files = new ArrayList<>();
    for (CellSource source : sources) {
      files.add(new CellFile(files.size(), source, settings, layouts.get(files.size()), types));
      if (source.suggestsDecimalComma()) {
        types.suggestDecimalComma();
      }
    }
    pass.forEachFile(files.size(), file -> files.get(file).gather(wanted, pass.load(file)));
    for (int file = 0; file < files.size(); file++) {
      files.get(file).settle(types, pass.load(file));
    }
    return List.copyOf(files);
  }
}
