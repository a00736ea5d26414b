package org.rollingmatch.core.function;

import static org.rollingmatch.core.Fault.AMBIGUOUS_NAME;
import static org.rollingmatch.core.Fault.UNKNOWN_COLUMN;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A column as a function's argument names it. */
record ColumnName(String text, boolean quoted) {

  /**
   * The index of the column. An unquoted name matches in any letter case; if that leaves several,
   * it means the one that the engine would take it for.
   */
  int find(List<String> columns, String input, UnaryOperator<String> fold) {
    List<Integer> found = matching(columns, quoted ? text::equals : text::equalsIgnoreCase);
    if (found.isEmpty()) {
      throw UNKNOWN_COLUMN.error(
          "The %s has no column %s. Its columns are %s.", input, text, String.join(", ", columns));
    } else if (found.size() > 1 && !quoted) {
      found = matching(columns, fold.apply(text)::equals);
    }
    if (found.size() != 1) {
      throw AMBIGUOUS_NAME.error(
          "The %s has several columns named %s. Quote the one you mean, or rename them.",
          input, text);
    }
    return found.get(0);
  }

  private static List<Integer> matching(List<String> columns, Predicate<String> test) {
    return IntStream.range(0, columns.size())
        .filter(i -> test.test(columns.get(i)))
        .boxed()
        .toList();
  }

  boolean is(String word) {
    return !quoted && text.equalsIgnoreCase(word);
  }
}
