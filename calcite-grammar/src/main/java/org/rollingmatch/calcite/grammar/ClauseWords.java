package org.rollingmatch.calcite.grammar;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The key words of a match as written, in upper case; null where the text is silent.
 *
 * @param asof whether the match is spelled as an ASOF JOIN
 * @param nulls DISTINCT or NOT DISTINCT, as written after USING (...) NULLS
 * @param keepOrder the order of each item of KEEP ... BY
 * @param take ALL, COUNT or COUNT_WITH_TIES
 * @param chooseOrder the order of each item of CHOOSE BY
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
    @Nullable String take,
    List<Order> chooseOrder,
    boolean audit) {

  /** How one item sorts. */
  public record Order(boolean descending, boolean nullsFirst) {}

  public ClauseWords {
    keepOrder = List.copyOf(keepOrder);
    chooseOrder = List.copyOf(chooseOrder);
  }

  /**
   * The kind of join, also where the text is silent: a bare ASOF JOIN is INNER, and a bare match
   * LEFT.
   */
  public String joinOrDefault() {
    return join != null ? join : asof ? "INNER" : "LEFT";
  }
}
