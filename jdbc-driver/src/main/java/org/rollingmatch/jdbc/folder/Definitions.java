package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.MatchWords;

/** Translates the statements that define or list tables and views. */
record Definitions(FolderDatabase database, TableNames names, Views views) {
  /** What is done once H2 has executed a statement's SQL. */
  interface Step {
    void run() throws SQLException;
  }

  /** The SQL for H2, and what completes it. */
  record Steps(String sql, Optional<Step> after) {
    static Steps of(String sql) {
      return new Steps(sql, Optional.empty());
    }
  }

  private static final Set<String> TABLE_KINDS =
      ExpressionScanner.words("CACHED MEMORY LOCAL GLOBAL TEMP TEMPORARY");
  private static final Set<String> BEFORE_VIEW = ExpressionScanner.words("OR REPLACE FORCE");

  /** Whether a text has several statements. */
  static boolean isScript(TokenList text) {
    return IntStream.range(0, text.size() - 1)
        .anyMatch(i -> text.is(i, ";") && !text.is(i + 1, ";"));
  }

  Steps translate(TokenList text) throws SQLException {
    if (isScript(text)) {
      refuseInScript(text);
    } else if (text.is(0, "SHOW")) {
      return Steps.of(show(text));
    } else if (replacedTable(text, 0) >= 0) {
      return replaceTable(text, TableNames.at(text, replacedTable(text, 0)));
    } else if (createdView(text, 0) >= 0) {
      return createView(text, TableNames.at(text, createdView(text, 0)));
    }
    return Steps.of(database.mend(text.sql()));
  }

  private void refuseInScript(TokenList text) {
    for (int i = 0; i < text.size(); i++) {
      int view = createdView(text, i);
      TokenRange statement =
          new TokenRange(
              i, view < 0 ? i : text.first(new TokenRange(i, text.size()), t -> text.is(t, ";")));
      boolean ours =
          view >= 0
              && (isKept(text, statement)
                  || names.view(text, TableNames.at(text, view)).filter(views::isKept).isPresent());
      if (ours || replacedTable(text, i) >= 0) {
        throw text.at(
            i, Fault.UNSUPPORTED.error("This CREATE must be sent by itself. Run one at a time."));
      }
    }
  }

  private static int skip(TokenList text, int from, Set<String> words) {
    return text.first(new TokenRange(from, text.size()), i -> !text.get(i).in(words));
  }

  /** Where the name stands, if CREATE OR REPLACE TABLE starts at an index; else -1. */
  private static int replacedTable(TokenList text, int start) {
    int table = text.is(start, "CREATE", "OR", "REPLACE") ? skip(text, start + 3, TABLE_KINDS) : -1;
    return text.is(table, "TABLE") && text.get(table + 1).isName() && !text.is(table + 1, "IF")
        ? table + 1
        : -1;
  }

  /** Where the name stands, if CREATE VIEW starts at an index; else -1. */
  private static int createdView(TokenList text, int start) {
    int view = text.is(start, "CREATE") ? skip(text, start + 1, BEFORE_VIEW) : -1;
    int name = view + (text.is(view + 1, "IF", "NOT", "EXISTS") ? 4 : 1);
    return text.is(view, "VIEW") && text.get(name).isName() ? name : -1;
  }

  private String show(TokenList text) throws SQLException {
    boolean ends = text.size() == 2 || text.is(2, ";");
    if (text.is(1, "TABLES") && ends) {
      return "SELECT TABLE_NAME, TABLE_SCHEMA FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA IN"
          + " ('PUBLIC'"
          + names.files().folders().stream()
              .map(folder -> ", '" + folder.getName() + "'")
              .collect(Collectors.joining())
          + ") ORDER BY UPPER(TABLE_NAME), TABLE_SCHEMA";
    }
    TokenRange name = TableNames.at(text, 3);
    if (!text.is(1, "COLUMNS", "FROM") || !text.get(3).isName() || text.is(name.to(), "FROM")) {
      return text.sql();
    }
    String written = new Edits(text).render(name);
    database.labels("SELECT 1 FROM " + written);
    String table = text.name(name.to() - 1);
    return names
        .folderOf(text, name)
        .map(
            folder ->
                "SHOW COLUMNS FROM "
                    + SqlDialect.quote(folder.getName())
                    + "."
                    + SqlDialect.quote(folder.listedName(table))
                    + text.sql().substring(text.get(name.to() - 1).end()))
        .orElse(text.sql());
  }

  /** Whether H2 could not keep a view's query by itself. */
  private static boolean isKept(TokenList text, TokenRange statement) {
    return statement.tokens().anyMatch(i -> text.is(i, "/") || MatchWords.mayBeginMatch(text, i));
  }

  private Steps createView(TokenList text, TokenRange name) throws SQLException {
    TokenRange rest = new TokenRange(Math.min(name.to(), text.size()), text.size());
    int as = text.first(rest, i -> text.is(i, "AS"));
    if (as < text.size() && isKept(text, rest)) {
      // Like all DDL it commits, and gives no result.
      return new Steps("COMMIT", Optional.of(() -> views.define(text, name, as)));
    } else if (text.is(name.from() - 1, "EXISTS")) {
      return Steps.of(database.mend(text.sql()));
    }
    return new Steps(
        database.mend(text.sql()),
        Optional.of(() -> names.view(text, name).ifPresent(views::forget)));
  }

  /**
   * The new table is made under another name, so the old one can be read, and survives a failure.
   * H2 cannot rename a temporary table; but every table here lasts only as long as the connection.
   */
  private Steps replaceTable(TokenList text, TokenRange name) throws SQLException {
    Edits plain = new Edits(text);
    String schema = plain.render(new TokenRange(name.from(), name.to() - 1));
    String interim = schema + SqlDialect.quote(InternalNames.from(text.name(name.to() - 1)));
    int end = text.get(name.to() - 1).end();
    String lines = text.sql().substring(0, end).replaceAll("[^\n]", "");
    String sql = "CREATE TABLE " + interim + lines + " " + text.sql().substring(end);
    return new Steps(database.mend(sql), Optional.of(() -> swap(text, name, interim)));
  }

  private void swap(TokenList text, TokenRange name, String interim) throws SQLException {
    String written = new Edits(text).render(name);
    Optional<Table> old = names.own(text, name);
    // H2 drops no table that a view reads, so the views let go of it, and then find the new one.
    List<TableView> readers = old.map(t -> List.copyOf(t.getDependentViews())).orElse(List.of());
    try (Statement statement = database.connection().createStatement()) {
      try {
        if (old.filter(Table::isView).isPresent()) {
          throw Fault.UNSUPPORTED.error("%1$s is a view. Run DROP VIEW %1$s first.", written);
        } else if (old.isPresent()) {
          readers.forEach(old.get()::removeDependentView);
          statement.execute("DROP TABLE " + written);
        }
        statement.execute("ALTER TABLE " + interim + " RENAME TO " + written);
      } finally {
        statement.execute("DROP TABLE IF EXISTS " + interim);
        readers.forEach(view -> view.recompile(names.session(), true, true));
      }
    }
  }
}
