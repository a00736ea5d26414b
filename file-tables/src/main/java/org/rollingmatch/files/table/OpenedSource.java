package org.rollingmatch.files.table;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.source.SourceVersion;
import org.rollingmatch.files.source.TableContents;
import org.rollingmatch.files.source.TableSource;

/**
 * What is known of one table's files, under any of its names: nothing until it is first asked for,
 * and from then on one version.
 */
final class OpenedSource {
  private final TableSource source;
  private final FileSettings settings;
  private @Nullable SourceVersion version;
  private @Nullable TableContents contents;

  /** Why this version cannot be opened. An I/O error is not kept, since it may not recur. */
  private @Nullable MatchException failure;

  OpenedSource(TableSource source, FileSettings settings) {
    this.source = source;
    this.settings = settings;
  }

  TableSource source() {
    return source;
  }

  /** Whether the files are unchanged since they were first read. */
  boolean isCurrent() {
    return version == null || version.isCurrent();
  }

  private SourceVersion version() {
    version = version == null ? new SourceVersion(source) : version;
    return version;
  }

  TableContents open(TableContents.Statement statement) {
    if (failure != null) {
      throw failure;
    }
    if (contents == null) {
      SourceVersion read = version();
      try {
        contents = new TableContents(read, settings, statement);
      } catch (MatchException e) {
        failure = e.fault() == Fault.IO ? null : e;
        throw e;
      }
    }
    return contents;
  }

  /** The label that the file gives the table, or why it cannot be read. No row is read. */
  String remarks() {
    try {
      if (source instanceof TableSource.OneFile) {
        version();
      }
      return source.label(settings);
    } catch (MatchException e) {
      return String.valueOf(e.getMessage());
    }
  }

  void release() {
    if (contents != null) {
      contents.release();
    }
  }

  void discard() {
    if (contents != null) {
      contents.discard();
    }
  }
}
