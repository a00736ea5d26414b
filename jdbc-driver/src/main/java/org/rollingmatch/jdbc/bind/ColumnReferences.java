package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.SqlDialect.Ability;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * The places where some part of a query block names columns. They decide which columns a match must
 * output. It errs towards too many, which costs only the reading of a column.
 */
public final class ColumnReferences {
  private final TokenList text;
  private final NameScanner scanner;

  /** For each name, the tokens at which it stands without an alias. */
  private final Map<String, List<Integer>> bare;

  /** For each alias, the tokens that follow it and a dot. */
  private final Map<String, List<Integer>> qualified;

  /** Whether a star or a NATURAL join may use columns that nothing names. */
  private boolean allColumns;

  /** Collects the references among some tokens of the block. */
  public ColumnReferences(BlockContext context, IntStream tokens) {
    this.text = context.text();
    this.scanner = context.scanner();
    TokenRange block = context.block().range();
    Comparator<String> order =
        text.dialect().ignoreCase() ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
    this.bare = new TreeMap<>(order);
    this.qualified = new TreeMap<>(order);
    tokens.forEach(
        i -> {
          if (text.is(i - 1, ".") && text.get(i - 2).isName()) {
            String alias = text.name(i - 2);
            if (!text.is(i + 1, "(")
                && !scanner.belongsToSubquery(new NameScanner.Use(i, Optional.of(alias)), block)) {
              qualified.computeIfAbsent(alias, name -> new ArrayList<>()).add(i);
            }
          } else if (text.get(i).isName() && !text.is(i + 1, ".")) {
            bare.computeIfAbsent(text.name(i), name -> new ArrayList<>()).add(i);
            allColumns |= text.is(i, "NATURAL");
          }
        });
    allColumns |= context.block().hasStar(text);
  }

  /**
   * Whether a name stands anywhere without an alias. A NATURAL join counts as using every name so.
   */
  boolean bare(String name) {
    return bare.containsKey(name) || bare.containsKey(text.dialect().fold("NATURAL"));
  }

  /** The tokens that follow a table's alias and a dot. */
  List<Integer> after(FromTable table) {
    return qualified.getOrDefault(table.alias, List.of());
  }

  /** The tokens that name a column after its alias. */
  List<Integer> of(FromTable.Column column) {
    return after(column.table).stream()
        .filter(i -> text.get(i).isName() && text.dialect().same(text.name(i), column.name))
        .toList();
  }

  /** The stars that follow a table's alias. */
  List<Integer> stars(FromTable table) {
    return after(table).stream().filter(i -> text.is(i, "*")).toList();
  }

  /** Whether a table's alias stands alone for its whole row, as PostgreSQL allows. */
  boolean usesWholeRow(FromTable table) throws SQLException {
    IntStream tokens =
        bare.getOrDefault(table.alias, List.of()).stream().mapToInt(Integer::intValue);
    return text.dialect().has(Ability.WHOLE_ROWS)
        && table.starColumns().stream().noneMatch(column -> column.name.equals(table.alias))
        && scanner.uses(tokens).stream().anyMatch(use -> !scanner.isColumn(use));
  }

  /** The columns of a table that are named, or that a star or a whole row takes in. */
  public List<FromTable.Column> needed(FromTable table) throws SQLException {
    boolean all = allColumns || !stars(table).isEmpty() || usesWholeRow(table);
    return table.columns().stream()
        .filter(
            column ->
                (all && column.inStar) || bare.containsKey(column.name) || !of(column).isEmpty())
        .toList();
  }
}
