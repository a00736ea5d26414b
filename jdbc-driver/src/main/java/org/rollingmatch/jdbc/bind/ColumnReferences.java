package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.core.sql.TokenRange;

/**
 * Where a block names columns, outside one match. It errs towards too many, which costs only the
 * reading of a column.
 */
public final class ColumnReferences {
  private final TokenList text;
  private final NameScanner names;

  /** For each name, the tokens at which it stands without an alias. */
  private final Map<String, List<Integer>> bare;

  /** For each alias, the tokens that follow it and a dot. */
  private final Map<String, List<Integer>> qualified;

  private boolean everything;

  /** Collects the mentions among some tokens. */
  public ColumnReferences(BlockContext context, IntStream tokens) {
    this.text = context.text();
    this.names = context.names();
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
                && !names.belongsToSubquery(new NameScanner.Use(i, Optional.of(alias)), block)) {
              qualified.computeIfAbsent(alias, name -> new ArrayList<>()).add(i);
            }
          } else if (text.get(i).isName() && !text.is(i + 1, ".")) {
            bare.computeIfAbsent(text.name(i), name -> new ArrayList<>()).add(i);
            everything |= text.is(i, "NATURAL");
          }
        });
    everything |= context.block().hasStar(text);
  }

  /** Whether a column's name stands anywhere without an alias. */
  boolean bare(String name) {
    return bare.containsKey(name) || bare.containsKey(text.dialect().fold("NATURAL"));
  }

  /** The tokens that follow an alias and a dot. */
  List<Integer> after(FromTable source) {
    return qualified.getOrDefault(source.alias, List.of());
  }

  /** The tokens that name a column after its alias. */
  List<Integer> of(FromTable.Column column) {
    return after(column.source).stream()
        .filter(i -> text.get(i).isName() && text.dialect().same(text.name(i), column.name))
        .toList();
  }

  /** The stars that follow a table's alias. */
  List<Integer> stars(FromTable source) {
    return after(source).stream().filter(i -> text.is(i, "*")).toList();
  }

  /** Whether a table's alias stands alone for its whole row, as PostgreSQL allows. */
  boolean bareRow(FromTable source) throws SQLException {
    IntStream tokens =
        bare.getOrDefault(source.alias, List.of()).stream().mapToInt(Integer::intValue);
    return !text.dialect().isH2()
        && source.listed().stream().noneMatch(column -> column.name.equals(source.alias))
        && names.uses(tokens).stream().anyMatch(use -> !names.isColumn(use));
  }

  /** The columns of a table that are mentioned. */
  public List<FromTable.Column> needed(FromTable source) throws SQLException {
    boolean all = everything || !stars(source).isEmpty() || bareRow(source);
    return source.columns().stream()
        .filter(
            column ->
                (all && column.listed) || bare.containsKey(column.name) || !of(column).isEmpty())
        .toList();
  }
}
