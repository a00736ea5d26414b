package org.rollingmatch.jdbc.rewrite;

import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.rollingmatch.core.sql.SqlDialect;

/** Spells out the stars of a block that has a match, and keeps internal names out of labels. */
record SelectList(SqlText text, Edits edits, List<Range> items) {
  void expandStars(Relation from) throws SQLException {
    for (Range item : items) {
      int star = afterQualifiers(item);
      if (text.is(star, "*")) {
        expand(item, star, from);
      }
    }
  }

  void label() {
    items.stream().filter(edits::hasInternal).forEach(this::label);
  }

  private int afterQualifiers(Range item) {
    int i = item.from();
    while (text.get(i).isName() && text.is(i + 1, ".")) {
      i += 2;
    }
    return i;
  }

  private void expand(Range item, int star, Relation from) throws SQLException {
    Relation relation = from;
    if (star > item.from()) {
      String alias = text.name(star - 2);
      Optional<Source> source =
          from.sources().stream()
              .filter(each -> each.served && text.dialect().same(each.alias, alias))
              .findFirst();
      if (source.isEmpty()) {
        return;
      }
      relation = Relation.of(source.get());
    }
    List<Relation.StarItem> columns = new ArrayList<>(relation.star());
    boolean except = text.is(star + 1, "EXCEPT", "(");
    if (except || star > item.from()) {
      columns = relation.starColumns();
    }
    for (Range name : except ? text.items(text.inside(star + 2)) : List.<Range>of()) {
      Optional<Source.Column> column = relation.column(text, name);
      if (!columns.removeIf(each -> Optional.ofNullable(each.column()).equals(column))) {
        throw text.at(
            name.from(), UNKNOWN_COLUMN.error("* has no single column %s.", text.quote(name)));
      }
    }
    edits.replace(
        new Range(item.from(), except ? text.after(star + 2) : star + 1),
        columns.stream().map(Relation.StarItem::sql).collect(Collectors.joining(", ")));
  }

  /** Gives an item that certainly has no alias the label that it would have had. */
  private void label(Range item) {
    int last = item.to() - 1;
    String label;
    if (text.is(afterQualifiers(item), "*")) {
      return;
    } else if (afterQualifiers(item) == last) {
      label = text.name(last);
    } else if (text.dialect().isH2() && (!text.get(last).isName() || text.is(last - 1, "."))) {
      label = text.quote(item);
    } else {
      return;
    }
    edits.replace(item, edits.render(item) + " AS " + SqlDialect.quote(label));
  }
}
