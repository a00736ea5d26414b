package org.rollingmatch.jdbc.rewrite;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.BlockContext;
import org.rollingmatch.jdbc.bind.ColumnReferences;
import org.rollingmatch.jdbc.bind.FromTable;
import org.rollingmatch.jdbc.bind.Relation;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Mends the GROUP BY of a block with a match on PostgreSQL, where a stand-in would change its
 * meaning in two ways: {@link #preferOutputs} and {@link #addDependentColumns}.
 */
final class GroupBy {
  private static final Set<String> GROUPING_SETS = Set.of("ROLLUP", "CUBE", "GROUPING");

  private final BlockContext context;
  private final TokenList text;
  private final List<TokenRange> selected;
  private final List<TokenRange> items;

  GroupBy(BlockContext context) {
    this.context = context;
    this.text = context.text();
    this.selected = context.block().items();
    TokenRange block = context.block().range();
    int start = text.first(block, i -> text.isKeyword(i, Set.of("GROUP")) && text.is(i + 1, "BY"));
    int end = text.first(new TokenRange(start + 1, block.to()), this::endsGroupBy);
    this.items =
        start < block.to() && text.dialect().has(Ability.GROUPS_BY_INPUTS)
            ? text.items(new TokenRange(start + 2, end))
            : List.of();
  }

  private boolean endsGroupBy(int token) {
    return ExpressionScanner.endsClause(text, token)
        || text.is(token, "WITH", "DATA")
        || text.is(token, "WITH", "NO");
  }

  /**
   * Makes a bare ROLL name mean the select item with that label, if there is one, by writing the
   * item's number. PostgreSQL would prefer the left's column.
   */
  void preferOutputs(Set<String> rollNames) {
    for (TokenRange item : items) {
      if (item.size() == 1
          && text.get(item.from()).isName()
          && rollNames.contains(text.name(item.from()))) {
        String name = text.name(item.from());
        int[] labelled =
            IntStream.range(0, selected.size())
                .filter(i -> hasLabel(selected.get(i), name))
                .toArray();
        if (labelled.length == 1
            && selected.stream().noneMatch(each -> SelectItems.isStar(text, each))) {
          context.edits().replace(item, Integer.toString(labelled[0] + 1));
        }
      }
    }
  }

  /** Whether a select item is a column of a name, or ends with that name as its label. */
  private boolean hasLabel(TokenRange item, String name) {
    int last = item.to() - 1;
    Token before = text.get(last - 1);
    boolean afterOperand = before.kind() != Token.Kind.SYMBOL || text.closes(last - 1);
    boolean column = item.size() == 1 || (item.size() == 3 && before.is("."));
    return text.get(last).isName()
        && text.name(last).equals(name)
        && (column || (afterOperand && !before.in(Set.of("AND", "OR", "NOT", "FROM", "ZONE"))));
  }

  /**
   * A table that is grouped by its primary key may give its other columns too. A stand-in has no
   * key, so those columns are added to GROUP BY, where they cannot change the groups.
   */
  void addDependentColumns(Relation from) throws SQLException {
    if (items.isEmpty()
        || items.stream().anyMatch(item -> text.get(item.from()).in(GROUPING_SETS))) {
      return;
    }
    List<FromTable.Column> grouped = new ArrayList<>();
    for (TokenRange item : items) {
      from.column(text, expression(item)).ifPresent(grouped::add);
    }
    // A column within an aggregate is added too, which costs only time.
    TokenRange block = context.block().range();
    int afterGroups = items.get(items.size() - 1).to();
    IntStream afterGrouping =
        IntStream.concat(
            selected.stream().flatMapToInt(TokenRange::tokens),
            IntStream.range(afterGroups, block.to()));
    ColumnReferences references = new ColumnReferences(context, afterGrouping);
    StringBuilder more = new StringBuilder();
    for (FromTable table :
        grouped.stream()
            .map(column -> column.table)
            .filter(each -> each.hasStandIn)
            .distinct()
            .toList()) {
      List<String> names =
          grouped.stream()
              .filter(column -> column.table.equals(table))
              .map(column -> column.name)
              .toList();
      List<FromTable.Column> others =
          references.needed(table).stream().filter(column -> !grouped.contains(column)).toList();
      List<String> key = others.isEmpty() ? List.of() : primaryKey(table);
      if (!key.isEmpty() && names.containsAll(key)) {
        others.forEach(column -> more.append(", ").append(column.qualified()));
      }
    }
    context.edits().surround(items.get(items.size() - 1), "", more.toString());
  }

  /** What an item groups by, which a number gives as a place in the select list. */
  private TokenRange expression(TokenRange item) {
    String first = text.get(item.from()).text();
    if (item.size() != 1
        || !first.matches("[1-9]\\d{0,3}")
        || Integer.parseInt(first) > selected.size()
        || selected.stream()
            .limit(Integer.parseInt(first))
            .anyMatch(each -> SelectItems.isStar(text, each))) {
      return item;
    }
    TokenRange chosen = selected.get(Integer.parseInt(first) - 1);
    return text.is(chosen.to() - 2, "AS") ? new TokenRange(chosen.from(), chosen.to() - 2) : chosen;
  }

  /** The primary key of a stored table whose columns have their own names; otherwise none. */
  private List<String> primaryKey(FromTable table) throws SQLException {
    Optional<TokenRange> range = table.item.map(FromItem.Table::range);
    if (range.isEmpty()
        || range.get().tokens().anyMatch(text::opens)
        || context.ctes().isNamedAt(range.get().from())) {
      return List.of();
    }
    int first = range.get().from() + (text.is(range.get().from(), "ONLY") ? 1 : 0);
    int last = first;
    while (text.is(last + 1, ".")) {
      last += 2;
    }
    return context
        .target()
        .primaryKey(
            IntStream.rangeClosed(first, last)
                .mapToObj(i -> text.get(i).text())
                .collect(joining()));
  }
}
