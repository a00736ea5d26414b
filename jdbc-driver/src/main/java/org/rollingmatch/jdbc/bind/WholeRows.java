package org.rollingmatch.jdbc.bind;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Serves a table's whole row where PostgreSQL lets an expression use it: {@code to_jsonb(b)},
 * {@code count(b.*)}. The table that stands for b has other columns, and a row even where nothing
 * matched. So the real row becomes one more column. It is called b too, and a column comes before a
 * table.
 */
record WholeRows(BlockContext context, ColumnReferences mentions) {
  /**
   * The output for a table's whole row, if the block uses that. Each {@code alias.*} within an
   * expression is edited to what it stands for.
   *
   * @param fields the names of the outputs for the table's columns
   */
  Optional<SqlMatch.Output> output(FromTable source, SqlMatch.Origin origin, List<String> fields)
      throws SQLException {
    TokenList text = context.text();
    if (text.dialect().isH2()) {
      return Optional.empty();
    }
    boolean needed = mentions.bareRow(source);
    FromTable.Column row =
        new FromTable.Column(source, needed ? source.alias : InternalNames.from(source.alias));
    for (int star : mentions.stars(source)) {
      TokenRange range = new TokenRange(star - 2, star + 1);
      if (context.block().items().stream()
          .anyMatch(item -> item.to() == range.to() && SelectItems.isStar(text, item))) {
        continue;
      }
      if (isInList(range)) {
        boolean labelled = context.names().isSelectItem(range.from());
        context
            .edits()
            .replace(
                range,
                source.listed().stream()
                    .map(column -> labelled ? column.as(column.name) : column.qualified())
                    .collect(joining(", ")));
      } else {
        context.edits().replaceWithInternal(range, row.qualified());
        needed = true;
      }
    }
    String sql =
        source.wholeRow != null
            ? source.wholeRow.qualified()
            : "COALESCE(" + SqlDialect.quote(source.alias) + ".*)";
    source.wholeRow = needed ? row : null;
    return needed
        ? Optional.of(
            new SqlMatch.Output(source.alias, row.name, origin, sql, fields, Optional.empty()))
        : Optional.empty();
  }

  /**
   * Whether a star gives its columns one by one: as a select item, or a field of a row or VALUES.
   */
  private boolean isInList(TokenRange star) {
    TokenList text = context.text();
    if (!text.get(star.from() - 1).in(Set.of("(", ","))
        || !text.get(star.to()).in(Set.of(")", ","))) {
      return context.names().isSelectItem(star.from())
          && !text.get(star.to()).in(Set.of("::", "IS", "="));
    }
    int open = text.enclosing(star.from());
    if (open < 0 || text.opensQuery(open)) {
      return context.names().isSelectItem(star.from());
    }
    Token before = text.get(open - 1);
    boolean call =
        before.isName()
            && !before.in(
                Set.of(
                    "SELECT",
                    "WHERE",
                    "ON",
                    "AND",
                    "OR",
                    "NOT",
                    "BY",
                    "DISTINCT",
                    "WHEN",
                    "THEN",
                    "ELSE"));
    return before.in(Set.of("ROW", "VALUES"))
        || (!call && text.items(text.inside(open)).size() > 1);
  }
}
