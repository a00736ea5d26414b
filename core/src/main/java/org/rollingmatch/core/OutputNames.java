package org.rollingmatch.core;

import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Names the columns of a match's output so that none is lost. */
public final class OutputNames {
  private final Set<String> taken;
  private final UnaryOperator<String> fold;

  /**
   * Starts with no name taken.
   *
   * @param ignoreCase whether names that differ only in letter case clash
   * @param fold how the engine stores an unquoted name
   */
  public OutputNames(boolean ignoreCase, UnaryOperator<String> fold) {
    this.taken = ignoreCase ? new TreeSet<>(String.CASE_INSENSITIVE_ORDER) : new HashSet<>();
    this.fold = fold;
  }

  /** Takes the name of a left column, which never changes. */
  public String left(String name) {
    taken.add(name);
    return name;
  }

  /** Takes a master column's name, or else that name with _MASTER, _MASTER2 and so on. */
  public String master(String name) {
    String candidate = name;
    for (int n = 1; !taken.add(candidate); n++) {
      candidate = name + fold.apply("_MASTER") + (n == 1 ? "" : n);
    }
    return candidate;
  }
}
