package org.rollingmatch.jdbc.folder;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.files.FileDatabase;
import org.rollingmatch.files.NegatedRows;
import org.rollingmatch.h2.internal.LazyFetch;
import org.rollingmatch.h2.internal.SessionSql;
import org.rollingmatch.jdbc.backend.Translation;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.embedded.EmbeddedH2;
import org.rollingmatch.jdbc.rewrite.H2Detours;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/** The files of a folder, as the tables of an embedded H2. */
public final class FolderDatabase extends EmbeddedH2 {
  private final FileDatabase files;
  private final String location;
  private final SessionLocal session;
  private final Views views;
  private final Definitions definitions;
  private SqlCheck viewFileCheck = sql -> {};

  private FolderDatabase(FileDatabase files, String location) {
    super((JdbcConnection) files.connection());
    this.files = files;
    this.location = location;
    this.session = (SessionLocal) ((JdbcConnection) files.connection()).getSession();
    TableNames names = new TableNames(session, files);
    this.views = new Views(this, names);
    this.definitions = new Definitions(this, names, views);
    SqlDialect dialect = dialect();
    SessionSql.translateBy(
        session,
        sql ->
            Divisions.rewrite(H2Detours.inStatements(sql, dialect, NegatedRows.FUNCTION), dialect));
  }

  public static FolderDatabase open(String location, Properties properties) throws SQLException {
    return new FolderDatabase(FileDatabase.open(location, properties), location);
  }

  @Override
  protected boolean addsDetours() {
    return true;
  }

  @Override
  public void beforeStatement(String sql) throws SQLException {
    super.beforeStatement(sql);
    files.refresh(sql);
    try {
      views.beforeStatement(sql);
    } catch (MatchException e) {
      throw e.toSqlException();
    }
  }

  @Override
  public Translation translate(String sql) throws SQLException {
    TokenList text = new TokenList(sql, dialect());
    Habits.refuseSasLiterals(text);
    return new FolderTranslation(this, views, text, definitions.translate(text), views.areInUse());
  }

  /** Spells out bare USING columns and the positions in GROUP BY. */
  String mend(String sql) throws SQLException {
    String upper = sql.toUpperCase(Locale.ROOT);
    if (!upper.contains("GROUP") && !(upper.contains("USING") && upper.contains("JOIN"))) {
      return sql;
    }
    TokenList text = new TokenList(sql, dialect());
    if (text.depth() > Divisions.MOST_DEPTH) {
      return sql;
    }
    QueryBlocks blocks = new QueryBlocks(text);
    Edits edits = new Edits(text);
    Columns columns = new Columns(text, edits, blocks, this::labels);
    UsingColumns using = new UsingColumns(text, edits, columns);
    boolean changed = false;
    for (QueryBlock block : blocks.all()) {
      try {
        changed |= using.qualify(block);
      } catch (SQLException tableIsUnknown) {
        // A script may create the table first. Otherwise H2 gives this error for the whole
        // statement.
        continue;
      }
      changed |= new GroupPositions(text, edits, columns).replace(block);
    }
    return changed ? edits.renderAll() : sql;
  }

  /** Plans a query, with or without matches, and keeps the plan from other statements. */
  Plan planAny(String query) throws SQLException {
    Optional<ParsedStatement> text = ParsedStatement.find(query, dialect());
    if (text.isPresent()) {
      return plan(text.get());
    }
    int parameters = new TokenList(query, dialect()).parameterCount();
    return new Plan(
        newMatches(Collections.nCopies(parameters, null)),
        new ParsedStatement.Rewritten(query, List.of()));
  }

  List<String> labels(String query) throws SQLException {
    Plan plan = planAny(unescape(query, true));
    return plan
        .matches()
        .attached(() -> plan.matches().columnNames(plan.rewritten().sql()))
        .stream()
        .map(InternalNames::hide)
        .toList();
  }

  @Override
  public void beforeMetadata(String method, @Nullable Object @Nullable [] arguments)
      throws SQLException {
    super.beforeMetadata(method, arguments);
    files.refreshForMetadata(method, arguments);
    Optional<Predicate<String>> described = FileDatabase.tablesDescribedBy(method, arguments);
    if (described.isPresent()) {
      views.describe(described.get());
    }
  }

  @Override
  public boolean next(ResultSet rows) throws SQLException {
    return LazyFetch.next(session, rows);
  }

  @Override
  public void cancelFetch() {
    files.cancel();
    super.cancelFetch();
  }

  @Override
  public List<String> takeWarnings() {
    List<String> ofViews = views.takeWarnings();
    return ofViews.isEmpty()
        ? files.takeWarnings()
        : Stream.concat(files.takeWarnings().stream(), ofViews.stream()).toList();
  }

  @Override
  public List<String> warningsOfFailure() {
    return Stream.concat(files.warningsOfFailure().stream(), views.takeWarnings().stream())
        .toList();
  }

  /** Looking for a first row reads it now, so that its errors and warnings are not late. */
  @Override
  public void afterExecution(Statement statement) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null) {
      rows.isBeforeFirst();
    }
  }

  @Override
  public void checkViewFilesBy(SqlCheck check) {
    viewFileCheck = check;
  }

  void checkViewFile(String sql) throws SQLException {
    viewFileCheck.check(sql);
  }

  public FileDatabase files() {
    return files;
  }

  @Override
  public String url() {
    return "files:" + location;
  }

  @Override
  public void close() throws SQLException {
    try (files) {
      super.close();
    }
  }
}
