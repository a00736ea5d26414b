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
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.Token;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;
import org.rollingmatch.jdbc.bind.Edits;
import org.rollingmatch.jdbc.bind.InternalNames;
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
    List<FromItem.Table> owners = owners(scope, name);
    if (owners.size() != 1) {
      return Optional.empty();
    }
    FromItem.Table table = owners.get(0);
    if (table.name() >= 0 && !table.needsAlias()) {
      return Optional.of(text.get(table.name()).text() + ".");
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
    return Optional.of(alias + ".");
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
      if (text.get(i).isName() && names.contains(text.name(i)) && isColumn(i, range)) {
        Optional<String> qualifier = qualifier(scope, text.name(i));
        if (qualifier.isPresent()) {
          edits.surround(TokenRange.at(i), qualifier.get(), "");
          changed = true;
        }
      }
    }
  }

  private boolean isColumn(int i, TokenRange range) {
    boolean unit = text.is(i - 1, "(") && text.get(i - 2).in(BEFORE_UNIT);
    return !unit
        && !text.get(i - 1).in(Set.of(".", "AS", "::", "@", "TO", "OVER", "WINDOW"))
        && !text.get(i + 1).in(Set.of(".", "("))
        && text.get(i + 1).kind() != Token.Kind.STRING
        && (i == range.from() || !operands.ends(i - 1));
  }

  /** The tables whose column a bare name could mean. */
  private List<FromItem.Table> owners(FromItem item, String name) throws SQLException {
    if (item instanceof FromItem.Table table) {
      return labelsOf(table).stream().anyMatch(name::equalsIgnoreCase) ? List.of(table) : List.of();
    } else if (item instanceof FromItem.Join join
        && join.using().stream().map(text::name).anyMatch(name::equalsIgnoreCase)) {
      return owners(join.padsLeft() ? join.right() : join.left(), name);
    } else if (item instanceof FromItem.Match match && isKey(match, name)) {
      return owners(match.left(), name);
    }
    return owners(item.parts(), name);
  }

  private List<FromItem.Table> owners(List<FromItem> items, String name) throws SQLException {
    List<FromItem.Table> all = new ArrayList<>();
    for (FromItem item : items) {
      all.addAll(owners(item, name));
    }
    return all;
  }

  /** Whether a match has a name in its USING. */
  private boolean isKey(FromItem.Match match, String name) {
    int using = match.master().range().to();
    return text.is(using, "USING", "(")
        && text.inside(using + 1)
            .tokens()
            .anyMatch(i -> text.get(i).isName() && text.name(i).equalsIgnoreCase(name));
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
