package org.rollingmatch.core.memory;

import java.util.function.Supplier;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchWatch;

/**
 * What a match may use while it runs.
 *
 * @param checkCanceled throws to stop the match; called often, on the caller's thread
 * @param countsStatuses whether each left row's status is wanted, even without an audit
 */
public record MatchContext(
    MemoryBudget budget,
    Supplier<SpillFile> spillFiles,
    Runnable checkCanceled,
    boolean countsStatuses) {
  public MatchContext(MemoryBudget budget, Supplier<SpillFile> spillFiles, Runnable checkCanceled) {
    this(budget, spillFiles, checkCanceled, MatchWatch.isOpen());
  }

  /** Whether a match must find out why a left row has no winner. */
  public boolean needsStatuses(MatchOptions options) {
    return countsStatuses || options.audit();
  }

  /** The budget and the spill folder of this JVM. */
  public static MatchContext shared(Runnable checkCanceled) {
    return new MatchContext(MemoryBudget.shared(), SpillFile::create, checkCanceled);
  }

  /** Checks for a cancel once in many calls with consecutive counts. */
  public void poll(long count) {
    if ((count & 0x3ff) == 0) {
      checkCanceled.run();
    }
  }
}
