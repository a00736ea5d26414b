package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.rollingmatch.calcite.syntax.ClauseSyntax;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.InternalNames;
import org.rollingmatch.jdbc.bind.Relation;
import org.rollingmatch.jdbc.syntax.ExpressionScanner;
import org.rollingmatch.jdbc.syntax.FromItem;
import org.rollingmatch.jdbc.syntax.QueryBlock;

/**
 * Puts a table before each bare name of a column that a plain join has in common, which H2 takes to
 * be ambiguous. The value is the left side's, or in a RIGHT JOIN the right side's.
 */
final class UsingColumns {
  private static final Set<String> BEFORE_UNIT =
      ExpressionScanner.words("EXTRACT DATEADD DATEDIFF TIMESTAMPADD TIMESTAMPDIFF DATE_TRUNC");

  /** Where a column comes from: one table, or those whose columns a RIGHT or FULL match merges. */
  private record Owner(List<FromItem.Table> tables) {}

  private final TokenList text;
  private final Edits edits;
  private final Columns columns;
  private final Operands operands;
  private final Map<FromItem, List<String>> labels = new HashMap<>();
  private final Map<FromItem, String> aliases = new HashMap<>();
  private boolean changed;

  UsingColumns(TokenList text, Edits edits, Columns columns) {
    this.text = text;
    this.edits = edits;
    this.columns = columns;
    this.operands = new Operands(text);
  }

  /** Returns whether anything has been qualified so far. */
  boolean qualify(QueryBlock block) throws SQLException {
    List<FromItem.Join> joins =
        block.from().stream().flatMap(item -> item.find(FromItem.Join.class).stream()).toList();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    joins.forEach(join -> join.using().forEach(i -> names.add(text.name(i))));
    if (names.isEmpty() || block.kind() != QueryBlock.Kind.SELECT) {
      return changed;
    }
    for (TokenRange item : block.items()) {
      qualify(operands.withoutAlias(item), block.from(), names);
      if (item.size() == 1
          && isCommon(item.from(), item, names)
          && qualifiers(block.from(), text.name(item.from())).size() > 1) {
        edits.surround(item, "", " AS " + text.text(item));
      }
    }
    for (FromItem.Join join : joins) {
      if (!block.hasStar(text) && block.matches().isEmpty()) {
        spellOut(join);
      }
      if (text.is(join.right().range().to(), "ON")) {
        qualify(new TokenRange(join.right().range().to(), join.range().to()), List.of(join), names);
      }
    }

    int fromEnd = block.from().get(block.from().size() - 1).range().to();
    int next = fromEnd;
    for (TokenRange clause :
        List.of(columns.clause(block, "GROUP"), columns.clause(block, "ORDER"))) {
      for (TokenRange item : text.items(clause)) {
        if (item.size() > 0 && isLabel(block, item)) {
          qualify(new TokenRange(next, item.from()), block.from(), names);
          next = item.to();
        }
      }
    }
    qualify(new TokenRange(next, Math.max(next, block.range().to())), block.from(), names);
    return changed;
  }

  /** Writes the USING of a chain as an ON, since H2 looks in only one table of each side. */
  private void spellOut(FromItem.Join join) throws SQLException {
    if (join.using().isEmpty() || join.find(FromItem.Table.class).size() < 3) {
      return;
    }
    StringJoiner condition = new StringJoiner(" AND ", "ON ", "");
    for (int column : join.using()) {
      Optional<String> left = qualifier(List.of(join.left()), text.name(column));
      Optional<String> right = qualifier(List.of(join.right()), text.name(column));
      if (left.isEmpty() || right.isEmpty()) {
        return;
      }
      String name = text.get(column).text();
      condition.add(left.get() + name + " = " + right.get() + name);
    }
    edits.replace(
        new TokenRange(join.right().range().to(), join.range().to()), condition.toString());
    changed = true;
  }

  /** The table and dot to put before a name, if it means one table's column. */
  private Optional<String> qualifier(List<FromItem> scope, String name) throws SQLException {
    return Optional.of(qualifiers(scope, name))
        .filter(found -> found.size() == 1)
        .map(found -> found.get(0));
  }

  /** The same for each table of the one column that a name means; none if it could mean several. */
  private List<String> qualifiers(List<FromItem> scope, String name) throws SQLException {
    List<Owner> owners = owners(scope, name);
    return owners.size() != 1
        ? List.of()
        : owners.get(0).tables.stream().map(this::qualifier).toList();
  }

  private String qualifier(FromItem.Table table) {
    if (table.name() >= 0 && !table.needsAlias()) {
      return text.get(table.name()).text() + ".";
    }
    String alias = aliases.get(table);
    if (alias == null) {
      alias =
          table.name() >= 0
              ? text.get(table.name()).text()
              : SqlDialect.quote(InternalNames.from("subquery"));
      aliases.put(table, alias);
      edits.surround(table.range(), "", " AS " + alias);
    }
    return alias + ".";
  }

  /** In GROUP BY and ORDER BY, H2 looks for a bare name among the labels first. */
  private boolean isLabel(QueryBlock block, TokenRange item) {
    return text.get(item.from()).isName()
        && (item.size() == 1 || text.get(item.from() + 1).in(Set.of("ASC", "DESC", "NULLS")))
        && block.items().stream()
            .filter(each -> each.size() == 1 || !operands.withoutAlias(each).equals(each))
            .map(each -> each.to() - 1)
            .anyMatch(
                i -> text.get(i).isName() && text.name(i).equalsIgnoreCase(text.name(item.from())));
  }

  private void qualify(TokenRange range, List<FromItem> scope, Set<String> names)
      throws SQLException {
    for (int i = range.from(); i < range.to(); i = text.opensQuery(i) ? text.after(i) : i + 1) {
      List<String> qualifiers =
          isCommon(i, range, names) ? qualifiers(scope, text.name(i)) : List.of();
      if (qualifiers.size() == 1) {
        edits.surround(TokenRange.at(i), qualifiers.get(0), "");
      } else if (qualifiers.size() > 1) {
        edits.surround(
            TokenRange.at(i),
            "COALESCE(" + String.join(text.get(i).text() + ", ", qualifiers),
            ")");
      }
      changed |= !qualifiers.isEmpty();
    }
  }

  private boolean isCommon(int i, TokenRange range, Set<String> names) {
    return text.get(i).isName() && names.contains(text.name(i)) && isColumn(i, range);
  }

  private boolean isColumn(int i, TokenRange range) {
    boolean unit = text.is(i - 1, "(") && text.get(i - 2).in(BEFORE_UNIT);
    return !unit
        && !text.get(i - 1).in(Set.of(".", "AS", "::", "@", "TO", "OVER", "WINDOW"))
        && !text.get(i + 1).in(Set.of(".", "("))
        && text.get(i + 1).kind() != Token.Kind.STRING
        && (i == range.from() || !operands.ends(i - 1));
  }

  /** The columns that a bare name could mean. */
  private List<Owner> owners(FromItem item, String name) throws SQLException {
    if (item instanceof FromItem.Table table) {
      return labelsOf(table).stream().anyMatch(name::equalsIgnoreCase)
          ? List.of(new Owner(List.of(table)))
          : List.of();
    } else if (item instanceof FromItem.Join join
        && join.using().stream().map(text::name).anyMatch(name::equalsIgnoreCase)) {
      return owners(join.padsLeft() ? join.right() : join.left(), name);
    }
    return item instanceof FromItem.Match match
        ? ownersInMatch(match, name)
        : owners(item.parts(), name);
  }

  private List<Owner> owners(List<FromItem> items, String name) throws SQLException {
    List<Owner> all = new ArrayList<>();
    for (FromItem item : items) {
      all.addAll(owners(item, name));
    }
    return all;
  }

  private List<Owner> ownersInMatch(FromItem.Match match, String name) throws SQLException {
    ClauseSyntax syntax = match.clause().syntax();
    Predicate<String> endsInName =
        mask -> text.name(match.clause().range(mask).to() - 1).equalsIgnoreCase(name);
    boolean inUsing = syntax.using().stream().anyMatch(endsInName);
    boolean bareRoll =
        syntax.masterRoll().isEmpty() && syntax.leftRoll().filter(endsInName).isPresent();
    List<Owner> left = owners(match.left(), name);
    if (inUsing && syntax.options().join().addsUnusedRows()) {
      List<Owner> both = Relation.concat(left, owners(match.master(), name));
      return both.size() != 2
          ? both
          : List.of(new Owner(Relation.concat(both.get(0).tables, both.get(1).tables)));
    } else if (inUsing || bareRoll || syntax.options().join().onlyFilters()) {
      return left;
    } else if (syntax.measures().isEmpty()) {
      return Relation.concat(left, owners(match.master(), name));
    }
    return syntax.measures().stream().anyMatch(endsInName)
        ? Relation.concat(left, List.of(new Owner(match.master().find(FromItem.Table.class))))
        : left;
  }

  private List<String> labelsOf(FromItem table) throws SQLException {
    List<String> known = labels.get(table);
    if (known == null) {
      known = columns.labels("*", table.range());
      labels.put(table, known);
    }
    return known;
  }
}
