package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.h2.command.query.Query;
import org.h2.engine.SessionLocal;
import org.h2.message.DbException;
import org.h2.schema.Schema;
import org.h2.table.Column;
import org.h2.table.TableView;
import org.h2.value.TypeInfo;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.FileDatabase;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.source.ViewFile;
import org.rollingmatch.files.table.FolderSchema;
import org.rollingmatch.files.table.FolderViews;
import org.rollingmatch.files.table.StatementText;
import org.rollingmatch.h2.internal.SharedViews;
import org.rollingmatch.h2.table.StatementMatches;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.bind.DatabaseErrors;
import org.rollingmatch.jdbc.embedded.EmbeddedH2;
import org.rollingmatch.jdbc.rewrite.H2Detours;

/**
 * The views whose query H2 cannot keep by itself: those of files, and those with a match or a
 * division, which depend on the types that files have at the moment.
 *
 * <p>Each is a real view of H2. Before a statement that may name it, its query is planned again,
 * after the views that it reads, and the view is given the rewritten SQL. Its matches run when H2
 * first asks for a row. A statement that names a view is computed whole, so they are freed as soon
 * as it has been executed.
 */
final class Views {
  /**
   * What the user wrote in CREATE VIEW.
   *
   * @param columns the names that it gave the columns, if any
   * @param schema the schema that was current
   */
  private record Definition(String query, List<String> columns, String schema) {}

  private final FolderDatabase database;
  private final SessionLocal session;
  private final FileDatabase files;
  private final TableNames names;
  private final Map<TableView, Definition> definitions = new HashMap<>();
  private final Map<TableView, StatementMatches> matches = new HashMap<>();

  /** The matches that the present statement may run. */
  private final List<StatementMatches> begun = new ArrayList<>();

  private final Queue<String> warnings = new ConcurrentLinkedQueue<>();

  Views(FolderDatabase database, TableNames names) {
    this.database = database;
    this.session = names.session();
    this.files = names.files();
    this.names = names;
  }

  private <T> T locked(SqlAction<T> work) throws SQLException {
    session.lock();
    try {
      return work.run();
    } catch (DbException e) {
      throw e.getSQLException();
    } finally {
      session.unlock();
    }
  }

  /** Plans the views that a statement may name, and throws if it reads one that is faulty. */
  void beforeStatement(String sql) throws SQLException {
    StatementText text = new StatementText(sql);
    // The function may be given a view's name in a parameter.
    boolean any = text.readsCatalog() || text.mayName("ROLLING_MATCH");
    locked(
        () -> {
          Pass pass = plan(name -> any || text.mayName(name));
          if (pass.faults.isEmpty() && begun.isEmpty()) {
            return true;
          }
          TokenList tokens = new TokenList(sql, database.dialect());
          for (TableView view : names.viewsReadBy(tokens)) {
            pass.check(view);
          }
          if (!begun.isEmpty() && Definitions.isScript(tokens) && changesInputs(sql)) {
            throw Fault.UNSUPPORTED.error(
                "These statements name both a view with a match and a table that it reads. Run one"
                    + " at a time.");
          }
          return true;
        });
  }

  /** Plans the views with some names, so that their columns can be listed. */
  void describe(Predicate<String> wanted) throws SQLException {
    locked(() -> plan(wanted));
  }

  private Pass plan(Predicate<String> wanted) {
    release();
    begun.clear();
    Pass pass = new Pass();
    if (definitions.isEmpty() && pass.viewFiles.isEmpty() && matches.isEmpty()) {
      return pass;
    }
    List<TableView> all = SharedViews.all(session);
    Set<TableView> alive = new HashSet<>(all);
    definitions.keySet().retainAll(alive);
    List.copyOf(matches.keySet()).stream().filter(v -> !alive.contains(v)).forEach(this::forget);
    all.stream().filter(view -> wanted.test(view.getName())).forEach(pass::visit);
    return pass;
  }

  /** Whether a statement may name a table that one of its views' matches reads. */
  boolean changesInputs(String sql) {
    StatementText text = new StatementText(sql);
    return begun.stream().anyMatch(each -> each.readsStoredTable(text::mayName));
  }

  boolean isKept(TableView view) {
    return definitions.containsKey(view);
  }

  boolean areInUse() {
    return !begun.isEmpty();
  }

  /** Ends an execution: keeps its warnings, and frees its matches. */
  void afterExecution() {
    session.lock();
    try {
      begun.forEach(each -> warnings.addAll(each.warnings()));
      release();
      begun.clear();
    } finally {
      session.unlock();
    }
  }

  private void release() {
    matches.values().forEach(StatementMatches::release);
  }

  List<String> takeWarnings() {
    return warnings.isEmpty()
        ? List.of()
        : Stream.generate(warnings::poll).takeWhile(Objects::nonNull).toList();
  }

  /** Makes a view an ordinary one of H2. */
  void forget(TableView view) {
    definitions.remove(view);
    keep(view, null);
  }

  private void keep(TableView view, @Nullable StatementMatches next) {
    FolderViews unlisted = files.folder(Libraries.MAIN).orElseThrow().folderViews();
    StatementMatches last = next == null ? matches.remove(view) : matches.put(view, next);
    if (last != null) {
      last.release();
      unlisted.removeUnlisted(last.tables());
    }
    if (next != null) {
      unlisted.addUnlisted(next.tables());
    }
  }

  /**
   * Runs a CREATE VIEW.
   *
   * @param as the token AS, before the query
   */
  void define(TokenList text, TokenRange name, int as) throws SQLException {
    // Spaces in place of the head leave each token of the query at its line and column.
    String head = text.sql().substring(0, text.get(as).end());
    TokenList body = tokens(head.replaceAll("[^\n]", " ") + text.sql().substring(head.length()));
    locked(
        () -> {
          Optional<TableView> old = names.own(text, name).flatMap(table -> names.view(text, name));
          if (old.isPresent() && text.is(name.from() - 1, "EXISTS")) {
            return true;
          }
          TokenList query = tokens(ViewQuery.of(body));
          if (old.isPresent() && reaches(query, old.get(), new HashSet<>())) {
            throw Fault.UNSUPPORTED.error(
                "The view %s would read itself. Give the new one another name.", text.quote(name));
          }
          Compiled compiled = compile(query, query);
          String bound = names.bindFiles(query, each -> names.folderOf(query, each));
          compiled.matches.attached(
              () -> {
                try (Statement statement = database.connection().createStatement()) {
                  return statement.execute(head + " " + compiled.sql);
                }
              });
          TableView view = names.view(text, name).orElseThrow();
          List<String> columns =
              text.is(as - 1, ")")
                  ? text.items(text.inside(text.before(as - 1) + 1)).stream()
                      .map(column -> text.name(column.from()))
                      .toList()
                  : List.of();
          definitions.put(view, new Definition(bound, columns, session.getCurrentSchemaName()));
          keep(view, compiled.matches);
          return true;
        });
  }

  private boolean reaches(TokenList query, TableView target, Set<String> seen) {
    for (TableView view : names.viewsReadBy(query)) {
      Definition definition = definitions.get(view);
      String sql = definition == null ? view.getQuerySQL() : definition.query;
      if (view.equals(target)
          || (seen.add(view.getTraceSQL()) && reaches(tokens(sql), target, seen))) {
        return true;
      }
    }
    return false;
  }

  private TokenList tokens(String sql) {
    return new TokenList(sql, database.dialect());
  }

  /** A query as H2 can keep it, and the matches whose tables it names. */
  private record Compiled(String sql, StatementMatches matches) {}

  /** Plans a query. Errors are placed in the text as it was {@code written}. */
  private Compiled compile(TokenList query, TokenList written) throws SQLException {
    Habits.refuseSasLiterals(written);
    files.refuseHiddenCtes(query.sql());
    try {
      EmbeddedH2.Plan plan = database.planAny(database.mend(database.unescape(query.sql(), false)));
      String sql = database.forH2(H2Detours.inView(plan.rewritten().sql(), database.dialect()));
      if (!(plan.matches().attached(() -> session.prepare(sql)) instanceof Query)) {
        throw written.at(0, Fault.SYNTAX.error("A view must be one query, such as a SELECT."));
      }
      return new Compiled(sql, plan.matches());
    } catch (SQLException e) {
      String message = DatabaseErrors.located(e, written).getMessage();
      throw new SQLException(
          Habits.advised(written, message).orElse(message), e.getSQLState(), e.getErrorCode(), e);
    }
  }

  /** One planning of the views that a statement may read, each after those that it reads. */
  private final class Pass {
    private final Map<TableView, ViewFile> viewFiles = new HashMap<>();
    private final Map<TableView, SQLException> faults = new HashMap<>();
    private final Set<TableView> done = new HashSet<>();
    private final List<TableView> path = new ArrayList<>();

    Pass() {
      for (FolderSchema folder : files.folders()) {
        folder.folderViews().all().forEach((file, view) -> viewFiles.put(view, file));
      }
    }

    void check(TableView view) throws SQLException {
      SQLException fault = faults.get(view);
      if (fault != null) {
        throw fault;
      }
    }

    private String title(TableView view) {
      ViewFile file = viewFiles.get(view);
      return file == null ? view.getName() : file.name();
    }

    void visit(TableView view) {
      if (!done.add(view)) {
        return;
      }
      path.add(view);
      try {
        planAgain(view);
      } catch (SQLException e) {
        fail(view, e);
      } catch (MatchException e) {
        fail(view, e.toSqlException());
      } catch (DbException e) {
        fail(view, e.getSQLException());
      }
      path.remove(path.size() - 1);
      // This makes H2 prepare its cached and prepared statements again.
      session.getDatabase().getNextModificationMetaId();
    }

    private void fail(TableView view, SQLException e) {
      String message = "The view " + title(view) + " cannot be read. " + e.getMessage();
      faults.put(view, new SQLException(message, e.getSQLState(), e.getErrorCode(), e));
      if (viewFiles.containsKey(view) || definitions.containsKey(view)) {
        view.replace(FolderViews.NO_QUERY, null, session, true);
      }
      if (viewFiles.containsKey(view)) {
        view.setComment(message);
      }
    }

    private void planAgain(TableView view) throws SQLException {
      ViewFile file = viewFiles.get(view);
      Definition definition = definitions.get(view);
      if (file != null) {
        TokenList written = tokens(ViewQuery.of(tokens(files.read(file))));
        database.checkViewFile(written.sql());
        String bound =
            names.bindFiles(
                written,
                name ->
                    names.firstWith(
                        written.name(name.from()),
                        Stream.of(view.getSchema().getName(), Libraries.MAIN)));
        view.setComment(null);
        install(view, new Definition(bound, List.of(), "PUBLIC"), written);
        // Dropping a table must not drop this view with it.
        view.getTables().forEach(table -> table.removeDependentView(view));
      } else if (definition != null) {
        install(view, definition, tokens(definition.query));
      } else {
        visitInputs(tokens(view.getQuerySQL()));
        view.recompile(session, true, true);
      }
    }

    private void visitInputs(TokenList query) throws SQLException {
      for (TableView input : names.viewsReadBy(query)) {
        if (path.contains(input)) {
          List<String> cycle =
              path.subList(path.indexOf(input), path.size()).stream().map(this::title).toList();
          throw query.at(
              TableNames.readBy(query).stream()
                  .filter(name -> names.view(query, name).equals(Optional.of(input)))
                  .mapToInt(TokenRange::from)
                  .findFirst()
                  .orElse(0),
              Fault.UNSUPPORTED.error(
                  "It reads itself: %s reads %s.", String.join(" reads ", cycle), title(input)));
        }
        visit(input);
        check(input);
      }
    }

    private void install(TableView view, Definition definition, TokenList written)
        throws SQLException {
      Schema current = session.getDatabase().getSchema(session.getCurrentSchemaName());
      session.setCurrentSchema(session.getDatabase().getSchema(definition.schema));
      try {
        TokenList query = tokens(definition.query);
        visitInputs(query);
        Compiled compiled = compile(query, written);
        keep(view, compiled.matches);
        Column[] columns =
            definition.columns.stream()
                .map(name -> new Column(name, TypeInfo.TYPE_UNKNOWN))
                .toArray(Column[]::new);
        view.replace(compiled.sql, columns, session, true);
        // A match also obeys the session's own cancel and timeout, which are the statement's.
        compiled.matches.begin(List.of(), () -> false);
        if (!compiled.matches.tables().isEmpty()) {
          begun.add(compiled.matches);
        }
      } finally {
        session.setCurrentSchema(current);
      }
    }
  }
}
