package org.rollingmatch.testkit;

import java.util.List;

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
}
