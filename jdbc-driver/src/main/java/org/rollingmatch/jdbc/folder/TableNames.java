package org.rollingmatch.jdbc.folder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.engine.SessionLocal;
import org.h2.schema.Schema;
import org.h2.table.Table;
import org.h2.table.TableView;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.files.FileDatabase;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.table.FolderSchema;
import org.rollingmatch.jdbc.syntax.QueryBlocks;

/** Finds what the names of tables in a statement mean, without opening any file. */
record TableNames(SessionLocal session, FileDatabase files) {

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

  /** The folder in which a name means a file, if it does. */
  Optional<FolderSchema> folderOf(TokenList text, TokenRange name) {
    Stream<String> schemas =
        name.size() > 1
            ? Stream.of(text.name(name.to() - 3))
            : Stream.of(session.getCurrentSchemaName(), Libraries.MAIN);
    return own(text, name).isPresent()
        ? Optional.empty()
        : firstWith(text.name(name.to() - 1), schemas);
  }

  /** The first of some schemas that is a folder with a table or view of a name. */
  Optional<FolderSchema> firstWith(String table, Stream<String> schemas) {
    return schemas
        .flatMap(schema -> files.folder(schema).stream())
        .filter(folder -> folder.contains(table))
        .findFirst();
  }

  Optional<TableView> view(TokenList text, TokenRange name) {
    Optional<Table> table =
        folderOf(text, name)
            .map(folder -> folder.folderViews().find(text.name(name.to() - 1)))
            .or(() -> own(text, name));
    return table.filter(TableView.class::isInstance).map(TableView.class::cast);
  }

  /**
   * A query with its folder's schema before each bare name of a file, so that no later table can
   * take its place.
   */
  String bindFiles(TokenList text, Function<TokenRange, Optional<FolderSchema>> folderOf) {
    StringBuilder sql = new StringBuilder(text.sql());
    readBy(text).stream()
        .filter(name -> name.size() == 1)
        .sorted(Comparator.comparingInt(TokenRange::from).reversed())
        .forEach(
            name ->
                folderOf
                    .apply(name)
                    .ifPresent(
                        folder ->
                            sql.insert(
                                text.get(name.from()).start(), " " + folder.getTraceSQL() + ".")));
    return sql.toString();
  }

  /** The views in the FROM clauses of a text, and in the arguments of ROLLING_MATCH. */
  List<TableView> viewsReadBy(TokenList text) {
    List<TableView> views = new ArrayList<>();
    readBy(text).forEach(name -> view(text, name).ifPresent(views::add));
    for (int i = 0; i < text.size(); i++) {
      if (text.get(i).isName() && text.name(i).equals("ROLLING_MATCH") && text.is(i + 1, "(")) {
        text.items(text.inside(i + 1)).stream()
            .limit(2)
            .map(argument -> text.get(argument.from()).text())
            .filter(quoted -> quoted.length() > 2 && quoted.startsWith("'"))
            .map(quoted -> quoted.substring(1, quoted.length() - 1).replace("''", "'"))
            .forEach(
                input ->
                    views.addAll(
                        viewsReadBy(new TokenList("SELECT * FROM " + input, text.dialect()))));
      }
    }
    return views;
  }
}
