package org.rollingmatch.core.operator;

import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchWatch;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;

/** Collects the work of the matches on one thread, from its opening until it is closed. */
public final class MatchProfile implements AutoCloseable {
  private static final ThreadLocal<@Nullable MatchProfile> OPEN = new ThreadLocal<>();

  /**
   * The work of one match, over all its runs.
   *
   * @param storage that of the last run
   * @param nanos from asking for the first input row until the result was ready
   */
  public record Work(
      int runs,
      long leftRows,
      long masterRows,
      long outputRows,
      MatchResult.Storage storage,
      long nanos,
      long spilledBytes) {
    private Work plus(Work later) {
      return new Work(
          runs + later.runs,
          leftRows + later.leftRows,
          masterRows + later.masterRows,
          outputRows + later.outputRows,
          later.storage,
          nanos + later.nanos,
          spilledBytes + later.spilledBytes);
    }
  }

  /** One run of a match, which starts now. */
  public static final class Run {
    private final @Nullable MatchProfile profile = OPEN.get();
    private final long start = System.nanoTime();
    private final Queue<SpillFile> files = new ConcurrentLinkedQueue<>();

    /** The context for it, with the budget and the spill folder of this JVM. */
    public MatchContext context(Runnable checkCanceled) {
      return profile == null
          ? MatchContext.shared(checkCanceled)
          : new MatchContext(MemoryBudget.shared(), this::newFile, checkCanceled);
    }

    private SpillFile newFile() {
      SpillFile file = SpillFile.create();
      files.add(file);
      return file;
    }

    /**
     * Tells any profile and any {@link MatchWatch}. {@code match} is the same object for each run
     * of one match.
     */
    public void end(Object match, MatchResult result) {
      result.open().report(match);
      if (profile != null) {
        profile.work.merge(
            match,
            new Work(
                1,
                result.leftRows,
                result.masterRows,
                result.size(),
                result.storage(),
                System.nanoTime() - start,
                files.stream().mapToLong(SpillFile::size).sum()),
            Work::plus);
      }
    }
  }

  private final IdentityHashMap<Object, Work> work = new IdentityHashMap<>();

  public MatchProfile() {
    OPEN.set(this);
  }

  /** Empty if the match did not run. */
  public Optional<Work> of(Object match) {
    return Optional.ofNullable(work.get(match));
  }

  @Override
  public void close() {
    OPEN.remove();
  }
}
