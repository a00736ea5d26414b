package org.rollingmatch.jdbc.server.h2;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.server.ResultUpload;
import org.rollingmatch.jdbc.syntax.Cte;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;
import org.rollingmatch.jdbc.syntax.QueryBlocks;
import org.rollingmatch.jdbc.syntax.SelectItems;

/**
 * Follows a column of a rewritten statement through subqueries and CTEs to the stand-in that gives
 * it, as H2 does when it moves a condition inward. A column that is computed on the way has none.
 */
final class ColumnOrigins {
  /**
   * A column of a stand-in.
   *
   * @param block the one whose FROM has the stand-in
   * @param item the select item of that block that gives the column to other blocks, if one does
   */
  record Origin(
      StandIn standIn, StandIn.Column column, QueryBlock block, Optional<TokenRange> item) {}

  private record Part(StandIn standIn, ResultUpload.Table table) {}

  private final TokenList text;
  private final QueryBlocks blocks;

  /** The subqueries of the stand-ins, by their first token. */
  private final Map<Integer, Part> parts = new HashMap<>();

  ColumnOrigins(TokenList text, QueryBlocks blocks, List<StandIn> standIns) {
    this.text = text;
    this.blocks = blocks;
    Map<String, Part> bySql = new HashMap<>();
    for (StandIn standIn : standIns) {
      for (ResultUpload.Table table : standIn.layout().tables()) {
        bySql.put(standIn.subquery(table), new Part(standIn, table));
      }
    }
    for (QueryBlock block : blocks.all()) {
      for (FromItem.Table table : block.tables()) {
        Part part = table.range().size() > 0 ? bySql.get(sql(table.range())) : null;
        if (part != null) {
          parts.put(table.range().from(), part);
        }
      }
    }
  }

  private String sql(TokenRange range) {
    return text.sql().substring(text.get(range.from()).start(), text.get(range.to() - 1).end());
  }

  /** The stand-in that a table is a part of. */
  Optional<StandIn> standInOf(FromItem.Table table) {
    return Optional.ofNullable(parts.get(table.range().from())).map(Part::standIn);
  }

  /** Whether an expression is a column's name, with or without qualifiers. */
  boolean isColumn(TokenRange range) {
    int name = SelectItems.afterQualifiers(text, range);
    return name == range.to() - 1 && text.get(name).isName();
  }

  /** Whether the name or star at a token is bare, or qualified by a table's alias. */
  boolean mayBeOf(int name, FromItem.Table table) {
    return !text.is(name - 1, ".") || (table.name() >= 0 && same(table.name(), name - 2));
  }

  private boolean same(int first, int second) {
    return text.dialect().same(text.name(first), text.name(second));
  }

  /** Where a column of one of a block's tables comes from. A UNION gives several origins. */
  List<Origin> of(QueryBlock block, FromItem.Table table, String name) {
    Part part = parts.get(table.range().from());
    if (part != null) {
      return part.table.columns().stream()
          .filter(column -> text.dialect().same(column.name(), SqlDialect.quote(name)))
          .map(column -> new StandIn.Column(part.table, column.name()))
          .map(column -> new Origin(part.standIn, column, block, Optional.empty()))
          .toList();
    }
    List<QueryBlock> branches = branches(table);
    int position = position(columnList(table), name);
    if (position < 0 && branches.size() > 1) {
      position = position(branches.get(0).items(), name);
    }
    List<Origin> origins = new ArrayList<>();
    for (QueryBlock branch : branches) {
      for (int i = 0; i < branch.items().size(); i++) {
        TokenRange item = branch.items().get(i);
        if (SelectItems.isStar(text, item)) {
          origins.addAll(named(branch, SelectItems.afterQualifiers(text, item), name));
        } else if (position < 0 ? hasLabel(item, name) : i == position) {
          origins.addAll(ofItem(branch, item));
        }
      }
    }
    return origins;
  }

  /** The names that a table may give to columns of stand-ins. */
  List<String> labels(FromItem.Table table) {
    Part part = parts.get(table.range().from());
    if (part != null) {
      return part.table.columns().stream()
          .map(column -> new TokenList(column.name(), text.dialect()).name(0))
          .toList();
    }
    return Stream.concat(
            columnList(table).stream(),
            branches(table).stream().limit(1).flatMap(branch -> branch.items().stream()))
        .filter(item -> text.get(item.to() - 1).isName())
        .map(item -> text.name(item.to() - 1))
        .toList();
  }

  private List<Origin> ofItem(QueryBlock block, TokenRange item) {
    int name = SelectItems.afterQualifiers(text, item);
    int label = text.is(name + 1, "AS") ? name + 2 : name + 1;
    boolean plain = name == item.to() - 1 || (label == item.to() - 1 && text.get(label).isName());
    if (!plain || !text.get(name).isName()) {
      return List.of();
    }
    return named(block, name, text.name(name)).stream()
        .map(
            origin ->
                origin.block.equals(block)
                    ? new Origin(origin.standIn, origin.column, block, Optional.of(item))
                    : origin)
        .toList();
  }

  private List<Origin> named(QueryBlock block, int token, String name) {
    return block.tables().stream()
        .filter(table -> mayBeOf(token, table))
        .flatMap(table -> of(block, table, name).stream())
        .distinct()
        .toList();
  }

  private boolean hasLabel(TokenRange item, String name) {
    return text.get(item.to() - 1).isName() && text.dialect().same(text.name(item.to() - 1), name);
  }

  private int position(List<TokenRange> items, String name) {
    for (int i = 0; i < items.size(); i++) {
      if (hasLabel(items.get(i), name)) {
        return i;
      }
    }
    return -1;
  }

  /** The names in brackets after a table's alias, or after the name of its CTE. */
  private List<TokenRange> columnList(FromItem.Table table) {
    int open = table.name() >= 0 ? table.name() + 1 : -1;
    if (!text.is(open, "(")) {
      open = cte(table).map(cte -> cte.range().from() + 1).orElse(-1);
    }
    return text.is(open, "(") ? text.items(text.inside(open)) : List.of();
  }

  /** H2 moves no condition into a recursive CTE. */
  private Optional<Cte> cte(FromItem.Table table) {
    int name = table.range().from();
    return blocks.cteAt(name).filter(cte -> cte.range().to() <= name);
  }

  /** The blocks whose rows a subquery or CTE gives. */
  private List<QueryBlock> branches(FromItem.Table table) {
    int open = cte(table).map(Cte::body).orElse(table.range().from());
    return text.opensQuery(open)
        ? blocks.all().stream().filter(block -> isBranch(block.range().from(), open)).toList()
        : List.of();
  }

  private boolean isBranch(int start, int open) {
    if (!text.inside(open).contains(start)) {
      return false;
    }
    int group = text.enclosing(start);
    return group == open
        || (text.get(group - 1).in(Set.of("(", "UNION", "ALL", "EXCEPT", "INTERSECT", "MINUS"))
            && isBranch(group, open));
  }
}
