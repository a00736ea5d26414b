package org.rollingmatch.files;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.table.TableView;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.engine.Engine;
import org.rollingmatch.files.engine.ResultDescription;
import org.rollingmatch.files.folder.FolderSettings;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.source.ViewFile;
import org.rollingmatch.files.table.CurrentStatement;
import org.rollingmatch.files.table.FolderSchema;
import org.rollingmatch.files.table.StatementText;
import org.rollingmatch.h2.internal.SharedViews;

/**
 * An embedded H2 whose schema {@code FILES} shows the files of one folder. Each library is a
 * further schema of that kind.
 *
 * <p>{@code FILES} is on the search path, behind {@code PUBLIC}, which holds the user's own tables.
 * H2 looks in the current schema, then among the CTEs, then along the path, so a CTE may take a
 * file's name.
 *
 * <p>Call {@link #refresh} before each statement is prepared or executed, and {@link
 * #refreshForMetadata} before each metadata call. Files are looked at only then, so a statement
 * sees one version of each.
 */
public final class FileDatabase implements AutoCloseable {
  /** Keywords of H2 that are common as column names, and are allowed here without quotes. */
  private static final String NON_KEYWORDS = "VALUE,KEY,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND";

  private final Engine engine;
  private final JdbcConnection connection;
  private final SessionLocal session;
  private final List<FolderSchema> schemas;
  private final CurrentStatement statement;
  private boolean viewsAreStale;

  private FileDatabase(Engine engine, CurrentStatement statement) {
    this.statement = statement;
    this.engine = engine;
    this.connection = engine.connection();
    this.session = (SessionLocal) connection.getSession();
    this.schemas =
        session.getDatabase().getAllSchemas().stream()
            .filter(FolderSchema.class::isInstance)
            .map(FolderSchema.class::cast)
            .toList();
  }

  /**
   * Opens a folder, and reads none of its files yet.
   *
   * @param location the folder, then any settings: {@code data;encoding=windows-1252}
   * @param properties more settings, which those of the location override; others are ignored
   */
  public static FileDatabase open(String location, Properties properties) throws SQLException {
    try {
      Map<String, FolderSettings> folders = Libraries.parse(location, properties);
      CurrentStatement statement = new CurrentStatement();
      return new FileDatabase(
          new Engine(
              owner -> setUp(owner, folders, statement),
              ";SCHEMA_SEARCH_PATH=PUBLIC,FILES;NON_KEYWORDS=" + NON_KEYWORDS),
          statement);
    } catch (MatchException e) {
      throw e.toSqlException();
    }
  }

  /** Installs the files and the functions. */
  private static void setUp(
      JdbcConnection owner, Map<String, FolderSettings> folders, CurrentStatement current)
      throws SQLException {
    FolderSchema.addAll((SessionLocal) owner.getSession(), folders, current);
    try (Statement statement = owner.createStatement()) {
      statement.execute("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
      statement.execute(Arithmetic.definition());
      statement.execute(NegatedRows.definition());
    }
  }

  /** The one connection to this database. */
  public Connection connection() {
    return connection;
  }

  /**
   * Takes note of new, changed and deleted files before a statement.
   *
   * @param sql the user's text, from which the columns worth loading together are guessed
   */
  public synchronized void refresh(String sql) throws SQLException {
    StatementText text = new StatementText(sql);
    try {
      refreshTables(text);
      refuseHiddenCtes(sql);
      engine.beforeStatement(text::mayName);
      if (text.readsCatalog()) {
        openAll(name -> true);
      }
    } catch (MatchException e) {
      throw e.toSqlException();
    } catch (DbException e) {
      throw e.getSQLException();
    }
  }

  /**
   * Takes note of new, changed and deleted files before a call of {@link
   * java.sql.DatabaseMetaData}. A file that cannot be read is listed without columns, and its
   * remarks say why.
   *
   * @param method the name of the method that is about to be called
   * @param arguments its arguments
   */
  public synchronized void refreshForMetadata(
      String method, @Nullable Object @Nullable [] arguments) throws SQLException {
    try {
      Optional<Predicate<String>> described = tablesDescribedBy(method, arguments);
      if (described.isPresent() || method.equals("getTables")) {
        refreshTables(new StatementText(""));
      }
      described.ifPresent(this::openAll);
    } catch (MatchException e) {
      throw e.toSqlException();
    } catch (DbException e) {
      throw e.getSQLException();
    }
  }

  /** The names of the tables whose columns a call of metadata lists, if it lists any. */
  public static Optional<Predicate<String>> tablesDescribedBy(
      String method, @Nullable Object @Nullable [] arguments) {
    if (!Set.of("getColumns", "getPseudoColumns", "getColumnPrivileges").contains(method)) {
      return Optional.empty();
    }
    Object tableNamePattern = arguments == null ? null : arguments[2];
    return Optional.of(
        tableNamePattern instanceof String like ? likePredicate(like) : name -> true);
  }

  private void openAll(Predicate<String> names) {
    schemas.forEach(schema -> schema.openAll(names));
  }

  /** FILES and the libraries. */
  public List<FolderSchema> folders() {
    return schemas;
  }

  /** The folder that has a schema of this name. */
  public Optional<FolderSchema> folder(String name) {
    return schemas.stream().filter(schema -> schema.getName().equalsIgnoreCase(name)).findFirst();
  }

  /**
   * Has each data file and view file announced, just before it is read. A version of a data file is
   * announced once.
   */
  public void announceFilesTo(Consumer<Path> listener) {
    statement.announceFilesTo(listener);
  }

  /** The present text of a view's file. */
  public String read(ViewFile view) {
    statement.willRead(view.path());
    return view.read();
  }

  /** Has the columns of each query described as it starts; or, given null, of none. */
  public void describeResultsTo(@Nullable Consumer<ResultDescription> reader) {
    engine.describeResultsTo(reader);
  }

  /** From any thread, stops the reading of files until the next refresh. */
  public void cancel() {
    statement.cancel();
  }

  /**
   * The warnings about the types of the columns that the statement has read since the last call.
   */
  public List<String> takeWarnings() {
    return statement.takeWarnings();
  }

  /** The warnings about the columns that a statement which has failed was going to read. */
  public List<String> warningsOfFailure() {
    return statement.plannedWarnings();
  }

  /** Tests names against a LIKE pattern of JDBC metadata, in any letter case. */
  private static Predicate<String> likePredicate(String like) {
    String regex =
        Pattern.compile("(?s)\\\\?(.)")
            .matcher(like)
            .replaceAll(
                part ->
                    switch (part.group()) {
                      case "%" -> ".*";
                      case "_" -> ".";
                      default -> Matcher.quoteReplacement(Pattern.quote(part.group(1)));
                    });
    return Pattern.compile(regex, Pattern.CASE_INSENSITIVE).asMatchPredicate();
  }

  private void refreshTables(StatementText text) throws SQLException {
    if (connection.isClosed()) {
      throw new SQLException("The connection is closed.", "08003");
    }
    statement.begin(text, session.getQueryTimeout());
    for (FolderSchema schema : schemas) {
      viewsAreStale |= schema.refresh(session);
    }
    if (viewsAreStale) {
      // This makes H2 prepare its cached and prepared statements again.
      session.getDatabase().getNextModificationMetaId();
      recompileViews();
      // A cancel during the above leaves a view invalid. Throwing here keeps the views marked
      // stale, so the next statement compiles them again.
      statement.checkCanceled();
      viewsAreStale = false;
    }
  }

  /**
   * A compiled view keeps the tables and types that it saw, so all views are compiled again. One
   * that fails may depend on another, and is tried again while any other succeeds.
   */
  private void recompileViews() {
    List<TableView> views = new ArrayList<>(SharedViews.all(session));
    for (boolean progress = true; progress; ) {
      views.forEach(view -> view.recompile(session, true, true));
      progress = views.removeIf(view -> !view.isInvalid());
    }
  }

  /**
   * Throws if a CTE has the name of a table in the current schema, which H2 would read in its
   * place.
   */
  public void refuseHiddenCtes(String sql) {
    for (String name : new StatementText(sql).cteNames()) {
      Schema current = session.getDatabase().findSchema(session.getCurrentSchemaName());
      boolean hidden =
          current instanceof FolderSchema folder
              ? folder.contains(name)
              : current != null && current.resolveTableOrView(session, name) != null;
      if (hidden) {
        throw AMBIGUOUS_NAME.error(
            "WITH %s has the name of a table, and H2 would read the table instead. Rename the CTE.",
            name);
      }
    }
  }

  @Override
  public synchronized void close() throws SQLException {
    try {
      engine.close();
    } finally {
      schemas.forEach(FolderSchema::release);
    }
  }
}
