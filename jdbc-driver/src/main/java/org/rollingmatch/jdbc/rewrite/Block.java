package org.rollingmatch.jdbc.rewrite;

import java.util.List;
import java.util.Optional;

/**
 * One SELECT.
 *
 * @param items its select list, without DISTINCT or TOP
 * @param ctes the common table expressions that it can name, outermost first
 * @param nested whether it stands in parentheses
 */
record Block(
    Range range,
    List<Range> items,
    List<FromItem> from,
    Optional<Range> where,
    List<Cte> ctes,
    boolean nested) {

  /**
   * A common table expression.
   *
   * @param range from its name to the end of its body
   * @param body the parenthesis that opens its body
   */
  record Cte(Range range, int body, boolean recursive) {}

  /** Whether its select list has a {@code *} without an alias. */
  boolean hasStar(SqlText text) {
    return items.stream().anyMatch(item -> text.is(item.from(), "*"));
  }

  /** The items of its FROM clause that are of one kind, at any depth, left to right. */
  <T extends FromItem> List<T> find(Class<T> kind) {
    return from.stream()
        .flatMap(item -> item.flatten().stream())
        .filter(kind::isInstance)
        .map(kind::cast)
        .toList();
  }
}
