package org.rollingmatch.jdbc.bind;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Outputs a table's whole row where PostgreSQL lets an expression use it: {@code to_jsonb(b)},
 * {@code count(b.*)}.
 *
 * <p>The stand-in's table b will not do: it has other columns than the real b, and a row even where
 * nothing matched. So the real row becomes one more column. That column is called b too, and
 * PostgreSQL resolves a bare name to a column before it tries a table.
 */
record WholeRows(BlockContext context, ColumnReferences references) {
  /**
   * The output for a table's whole row, if the block uses that. Each {@code alias.*} within an
   * expression is edited to what it stands for.
   *
   * @param fields the names of the outputs for the table's columns
   */
  Optional<SqlMatch.Output> output(FromTable table, SqlMatch.Origin origin, List<String> fields)
      throws SQLException {
    TokenList text = context.text();
    if (!text.dialect().has(Ability.WHOLE_ROWS)) {
      return Optional.empty();
    }
    boolean needed = references.usesWholeRow(table);
    FromTable.Column row =
        new FromTable.Column(table, needed ? table.alias : InternalNames.from(table.alias));
    for (int star : references.stars(table)) {
      TokenRange range = new TokenRange(star - 2, star + 1);
      if (context.block().items().stream()
          .anyMatch(item -> item.to() == range.to() && SelectItems.isStar(text, item))) {
        continue;
      }
      if (isInList(range)) {
        boolean labelled = context.scanner().isSelectItem(range.from());
        context
            .edits()
            .replace(
                range,
                table.starColumns().stream()
                    .map(column -> labelled ? column.as(column.name) : column.qualified())
                    .collect(joining(", ")));
      } else {
        context.edits().replaceWithInternal(range, row.qualified());
        needed = true;
      }
    }
    // COALESCE keeps the star from being expanded into its columns.
    String sql =
        table.wholeRow != null
            ? table.wholeRow.qualified()
            : "COALESCE(" + SqlDialect.quote(table.alias) + ".*)";
    table.wholeRow = needed ? row : null;
    return needed
        ? Optional.of(
            new SqlMatch.Output(
                table.alias, row.name, origin, sql, Optional.empty(), fields, Optional.empty()))
        : Optional.empty();
  }

  /**
   * Whether a star gives its columns one by one: as a select item, or a field of a row or VALUES.
   */
  private boolean isInList(TokenRange star) {
    TokenList text = context.text();
    if (!text.get(star.from() - 1).in(Set.of("(", ","))
        || !text.get(star.to()).in(Set.of(")", ","))) {
      return context.scanner().isSelectItem(star.from())
          && !text.get(star.to()).in(Set.of("::", "IS", "="));
    }
    int open = text.enclosing(star.from());
    if (open < 0 || text.opensQuery(open)) {
      return context.scanner().isSelectItem(star.from());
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
