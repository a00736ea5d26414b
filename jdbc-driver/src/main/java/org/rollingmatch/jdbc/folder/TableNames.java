package org.rollingmatch.jdbc.folder;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.h2.engine.SessionLocal;
import org.h2.schema.Schema;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.FileDatabase;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/** Finds what the names of tables in a statement mean, without opening any file. */
record TableNames(SessionLocal session, FileDatabase files) {
  static final String FILES = "FILES";

  /** The tokens of a name that starts at an index, with its schema. */
  static TokenRange at(TokenList text, int start) {
    int last = start;
    while (text.is(last + 1, ".")) {
      last += 2;
    }
    return new TokenRange(start, last + 1);
  }

  /** The names of the tables and views that a statement reads in FROM clauses, or after TABLE. */
  static List<TokenRange> readBy(TokenList text) {
    QueryBlocks blocks = new QueryBlocks(text);
    IntStream afterTable =
        IntStream.range(1, text.size())
            .filter(i -> text.is(i - 1, "TABLE") && (i == 1 || text.is(i - 2, "(")));
    return IntStream.concat(
            blocks.all().stream().flatMap(b -> b.tables().stream()).mapToInt(t -> t.range().from()),
            afterTable)
        .distinct()
        .filter(i -> text.get(i).isName() && blocks.cteAt(i).isEmpty())
        .mapToObj(i -> at(text, i))
        .filter(name -> text.get(name.to() - 1).isName() && !text.is(name.to(), "("))
        .toList();
  }

  /** The table or view of the user's own that a name means. */
  Optional<Table> own(TokenList text, TokenRange name) {
    Schema schema =
        session
            .getDatabase()
            .findSchema(
                name.size() > 1 ? text.name(name.to() - 3) : session.getCurrentSchemaName());
    return schema == null || schema.getId() < 0
        ? Optional.empty()
        : Optional.ofNullable(schema.findTableOrView(session, text.name(name.to() - 1)));
  }

  /** Whether a name means a file of the folder. */
  boolean isFile(TokenList text, TokenRange name) {
    return (name.size() == 1 || text.name(name.to() - 3).equalsIgnoreCase(FILES))
        && own(text, name).isEmpty()
        && files.hasTable(text.name(name.to() - 1));
  }

  Optional<TableView> view(TokenList text, TokenRange name) {
    Optional<Table> table =
        isFile(text, name)
            ? Optional.ofNullable(files.views().find(text.name(name.to() - 1)))
            : own(text, name);
    return table.filter(TableView.class::isInstance).map(TableView.class::cast);
  }

  /** A query with FILES before each name of a file, so that no later table can take its place. */
  String bindFiles(TokenList text, Predicate<TokenRange> isFile) {
    StringBuilder sql = new StringBuilder(text.sql());
    readBy(text).stream()
        .filter(name -> name.size() == 1 && isFile.test(name))
        .map(name -> text.get(name.from()).start())
        .sorted(Comparator.reverseOrder())
        .forEach(start -> sql.insert(start, " " + FILES + "."));
    return sql.toString();
  }
}
