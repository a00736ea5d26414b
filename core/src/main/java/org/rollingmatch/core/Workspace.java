package org.rollingmatch.core;

import java.util.function.Supplier;

/**
 * What a match may use while it runs.
 *
 * @param checkCanceled throws to stop the match; called often, on the caller's thread
 */
public record Workspace(
    MemoryBudget budget, Supplier<SpillFile> spillFiles, Runnable checkCanceled) {

  /** The budget and the spill folder of this JVM. */
  public static Workspace shared(Runnable checkCanceled) {
    return new Workspace(MemoryBudget.shared(), SpillFile::create, checkCanceled);
  }

  /** Checks for a cancel once in many calls with consecutive counts. */
  void poll(long count) {
    if ((count & 0x3ff) == 0) {
      checkCanceled.run();
    }
  }
}
