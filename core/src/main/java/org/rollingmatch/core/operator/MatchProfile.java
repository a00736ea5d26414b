package org.rollingmatch.core.operator;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchWatch;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.memory.MemoryBudget;
import org.rollingmatch.core.memory.SpillFile;
import org.rollingmatch.core.scan.MatchCursor;

/** Collects the work of the matches on one thread, from its opening until it is closed. */
public final class MatchProfile implements AutoCloseable {
  private static final ThreadLocal<@Nullable MatchProfile> OPEN = new ThreadLocal<>();

  /** How many rows were read of each input, and given. */
  public record Rows(long left, long master, long output) {}

  /**
   * The work of one match, over all its runs.
   *
   * @param master its name
   * @param path that of the last run
   * @param nanos from asking for the first input row until the result was ready
   */
  public record Work(
      String master, int runs, Rows rows, String path, long nanos, long spilledBytes) {
    private Work plus(Work later) {
      return new Work(
          master,
          runs + later.runs,
          new Rows(
              rows.left + later.rows.left,
              rows.master + later.rows.master,
              rows.output + later.rows.output),
          later.path,
          nanos + later.nanos,
          spilledBytes + later.spilledBytes);
    }

    /** As EXPLAIN ANALYZE shows it. */
    public String describe() {
      return String.format(
          Locale.ROOT,
          "Ran(%sleftRows=[%d], masterRows=[%d], outputRows=[%d], path=[%s], milliseconds=[%.1f],"
              + " spilledBytes=[%d])",
          runs == 1 ? "" : "times=[" + runs + "], ",
          rows.left,
          rows.master,
          rows.output,
          path,
          nanos / 1e6,
          spilledBytes);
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
      end(
          match,
          result.open(),
          new Rows(result.leftRows, result.masterRows, result.size()),
          result.storage().name().toLowerCase(Locale.ROOT).replace('_', ' '));
    }

    /** The same for a {@link MatchOperator#stream}, as it is closed. */
    public void end(Object match, MatchCursor stream, Rows rows) {
      end(match, stream, rows, "streamed");
    }

    private void end(Object match, MatchCursor cursor, Rows rows, String path) {
      cursor.report(match);
      if (profile != null) {
        if (!profile.work.containsKey(match)) {
          profile.matches.add(match);
        }
        profile.work.merge(
            match,
            new Work(
                cursor.masterName(),
                1,
                rows,
                path,
                System.nanoTime() - start,
                files.stream().mapToLong(SpillFile::size).sum()),
            Work::plus);
      }
    }
  }

  private final IdentityHashMap<Object, Work> work = new IdentityHashMap<>();
  private final List<Object> matches = new ArrayList<>();

  public MatchProfile() {
    OPEN.set(this);
  }

  /** Empty if the match did not run. */
  public Optional<Work> of(Object match) {
    return Optional.ofNullable(work.get(match));
  }

  /** That of each match which ran, in the order in which they first ended. */
  public List<Work> all() {
    return matches.stream().flatMap(match -> of(match).stream()).toList();
  }

  @Override
  public void close() {
    OPEN.remove();
  }
}
