package org.rollingmatch.files.table;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNSUPPORTED;

import java.sql.SQLSyntaxErrorException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.api.ErrorCode;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.schema.SchemaObject;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.FolderSettings;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.source.FolderListing;
import org.rollingmatch.files.source.TableSource;
import org.rollingmatch.h2.internal.SharedViews;

/**
 * The schema FILES, or that of a library. It has a table for each file, sheet and subfolder of the
 * folder. A file is opened only when H2 asks for its table by name.
 */
public final class FolderSchema extends Schema implements SharedViews.Holder {
  /** Null for FILES, if only libraries were given. */
  private final @Nullable FolderSettings settings;

  private final CurrentStatement statement;
  private final IntSupplier ids;
  private final Map<TableSource, OpenedSource> sources = new HashMap<>();

  /** The tables that H2 has asked for, by their bare or whole names as the folder spells them. */
  private final Map<String, FileTable> tables = new HashMap<>();

  private final FolderViews views;
  private FolderListing listing;

  private FolderSchema(
      SessionLocal owner,
      String name,
      @Nullable FolderSettings settings,
      CurrentStatement statement,
      IntSupplier ids) {
    super(owner.getDatabase(), ids.getAsInt(), name, owner.getUser(), true);
    this.listing = new FolderListing(settings == null ? null : settings.folder());
    this.settings = settings == null ? null : settings.resolve(listing::takesSettings);
    this.statement = statement;
    this.ids = ids;
    this.views = new FolderViews(this, ids);
  }

  /** Adds FILES, and the schema of each library, to the database of an administrator's session. */
  public static void addAll(
      SessionLocal owner, Map<String, FolderSettings> folders, CurrentStatement statement) {
    // H2 tells its objects apart by id, and stores those whose id is positive.
    IntSupplier ids = new AtomicInteger(-1_000)::decrementAndGet;
    for (String name :
        Stream.concat(Stream.of(Libraries.MAIN), folders.keySet().stream()).distinct().toList()) {
      FolderSchema schema = new FolderSchema(owner, name, folders.get(name), statement, ids);
      owner.getDatabase().addDatabaseObject(owner, schema);
      owner.commit(true);
      schema.views.refresh(owner, schema.listing);
    }
  }

  public FolderViews folderViews() {
    return views;
  }

  @Override
  public Collection<TableView> views() {
    return views.all().values();
  }

  CurrentStatement statement() {
    return statement;
  }

  /**
   * Brings the tables up to date with the folder before a statement. Returns false if no file was
   * added, changed or removed.
   */
  public synchronized boolean refresh(SessionLocal session) {
    boolean relisted = !listing.isCurrent();
    if (relisted) {
      listing = new FolderListing(requireNonNull(settings).folder());
      views.refresh(session, listing);
    }
    List<OpenedSource> stale =
        sources.values().stream()
            .filter(
                each ->
                    !each.isCurrent()
                        || (relisted && !means(each.source().wholeName(), each.source())))
            .toList();
    stale.forEach(OpenedSource::release);
    stale.forEach(each -> sources.remove(each.source()));
    if (relisted || !stale.isEmpty()) {
      tables
          .values()
          .removeIf(
              table ->
                  !sources.containsKey(table.source().source())
                      || !means(table.getName(), table.source().source()));
    }
    tables.values().forEach(FileTable::beforeStatement);
    return relisted || !stale.isEmpty();
  }

  private boolean means(String name, TableSource source) {
    return listing.meanings(name).equals(List.of(source));
  }

  private FileTable table(String name, TableSource source) {
    OpenedSource opened =
        sources.computeIfAbsent(
            source,
            absent ->
                new OpenedSource(source, listing.settingsOf(source, requireNonNull(settings))));
    return tables.computeIfAbsent(
        name, absent -> new FileTable(this, ids.getAsInt(), name, opened));
  }

  /** The table that a name means, unopened. Null if it means none, or several. */
  private @Nullable FileTable table(String name) {
    List<TableSource> meanings = listing.meanings(name);
    if (meanings.size() != 1) {
      return null;
    }
    TableSource source = meanings.get(0);
    return table(
        source.wholeName().equalsIgnoreCase(name) ? source.wholeName() : source.bareName(), source);
  }

  private List<FileTable> listedTables() {
    return listing.tables().stream()
        .map(source -> table(listing.listedName(source), source))
        .toList();
  }

  /**
   * Opens the tables with these names, so that their columns can be listed. If one cannot be
   * opened, its error becomes its remarks.
   */
  public synchronized void openAll(Predicate<String> names) {
    for (FileTable table : listedTables()) {
      if (names.test(table.getName())) {
        try {
          table.open();
        } catch (MatchException e) {
          table.setComment(e.getMessage());
        }
      }
    }
  }

  /** Whether there is a table of this name. */
  public synchronized boolean contains(String name) {
    return views.find(name) != null || !listing.meanings(name).isEmpty();
  }

  /** The name under which a table or view is listed, from any name that it has. */
  public synchronized String listedName(String name) {
    Table view = views.find(name);
    return view != null
        ? view.getName()
        : listing.meanings(name).stream().map(listing::listedName).findFirst().orElse(name);
  }

  /** Drops every table and gives back its memory. */
  public synchronized void release() {
    sources.values().forEach(OpenedSource::discard);
    sources.clear();
    tables.clear();
  }

  @Override
  public synchronized @Nullable Table findTableOrView(@Nullable SessionLocal session, String name) {
    Table view = views.find(name);
    if (view != null) {
      return view;
    }
    try {
      FileTable table = table(name);
      if (table != null) {
        table.open();
        return table;
      }
      List<TableSource> meanings = listing.meanings(name);
      if (!meanings.isEmpty()) {
        throw AMBIGUOUS_NAME.error(
            "The table %s could be any of %s. Rename one, or write its whole name in double"
                + " quotes.",
            name, String.join(" and ", meanings.stream().map(TableSource::wholeName).toList()));
      }
    } catch (MatchException e) {
      throw DbException.convert(e.toSqlException());
    }
    Table own = super.findTableOrView(session, name);
    Optional<String> cause = own == null ? listing.explainAbsence(name) : Optional.empty();
    if (cause.isPresent()) {
      int code = ErrorCode.TABLE_OR_VIEW_NOT_FOUND_1;
      throw DbException.convert(
          new SQLSyntaxErrorException(
              "Table \"" + name + "\" not found. " + cause.get(), ErrorCode.getState(code), code));
    }
    return own;
  }

  @Override
  public Table getTableOrView(SessionLocal session, String name) {
    Table table = findTableOrView(session, name);
    return table == null ? super.getTableOrView(session, name) : table;
  }

  @Override
  public synchronized @Nullable Table getTableOrViewByName(SessionLocal session, String name) {
    Table view = views.find(name);
    return view != null ? view : table(name);
  }

  @Override
  public synchronized Collection<Table> getAllTablesAndViews(@Nullable SessionLocal session) {
    return Stream.<Table>concat(listedTables().stream(), views().stream()).toList();
  }

  @Override
  public void remove(SchemaObject object) {
    throw DbException.convert(
        UNSUPPORTED
            .error("%s is a file of the folder. Change or delete the file.", object.getName())
            .toSqlException());
  }

  @Override
  public void add(SchemaObject object) {
    throw DbException.convert(
        UNSUPPORTED
            .error(
                "The schema %s holds only files. Create %s in PUBLIC; on the command line, EXPORT"
                    + " then writes it to a file.",
                getName(), object.getName())
            .toSqlException());
  }
}
