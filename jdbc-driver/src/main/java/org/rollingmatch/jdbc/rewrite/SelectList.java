package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.FromTable;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.bind.Relation;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.SelectItems;

/** Spells out the stars of a block that has a match, and keeps internal names out of labels. */
record SelectList(TokenList text, Edits edits, QueryBlock block) {

  void expandStars(Relation from) throws SQLException {
    for (TokenRange item : block.items()) {
      if (SelectItems.isStar(text, item)) {
        expand(item, SelectItems.afterQualifiers(text, item), from);
      }
    }
    if (block.kind() == QueryBlock.Kind.ALIASED_JOIN) {
      edits.surround(block.range(), "SELECT " + sql(from.star()) + " FROM ", "");
    }
  }

  /**
   * Gives each item that now holds an internal name the label that it would have had.
   *
   * @param labels asks the database for an item's label
   */
  void label(Function<TokenRange, Optional<String>> labels) {
    for (TokenRange item : block.items()) {
      if (edits.hasInternal(item) && !SelectItems.isStar(text, item)) {
        label(item, labels)
            .ifPresent(label -> edits.surround(item, "", " AS " + SqlDialect.quote(label)));
      }
    }
  }

  private void expand(TokenRange item, int star, Relation from) throws SQLException {
    Relation relation = from;
    if (star > item.from()) {
      String alias = text.name(star - 2);
      Optional<FromTable> table =
          from.tables().stream()
              .filter(each -> each.hasStandIn && text.dialect().same(each.alias, alias))
              .findFirst();
      if (table.isEmpty()) {
        return;
      }
      relation = Relation.of(table.get());
    }
    List<Relation.StarItem> columns = new ArrayList<>(relation.star());
    boolean except = text.is(star + 1, "EXCEPT", "(");
    if (except || star > item.from()) {
      columns = relation.starColumns();
    }
    for (TokenRange name : except ? text.items(text.inside(star + 2)) : List.<TokenRange>of()) {
      boolean byLabel = star > item.from() && name.size() == 1 && text.get(name.from()).isName();
      Optional<FromTable.Column> column = relation.column(text, name);
      if (!columns.removeIf(
          each ->
              byLabel
                  ? text.dialect().same(each.label(), text.name(name.from()))
                  : Optional.ofNullable(each.column()).equals(column))) {
        throw text.at(
            name.from(), UNKNOWN_COLUMN.error("* has no single column %s.", text.quote(name)));
      }
    }
    edits.replace(
        new TokenRange(item.from(), except ? text.after(star + 2) : star + 1),
        star > item.from() ? sql(columns) : withChangedTable(sql(columns)));
  }

  private static String sql(List<Relation.StarItem> columns) {
    return columns.stream().map(Relation.StarItem::sql).collect(Collectors.joining(", "));
  }

  /** After RETURNING, a star also gives the columns of the table that is changed. */
  private String withChangedTable(String columns) {
    if (block.changedTable().isEmpty()) {
      return columns;
    }
    String changed = SqlDialect.quote(text.name(block.tables().get(0).name())) + ".*";
    return block.kind() == QueryBlock.Kind.MERGE
        ? columns + ", " + changed
        : changed + ", " + columns;
  }

  /** The label that an item would have had, unless it has an alias. */
  private Optional<String> label(TokenRange item, Function<TokenRange, Optional<String>> labels) {
    int last = item.to() - 1;
    if (SelectItems.afterQualifiers(text, item) == last) {
      return Optional.of(text.name(last));
    } else if (text.is(last - 1, "AS")) {
      return Optional.empty();
    } else if (text.dialect().has(Ability.LABELS_BY_TEXT)
        && (!text.get(last).isName() || text.is(last - 1, "."))) {
      return Optional.of(text.quote(item));
    }
    return labels
        .apply(item)
        .filter(label -> !label.equals(InternalNames.hide(label)))
        .map(
            label ->
                text.dialect().has(Ability.LABELS_BY_TEXT)
                    ? text.quote(item)
                    : InternalNames.hide(label));
  }
}
