package org.rollingmatch.calcite.grammar;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a parser fills in while it reads a match. A part that the text lacks stays null.
 *
 * @param <N> an operand or expression
 */
public final class Clause<N> {
  public boolean asof;
  public @Nullable String join;
  public @Nullable N master;
  public @Nullable N matchCondition;
  public @Nullable N on;
  public final List<N> using = new ArrayList<>();
  public @Nullable String nulls;
  public @Nullable N leftRoll;
  public boolean rollInParentheses;
  public boolean strictly;
  public @Nullable String direction;
  public @Nullable N masterRoll;
  public @Nullable N masterEnd;

  /** A limit that names no side. */
  public @Nullable N limit;

  public @Nullable N backLimit;
  public @Nullable N forwardLimit;
  public @Nullable String prefer;
  public @Nullable String ends;
  public @Nullable String keep;
  public final SortItems<N> keepBy = new SortItems<>();
  public @Nullable String take;
  public @Nullable N count;
  public final SortItems<N> chooseBy = new SortItems<>();
  public final List<N> measures = new ArrayList<>();
  public boolean audit;

  /** A key word in the form that {@link ClauseWords} holds. */
  public static String word(String typed) {
    return typed.toUpperCase(Locale.ROOT);
  }

  public ClauseWords words() {
    return new ClauseWords(
        asof,
        join,
        nulls,
        strictly,
        direction,
        prefer,
        ends,
        keep,
        keepBy.orders,
        take,
        chooseBy.orders,
        audit);
  }
}
