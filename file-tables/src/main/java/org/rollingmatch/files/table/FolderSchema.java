package org.rollingmatch.files.table;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.schema.SchemaObject;
import org.h2.table.Table;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FolderSettings;

/**
 * The schema FILES, which has a table for each file of the folder. A file is opened only when H2
 * asks for its table by name.
 */
public final class FolderSchema extends Schema {
  /**
   * H2 tells its objects apart by id, and stores those whose id is positive. So the schema and its
   * tables have negative ids.
   */
  private static final int ID = -2;

  private static final int FIRST_TABLE_ID = -1_000_000;

  private final FolderSettings settings;
  private final List<String> warnings = new ArrayList<>();
  private Map<String, FileTable> tables = Map.of();
  private Map<String, List<DataFile>> filesByStem = Map.of();
  private List<Path> listing = List.of();
  private StatementText statement = new StatementText("");
  private volatile Cancellation cancellation = new Cancellation(0);
  private int nextTableId = FIRST_TABLE_ID;

  private FolderSchema(SessionLocal owner, FolderSettings settings) {
    super(owner.getDatabase(), ID, "FILES", owner.getUser(), true);
    this.settings = settings;
  }

  /** Adds the schema to the database of an administrator's session. */
  public static FolderSchema addTo(SessionLocal owner, FolderSettings settings) {
    FolderSchema schema = new FolderSchema(owner, settings);
    schema.refresh(new StatementText(""));
    owner.getDatabase().addDatabaseObject(owner, schema);
    owner.commit(true);
    return schema;
  }

  /**
   * Brings the tables up to date with the folder before a statement. Returns false if no file was
   * added, changed or removed.
   */
  public synchronized boolean refresh(StatementText next) {
    statement = next;
    List<Path> paths = list();
    if (paths.equals(listing) && tables.values().stream().allMatch(FileTable::isCurrent)) {
      return false;
    }
    listing = paths;
    filesByStem = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (Path path : paths) {
      FileFormats.recognize(path)
          .ifPresent(
              file -> filesByStem.computeIfAbsent(file.stem(), k -> new ArrayList<>()).add(file));
    }
    Map<String, FileTable> old = new HashMap<>(tables);
    tables = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (List<DataFile> files : filesByStem.values()) {
      for (DataFile file : files) {
        // Files that share a stem go by their whole names. If those differ only in letter case,
        // neither gets a table.
        String name = files.size() == 1 ? file.stem() : file.name();
        if (files.stream().filter(other -> other.name().equalsIgnoreCase(name)).count() > 1) {
          continue;
        }
        FileTable table = old.get(name);
        if (table != null && table.file().equals(file) && table.isCurrent()) {
          old.remove(name);
        } else {
          table = new FileTable(this, nextTableId--, name, file, settings.forTable(file.stem()));
        }
        tables.put(name, table);
      }
    }
    Set<FileTable> retired = new HashSet<>(old.values());
    retired.removeAll(new HashSet<>(tables.values()));
    retired.forEach(FileTable::release);
    return true;
  }

  private List<Path> list() {
    try (Stream<Path> paths = Files.list(settings.folder())) {
      return paths.sorted().toList();
    } catch (IOException | UncheckedIOException e) {
      throw Fault.IO.error("The folder %s cannot be listed: %s.", settings.folder(), e).causedBy(e);
    }
  }

  /**
   * Opens the tables with these names, so that their columns can be listed. If one cannot be
   * opened, its error becomes its remarks.
   */
  public synchronized void openAll(Predicate<String> names) {
    for (FileTable table : tables.values()) {
      if (names.test(table.getName())) {
        try {
          table.open(column -> false, cancellation::check);
        } catch (MatchException e) {
          table.setComment(e.getMessage());
        }
      }
    }
  }

  /** Whether there is a table of this name. No file is opened. */
  public synchronized boolean contains(String name) {
    return tables.containsKey(name);
  }

  synchronized StatementText statement() {
    return statement;
  }

  /**
   * Starts the timeout of a new statement, and forgets any earlier cancel. A timeout of 0 is none.
   */
  public void startClock(int timeoutMillis) {
    cancellation = new Cancellation(timeoutMillis);
  }

  /**
   * The current statement's cancellation. This takes no lock, since the statement to be stopped may
   * hold it.
   */
  public Cancellation cancellation() {
    return cancellation;
  }

  synchronized void warn(String warning) {
    warnings.add(warning);
  }

  /** The warnings about columns since the last call. */
  public synchronized List<String> takeWarnings() {
    List<String> taken = List.copyOf(warnings);
    warnings.clear();
    return taken;
  }

  /** Drops every table and gives back its memory. */
  public synchronized void release() {
    tables.values().forEach(FileTable::release);
    tables = Map.of();
  }

  @Override
  public synchronized @Nullable Table findTableOrView(@Nullable SessionLocal session, String name) {
    FileTable table = tables.get(name);
    try {
      if (table != null) {
        table.open(statement::mayRead, cancellation::check);
        return table;
      }
      List<DataFile> files = filesByStem.get(name);
      if (files != null) {
        throw AMBIGUOUS_NAME.error(
            "The table %s could be any of %s. Rename one, or write its whole name in double"
                + " quotes.",
            name, String.join(" and ", files.stream().map(DataFile::name).toList()));
      }
      return super.findTableOrView(session, name);
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    }
  }

  @Override
  public Table getTableOrView(SessionLocal session, String name) {
    Table table = findTableOrView(session, name);
    return table == null ? super.getTableOrView(session, name) : table;
  }

  @Override
  public synchronized @Nullable Table getTableOrViewByName(SessionLocal session, String name) {
    return tables.get(name);
  }

  @Override
  public synchronized Collection<Table> getAllTablesAndViews(@Nullable SessionLocal session) {
    return List.copyOf(tables.values());
  }

  @Override
  public void add(SchemaObject object) {
    throw DbException.convert(
        UNSUPPORTED
            .error("The schema FILES holds only files. Create %s in PUBLIC.", object.getName())
            .toSqlException());
  }
}
