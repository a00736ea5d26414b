package org.rollingmatch.files.source;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.column.Accents;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.FileVersion;
import org.rollingmatch.files.folder.FolderSettings;

/**
 * The names of a folder's tables at one moment. A workbook is opened only if a name may be one of
 * its sheets, and a subfolder only if all tables are listed.
 */
public final class FolderListing {
  /** The sheets that are tables, in one version of a workbook. */
  private record Sheets(FileVersion version, List<String> names) {}

  private final @Nullable Path folder;
  private final List<Path> paths;

  /** The files and subfolders, under both their names. */
  private final Map<String, List<TableSource>> entries =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The names of the files that are not read, under those and their bare names. */
  private final Map<String, String> unread = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  private final List<ViewFile> views = new ArrayList<>();
  private final Map<Path, Sheets> sheets = new HashMap<>();
  private final Set<Subfolder> withData = new HashSet<>();

  /** Without a folder, it is always empty. */
  public FolderListing(@Nullable Path folder) {
    this.folder = folder;
    paths = list(folder);
    for (Path path : paths) {
      String name = Accents.compose(path.getFileName().toString());
      Optional<DataFile> file = FileFormat.recognize(path, name);
      if (Files.isDirectory(path)) {
        if (!Subfolder.isLeftOut(name)) {
          add(new Subfolder(path, name));
        }
      } else if (!FileFormat.isHidden(name)) {
        if (file.isPresent() && Files.isRegularFile(path)) {
          add(new TableSource.OneFile(file.get(), Optional.empty()));
        } else if (ViewFile.isNamedSo(name) && Files.isRegularFile(path)) {
          views.add(new ViewFile(path, name));
        } else if (file.isEmpty()) {
          Stream.of(name, name.replaceFirst("\\.[^.]*$", ""), name.replaceFirst("\\..*", ""))
              .forEach(each -> unread.putIfAbsent(each, name));
        }
      }
    }
  }

  private void add(TableSource entry) {
    for (String name : List.of(entry.bareName(), entry.wholeName())) {
      entries.computeIfAbsent(name, absent -> new ArrayList<>()).add(entry);
    }
  }

  private static List<Path> list(@Nullable Path folder) {
    if (folder == null) {
      return List.of();
    }
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw Fault.IO.error("The folder %s cannot be listed: %s.", folder, e).causedBy(e);
    }
  }

  public List<ViewFile> views() {
    return List.copyOf(views);
  }

  /** Whether every name that was looked up still means the same. */
  public boolean isCurrent() {
    return list(folder).equals(paths)
        && sheets.entrySet().stream()
            .allMatch(each -> each.getValue().version.equals(FileVersion.of(each.getKey())));
  }

  /** The tables of a file or subfolder: itself, or its sheets. */
  private Stream<TableSource> tablesOf(TableSource entry) {
    if (!(entry instanceof TableSource.OneFile one)
        || FileFormat.of(one.file()) != FileFormat.WORKBOOK) {
      return Stream.of(entry);
    }
    List<String> names =
        sheets.computeIfAbsent(one.file().path(), path -> readSheets(one.file())).names;
    return names.isEmpty()
        ? Stream.of(entry)
        : names.stream().map(name -> new TableSource.OneFile(one.file(), Optional.of(name)));
  }

  private static Sheets readSheets(DataFile file) {
    FileVersion version = FileVersion.beforeReading(file.path());
    try {
      return new Sheets(version, FileFormat.of(file).sheets(file));
    } catch (IOException | MatchException reportedWhenOpened) {
      return new Sheets(version, List.of());
    }
  }

  private List<TableSource> entries(String name) {
    return entries.getOrDefault(name, List.of());
  }

  /** The tables with the best claim to a name: as their whole name, or else as their bare name. */
  public List<TableSource> meanings(String name) {
    List<TableSource> preferred =
        entries(name).stream()
            .filter(
                entry ->
                    entry instanceof TableSource.OneFile one
                        && FileFormat.of(one.file()).isPreferred())
            .toList();
    List<TableSource> all = preferred.isEmpty() ? withSheets(name) : preferred;
    List<TableSource> exact = all.stream().filter(table -> table.wholeName().equals(name)).toList();
    if (!exact.isEmpty()) {
      return exact;
    }
    List<TableSource> whole =
        all.stream().filter(table -> table.wholeName().equalsIgnoreCase(name)).toList();
    return whole.isEmpty() ? all : whole;
  }

  private List<TableSource> withSheets(String name) {
    // A sheet's name follows its file's after one of the underscores.
    return IntStream.rangeClosed(1, name.length())
        .filter(end -> end == name.length() || name.charAt(end) == '_')
        .boxed()
        .flatMap(end -> entries(name.substring(0, end)).stream())
        .distinct()
        .flatMap(this::tablesOf)
        .filter(
            table ->
                table.bareName().equalsIgnoreCase(name) || table.wholeName().equalsIgnoreCase(name))
        .toList();
  }

  /** Why a name that means no table may have been expected to. */
  public Optional<String> explainAbsence(String name) {
    List<String> tables =
        entries(name).stream().flatMap(this::tablesOf).map(this::listedName).toList();
    if (!tables.isEmpty()) {
      return Optional.of(
          entries(name).get(0).wholeName()
              + " has several sheets with cells, which are the tables "
              + String.join(", ", tables)
              + ".");
    }
    return Optional.ofNullable(unread.get(name))
        .map(
            file ->
                file
                    + " is not in a format that is read. Those are: "
                    + FileFormat.allExtensions()
                    + ", "
                    + ViewFile.EXTENSION
                    + ".");
  }

  /** Whether a setting can name this: a table, or a workbook with all its sheets. */
  public boolean takesSettings(String name) {
    return !entries(name).isEmpty() || !meanings(name).isEmpty();
  }

  /** The name that a table is listed under: its bare name, if that is its alone. */
  public String listedName(TableSource table) {
    return meanings(table.bareName()).equals(List.of(table)) ? table.bareName() : table.wholeName();
  }

  public FileSettings settingsOf(TableSource table, FolderSettings settings) {
    List<String> names = new ArrayList<>();
    if (table instanceof TableSource.OneFile one && one.sheet().isPresent()) {
      String stem = one.file().stem();
      names.addAll(
          meanings(stem).isEmpty() ? List.of(stem, one.file().name()) : List.of(one.file().name()));
    }
    if (meanings(table.bareName()).contains(table)) {
      names.add(table.bareName());
    }
    names.add(table.wholeName());
    return settings.forTable(listedName(table), names);
  }

  /** All tables, but for subfolders without a file that can be read. */
  public List<TableSource> tables() {
    return entries.values().stream()
        .flatMap(List::stream)
        .distinct()
        .filter(
            entry ->
                !(entry instanceof Subfolder subfolder)
                    || withData.contains(subfolder)
                    || (subfolder.hasData() && withData.add(subfolder)))
        .flatMap(this::tablesOf)
        .toList();
  }
}
