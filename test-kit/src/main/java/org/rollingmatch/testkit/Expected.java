package org.rollingmatch.testkit;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What a scenario must give.
 *
 * @param answers those of each left row, in order, and then any unused master rows; with audit
 *     values and unmatched rows, whatever the options say
 * @param contests for each left row that depends on a choice among duplicates, how many rows each
 *     such roll value has
 * @param fails whether duplicates must be an error: under KEEP UNIQUE, or for want of a stored
 *     order
 */
public record Expected(
    Scenario scenario, List<Answer> answers, Map<Integer, Set<Integer>> contests, boolean fails) {
  public Expected {
    answers = List.copyOf(answers);
  }

  /** How many left rows the warning counts; 0 if no warning is due. */
  public int warnedRows() {
    return scenario.options().keep() == null ? contests.size() : 0;
  }

  /** The output: without unmatched rows under INNER, and with audit values only if asked for. */
  public List<Answer> rows() {
    Options options = scenario.options();
    return answers.stream()
        .filter(
            answer ->
                !options.inner() || answer.leftId() == null || "MATCHED".equals(answer.status()))
        .map(answer -> options.audit() ? answer : answer.withoutAudit())
        .toList();
  }

  /** Fails unless the match should succeed with these {@link #rows}, in this order. */
  public void verify(List<Answer> actual) {
    verify(rows(), actual);
  }

  /**
   * The same in any order. Without a stored order, duplicates that nothing tells apart may swap
   * their ranks.
   */
  public void verifyInAnyOrder(List<Answer> actual) {
    boolean ranked =
        scenario.storedOrder()
            || scenario.options().keepBy().stream()
                .anyMatch(item -> item.column() == Options.SortColumn.MID);
    UnaryOperator<List<Answer>> sorted =
        rows ->
            rows.stream()
                .map(row -> ranked ? row : row.withoutRank())
                .sorted(Answer.BY_BOTH)
                .toList();
    verify(sorted.apply(rows()), sorted.apply(actual));
  }

  private void verify(List<Answer> rows, List<Answer> actual) {
    if (fails) {
      throw failure("expected an error about duplicates, got " + actual.size() + " rows");
    }
    for (int row = 0; row < Math.max(rows.size(), actual.size()); row++) {
      if (row >= rows.size() || row >= actual.size() || !rows.get(row).admits(actual.get(row))) {
        Object wanted = row < rows.size() ? rows.get(row) : "no row";
        Object got = row < actual.size() ? actual.get(row) : "no row";
        throw failure("output row " + row + "\n  expected " + wanted + "\n  got      " + got);
      }
    }
  }

  /** An error that gives the problem, the seed and the tables. */
  public AssertionError failure(String problem) {
    return new AssertionError(problem + "\n" + scenario);
  }

  /**
   * Compares the warnings of a match with those that it must give.
   *
   * @param leftIds the left rows in the order in which the match read them
   * @param nullsUnstated whether the keys are in a USING that says nothing about NULLs
   */
  public void verifyWarnings(List<String> warnings, List<Integer> leftIds, boolean nullsUnstated) {
    List<String> patterns = new ArrayList<>();
    if (warnedRows() > 0) {
      String sizes =
          requireNonNull(
                  contests.get(
                      leftIds.stream().filter(contests::containsKey).findFirst().orElseThrow()))
              .stream()
              .map(String::valueOf)
              .collect(Collectors.joining("|"));
      patterns.add(warnedRows() + " left rows? matched duplicate .* has (" + sizes + ") rows .*");
    }
    if (nullsUnstated && scenario.hasUnmatchedNullKey()) {
      patterns.add(".*NULLS NOT DISTINCT.*NULLS DISTINCT.*");
    }
    if (warnings.size() != patterns.size()
        || !IntStream.range(0, patterns.size())
            .allMatch(i -> warnings.get(i).matches(patterns.get(i)))) {
      throw failure("The warnings must be " + patterns + ", but are " + warnings);
    }
  }
}
