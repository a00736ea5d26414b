package org.rollingmatch.calcite.grammar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key words of a match as written, in upper case; null where the text is silent.
 *
 * @param asof whether the match is spelled as an ASOF JOIN
 * @param nulls DISTINCT or NOT DISTINCT, as written after USING (...) NULLS
 * @param keepOrder the order of each item of KEEP ... BY
 */
public record ClauseWords(
    boolean asof,
    @Nullable String join,
    @Nullable String nulls,
    boolean strictly,
    @Nullable String direction,
    @Nullable String prefer,
    @Nullable String ends,
    @Nullable String keep,
    List<Order> keepOrder,
    boolean audit) {

  /** How one item sorts. */
  public record Order(boolean descending, boolean nullsFirst) {}

  public ClauseWords {
    keepOrder = List.copyOf(keepOrder);
  }

  /**
   * Whether unmatched left rows are dropped. A bare ASOF JOIN drops them; a bare match does not.
   */
  public boolean inner() {
    return join == null ? asof : join.equals("INNER");
  }
}
