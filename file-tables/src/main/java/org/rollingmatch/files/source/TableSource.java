package org.rollingmatch.files.source;

import java.util.List;
import java.util.Optional;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;

/** Where a table's rows are. */
public sealed interface TableSource permits TableSource.OneFile, Subfolder {
  /** A name that no other source has, though another may have it in other letter case. */
  String wholeName();

  String bareName();

  /**
   * The files as they are now, in the order of their rows. There is at least one, and they have one
   * format.
   */
  List<DataFile> files();

  /** A file, or one of the several sheets of a workbook. */
  record OneFile(DataFile file, Optional<String> sheet) implements TableSource {
    @Override
    public String wholeName() {
      return file.name() + sheet.map(name -> "_" + name).orElse("");
    }

    @Override
    public String bareName() {
      return file.stem() + sheet.map(name -> "_" + name).orElse("");
    }

    @Override
    public List<DataFile> files() {
      return List.of(file);
    }
  }

  /** The description that the file gives its table, or an empty string. */
  default String label(FileSettings settings) {
    return this instanceof OneFile one
        ? one.file.read(() -> FileFormat.of(one.file).label(one.file, settings))
        : "";
  }
}
