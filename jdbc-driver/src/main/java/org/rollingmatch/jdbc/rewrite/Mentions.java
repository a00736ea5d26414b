package org.rollingmatch.jdbc.rewrite;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Where a block names columns, outside one match. It errs towards too many, which costs only the
 * reading of a column.
 */
final class Mentions {
  private final SqlText text;
  private final Set<String> bare;

  /** For each alias, the tokens that follow it and a dot. */
  private final Map<String, List<Integer>> qualified;

  private boolean everything;

  /**
   * Collects the mentions among some tokens.
   *
   * @param shadowed whether, at a token, an inner block has a table of its own with that alias
   */
  Mentions(SqlText text, Block block, IntStream tokens, BiPredicate<Integer, String> shadowed) {
    this.text = text;
    Comparator<String> order =
        text.dialect().ignoreCase() ? String.CASE_INSENSITIVE_ORDER : Comparator.naturalOrder();
    this.bare = new TreeSet<>(order);
    this.qualified = new TreeMap<>(order);
    tokens.forEach(
        i -> {
          if (text.is(i - 1, ".") && text.get(i - 2).isName()) {
            String alias = text.name(i - 2);
            if (!shadowed.test(i, alias) && !text.is(i + 1, "(")) {
              qualified.computeIfAbsent(alias, name -> new ArrayList<>()).add(i);
            }
          } else if (text.get(i).isName() && !text.is(i + 1, ".")) {
            bare.add(text.name(i));
            everything |= text.is(i, "NATURAL");
          }
        });
    everything |= block.hasStar(text);
  }

  /** Whether a column's name stands anywhere without an alias. */
  boolean bare(String name) {
    return bare.contains(name) || bare.contains(text.dialect().fold("NATURAL"));
  }

  /** The tokens that follow an alias and a dot. */
  List<Integer> after(Source source) {
    return qualified.getOrDefault(source.alias, List.of());
  }

  /** The tokens that name a column after its alias. */
  List<Integer> of(Source.Column column) {
    return after(column.source).stream()
        .filter(i -> text.get(i).isName() && text.dialect().same(text.name(i), column.name))
        .toList();
  }

  boolean needs(Source.Column column) {
    boolean wholeRow = !text.dialect().isH2() && bare.contains(column.source.alias);
    boolean all =
        everything || wholeRow || after(column.source).stream().anyMatch(i -> text.is(i, "*"));
    return (all && column.listed) || bare.contains(column.name) || !of(column).isEmpty();
  }
}
