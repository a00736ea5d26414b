package org.rollingmatch.testkit;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a scenario must give.
 *
 * @param answers one for each left row, in order, with its audit values, whatever the options say
 * @param warnedRows how many left rows the warning counts; 0 if no warning is due
 * @param fails whether duplicates must be an error: under KEEP UNIQUE, or for want of a stored
 *     order
 */
public record Expected(Scenario scenario, List<Answer> answers, int warnedRows, boolean fails) {
  public Expected {
    answers = List.copyOf(answers);
  }

  /** The output: without unmatched rows under INNER, and with audit values only if asked for. */
  public List<Answer> rows() {
    Options options = scenario.options();
    return answers.stream()
        .filter(answer -> !options.inner() || answer.masterId() != null)
        .map(answer -> options.audit() ? answer : Answer.of(answer.leftId(), answer.masterId()))
        .toList();
  }

  /** Fails unless the match should succeed with these {@link #rows}. */
  public void verify(List<Answer> actual) {
    if (fails) {
      throw failure("expected an error about duplicates, got " + actual.size() + " rows");
    }
    List<Answer> rows = rows();
    for (int row = 0; row < Math.max(rows.size(), actual.size()); row++) {
      Object wanted = row < rows.size() ? rows.get(row) : "no row";
      Object got = row < actual.size() ? actual.get(row) : "no row";
      if (!wanted.equals(got)) {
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
    if (warnedRows > 0) {
      int lost =
          leftIds.stream()
              .map(id -> requireNonNullElse(answers.get(id).duplicates(), 0))
              .filter(duplicates -> duplicates > 0)
              .findFirst()
              .orElseThrow();
      patterns.add(warnedRows + " left rows? matched duplicate .* has " + (lost + 1) + " rows .*");
    }
    if (nullsUnstated && hasUnmatchedNullKey()) {
      patterns.add(".*NULLS NOT DISTINCT.*NULLS DISTINCT.*");
    }
    if (warnings.size() != patterns.size()
        || !IntStream.range(0, patterns.size())
            .allMatch(i -> warnings.get(i).matches(patterns.get(i)))) {
      throw failure("The warnings must be " + patterns + ", but are " + warnings);
    }
  }

  private boolean hasUnmatchedNullKey() {
    return IntStream.range(0, scenario.keys().size())
        .filter(k -> !scenario.keys().get(k).nullSafe())
        .anyMatch(k -> scenario.left().stream().anyMatch(row -> row.keys().get(k) == null));
  }
}
