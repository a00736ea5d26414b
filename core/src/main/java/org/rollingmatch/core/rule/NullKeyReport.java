package org.rollingmatch.core.rule;

import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;

/** Notes the UNSTATED keys that are NULL in some left row, and words the warning. */
public final class NullKeyReport {
  private final MatchPlan.Key[] keys;
  private final boolean[] found;

  NullKeyReport(MatchPlan plan) {
    keys =
        plan.keys().stream()
            .filter(key -> key.nulls() == MatchPlan.NullKeys.UNSTATED)
            .toArray(MatchPlan.Key[]::new);
    found = new boolean[keys.length];
  }

  /** Notes a left row that can match nothing. */
  public void add(Row left) {
    for (int k = 0; k < keys.length; k++) {
      found[k] |= left.cell(keys[k].left()) == null;
    }
  }

  /** Notes the whole left input, given a test of whether a cell is NULL in some row. */
  public void addAll(IntPredicate hasNull) {
    for (int k = 0; k < keys.length; k++) {
      found[k] = found[k] || hasNull.test(keys[k].left());
    }
  }

  Optional<String> warning() {
    List<String> names =
        IntStream.range(0, keys.length)
            .filter(k -> found[k])
            .mapToObj(k -> keys[k].name())
            .toList();
    if (names.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        "Left rows with NULL in the key "
            + String.join(" or ", names)
            + " matched nothing. After USING (...), write NULLS NOT DISTINCT to match NULL to"
            + " NULL, or NULLS DISTINCT to leave them unmatched and to silence this warning.");
  }
}
