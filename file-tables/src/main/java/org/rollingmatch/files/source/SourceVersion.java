package org.rollingmatch.files.source;

import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileVersion;

/** The files of a table at one moment, and the version of each. */
public final class SourceVersion {
  private final TableSource source;
  private final List<DataFile> files;
  private final List<FileVersion> versions;

  /** The version of a table that is about to be read. */
  public SourceVersion(TableSource source) {
    this.source = source;
    files = source.files();
    versions = files.stream().map(file -> FileVersion.beforeReading(file.path())).toList();
  }

  TableSource source() {
    return source;
  }

  List<DataFile> files() {
    return files;
  }

  /** Whether no file was added, changed or removed. */
  public boolean isCurrent() {
    try {
      return source.files().equals(files)
          && IntStream.range(0, files.size()).allMatch(this::isUnchanged);
    } catch (MatchException noLongerATable) {
      return false;
    }
  }

  private boolean isUnchanged(int file) {
    return versions.get(file).equals(FileVersion.of(files.get(file).path()));
  }

  /**
   * Does work that reads some of the files, and throws if one has changed by its end, so that
   * values of two versions are never mixed. If the work fails, such a change is reported as the
   * cause.
   */
  <T> T reading(int[] read, Supplier<T> work) {
    T result;
    try {
      result = work.get();
    } catch (MatchException e) {
      checkUnchanged(read);
      throw e;
    }
    checkUnchanged(read);
    return result;
  }

  void checkUnchanged(int... read) {
    for (int file : read) {
      if (!isUnchanged(file)) {
        throw Fault.IO.error(
            "%s changed while the statement was reading it. Run the statement again.",
            files.get(file).name());
      }
    }
  }
}
