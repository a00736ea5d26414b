package org.rollingmatch.files.table;

import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.source.TableContents;

/** What the tables know of the statement that is being prepared or executed, and tell it. */
public final class CurrentStatement implements TableContents.Statement {
  private final Set<String> warnings = new LinkedHashSet<>();

  /**
   * The warning, or an empty string, of each column that the plans of this text use. The text may
   * not name those, as in a view.
   */
  private final Map<String, String> planned = new ConcurrentHashMap<>();

  private volatile StatementText text = new StatementText("");
  private volatile Cancellation cancellation = new Cancellation(0);
  private volatile boolean hasWarnings;
  private volatile Consumer<Path> fileReader = file -> {};

  /** Begins another statement, and forgets any earlier cancel. A timeout of 0 is none. */
  public void begin(StatementText next, int timeoutMillis) {
    if (!next.isSame(text)) {
      text = next;
      planned.clear();
    }
    cancellation = new Cancellation(timeoutMillis);
    takeWarnings();
  }

  /**
   * May be called from any thread. It takes no lock, since the statement to be stopped may hold it.
   */
  public void cancel() {
    cancellation.cancel();
  }

  @Override
  public void checkCanceled() {
    cancellation.check();
  }

  /** Has each file announced, just before a version of it is first read. */
  public void announceFilesTo(Consumer<Path> listener) {
    fileReader = listener;
  }

  @Override
  public void willRead(Path file) {
    fileReader.accept(file);
  }

  void notePlanned(FileColumn column) {
    planned.put(column.name(), column.warning());
  }

  @Override
  public boolean mayRead(String column) {
    return planned.containsKey(column) || text.mayRead(column);
  }

  synchronized void warn(String warning) {
    warnings.add(warning);
    hasWarnings = true;
  }

  /** The warnings about columns since the last call. It is cheap enough to call for each row. */
  public List<String> takeWarnings() {
    if (!hasWarnings) {
      return List.of();
    }
    synchronized (this) {
      List<String> taken = List.copyOf(warnings);
      warnings.clear();
      hasWarnings = false;
      return taken;
    }
  }

  /** The warnings about the columns that the statement was going to read. */
  public List<String> plannedWarnings() {
    return planned.values().stream().filter(warning -> !warning.isEmpty()).toList();
  }
}
