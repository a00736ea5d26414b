package org.rollingmatch.files.source;

import static org.rollingmatch.core.Fault.BAD_FILE;
import static org.rollingmatch.core.Fault.TOO_LARGE;

import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.rollingmatch.core.Fault;
import org.rollingmatch.files.column.Accents;
import org.rollingmatch.files.folder.DataFile;

/**
 * A subfolder, whose files at any depth make one table. A file's name in messages is its path from
 * the folder.
 */
record Subfolder(Path path, String bareName) implements TableSource {
  private static final int MAX_FILES = 100_000;

  /** Whether a name is left out: Spark and others keep their own records under such names. */
  static boolean isLeftOut(String name) {
    return name.startsWith("_") || FileFormat.isHidden(name);
  }

  @Override
  public String wholeName() {
    return bareName + "/";
  }

  /** Whether some file in it has a format that is read. */
  boolean hasData() {
    int[] seen = {0};
    try {
      return !visit(
              (file, name) -> FileFormat.recognize(file, name).isEmpty() && ++seen[0] <= MAX_FILES)
          && seen[0] <= MAX_FILES;
    } catch (IOException e) {
      return false;
    }
  }

  @Override
  public List<DataFile> files() {
    Map<String, Path> paths = new TreeMap<>();
    try {
      visit(
          (file, name) -> {
            if (paths.put(name, file) != null) {
              throw BAD_FILE.error(
                  "Two files are named %s, apart from how an accent is written. Rename one.", name);
            }
            return paths.size() <= MAX_FILES;
          });
    } catch (IOException e) {
      throw Fault.IO.error("The folder %s cannot be listed: %s.", path, e).causedBy(e);
    }
    if (paths.size() > MAX_FILES) {
      throw TOO_LARGE.error(
          "%s has over %,d files, the most allowed in one table. Split it.",
          wholeName(), MAX_FILES);
    }
    if (paths.isEmpty()) {
      throw BAD_FILE.error(
          "%s holds no file. These are read: %s.", wholeName(), FileFormat.allExtensions());
    }
    List<DataFile> files =
        paths.entrySet().stream().map(each -> recognize(each.getValue(), each.getKey())).toList();
    FileFormat format = FileFormat.of(files.get(0));
    for (DataFile file : files) {
      if (FileFormat.of(file) != format) {
        throw BAD_FILE.error(
            "%s and %s have different formats, so they cannot be one table. Move one out, or start"
                + " its name with _.",
            files.get(0).name(), file.name());
      }
    }
    return files;
  }

  private static DataFile recognize(Path file, String name) {
    return FileFormat.recognize(file, name)
        .orElseThrow(
            () ->
                BAD_FILE.error(
                    "%s is not in a format that is read: %s. Move it out of the table's folder, or"
                        + " start its name with _.",
                    name, FileFormat.allExtensions()));
  }

  /**
   * Shows each file and its name to the visitor until that returns false. Returns false if it did.
   */
  private boolean visit(BiPredicate<Path, String> visitor) throws IOException {
    boolean[] goOn = {true};
    Files.walkFileTree(
        path,
        EnumSet.of(FileVisitOption.FOLLOW_LINKS),
        Integer.MAX_VALUE,
        new SimpleFileVisitor<>() {
          @Override
          public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return isLeftOut(folder.getFileName().toString())
                ? FileVisitResult.SKIP_SUBTREE
                : FileVisitResult.CONTINUE;
          }

          @Override
          public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (!isLeftOut(file.getFileName().toString())) {
              String name =
                  path.relativize(file)
                      .toString()
                      .replace(path.getFileSystem().getSeparator(), "/");
              goOn[0] = visitor.test(file, wholeName() + Accents.compose(name));
            }
            return goOn[0] ? FileVisitResult.CONTINUE : FileVisitResult.TERMINATE;
          }

          @Override
          public FileVisitResult visitFileFailed(Path file, IOException cause) throws IOException {
            return isLeftOut(file.getFileName().toString())
                ? FileVisitResult.CONTINUE
                : super.visitFileFailed(file, cause);
          }
        });
    return goOn[0];
  }
}
