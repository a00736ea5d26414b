package org.rollingmatch.core.memory;

import java.util.function.Supplier;

/**
 * What a match may use while it runs.
 *
 * @param checkCanceled throws to stop the match; called often, on the caller's thread
 */
public record MatchContext(
    MemoryBudget budget, Supplier<SpillFile> spillFiles, Runnable checkCanceled) {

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
