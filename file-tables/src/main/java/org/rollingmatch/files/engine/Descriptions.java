package org.rollingmatch.files.engine;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.h2.command.Prepared;
import org.h2.command.ddl.AlterTableAlterColumn;
import org.h2.command.ddl.CreateTable;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.schema.Schema;
import org.h2.table.Column;
import org.h2.table.Table;
import org.rollingmatch.h2.internal.QueryFields;
import org.rollingmatch.h2.table.Lineage;

/**
 * Carries the {@link Description}s of columns from files to results, and into the user's own
 * tables. There a label is the column's comment, and the format is kept here.
 */
final class Descriptions {
  /** H2's columns are equal by their names, which can change. */
  private final IdentityHashMap<Column, String> formats = new IdentityHashMap<>();

  ResultDescription ofResult(Query query) {
    String label =
        query instanceof Select select && select.getTopTableFilter().getJoin() == null
            ? select.getTopTableFilter().getTable().getComment()
            : null;
    return new ResultDescription(requireNonNullElse(label, ""), of(query));
  }

  private List<Description> of(Query query) {
    return IntStream.range(0, query.getColumnCount())
        .mapToObj(
            position ->
                Lineage.of(query, position).stream()
                    .map(this::of)
                    .reduce(Description.NONE, Description::or))
        .toList();
  }

  private Description of(Column column) {
    return column.getTable() instanceof Description.Source file
        ? file.describe(column.getColumnId())
        : new Description(
            requireNonNullElse(column.getComment(), ""), formats.getOrDefault(column, ""));
  }

  /** Executes a statement that is no query, and describes the columns that it makes. */
  <T> T around(Prepared statement, Supplier<T> execute) {
    if (statement instanceof CreateTable create) {
      Optional<Query> query = QueryFields.queryOf(create);
      if (query.isPresent() && QueryFields.tableOf(create).isEmpty()) {
        T outcome = execute.get();
        describe(QueryFields.tableOf(create).orElseThrow().getColumns(), of(query.get()));
        return outcome;
      }
    } else if (statement instanceof AlterTableAlterColumn) {
      return keepingFormats(statement.getSession(), execute);
    }
    return execute.get();
  }

  private void describe(Column[] columns, List<Description> descriptions) {
    formats.keySet().removeIf(column -> !column.getTable().isValid());
    for (int i = 0; i < columns.length; i++) {
      Description description = descriptions.get(i);
      if (columns[i].getComment() == null && !description.label().isEmpty()) {
        columns[i].setComment(description.label());
      }
      if (!description.format().isEmpty()) {
        formats.put(columns[i], description.format());
      }
    }
  }

  /** H2 adds, drops or retypes a column by making the whole table anew, under the same name. */
  private <T> T keepingFormats(SessionLocal session, Supplier<T> execute) {
    record Kept(Schema schema, String table, String column, String format) {}
    formats.keySet().removeIf(column -> !column.getTable().isValid());
    List<Kept> kept = new ArrayList<>();
    formats.forEach(
        (column, format) ->
            kept.add(
                new Kept(
                    column.getTable().getSchema(),
                    column.getTable().getName(),
                    column.getName(),
                    format)));
    T outcome = execute.get();
    for (Kept each : kept) {
      Table table = each.schema.findTableOrView(session, each.table);
      if (table != null && table.doesColumnExist(each.column)) {
        formats.put(table.getColumn(each.column), each.format);
      }
    }
    return outcome;
  }
}
