package org.rollingmatch.calcite.grammar;

import java.util.ArrayList;
import java.util.List;

/**
 * The items of KEEP ... BY or CHOOSE BY, as a parser reads them.
 *
 * @param <N> an expression
 */
public final class SortItems<N> {
  public final List<N> values = new ArrayList<>();
  public final List<ClauseWords.Order> orders = new ArrayList<>();

  public void add(N value, boolean descending, boolean nullsFirst) {
    values.add(value);
    orders.add(new ClauseWords.Order(descending, nullsFirst));
  }
}
