package org.rollingmatch.core;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what the matches on one thread did, from its opening until it is closed. */
public final class MatchWatch implements AutoCloseable {
  private static final ThreadLocal<@Nullable MatchWatch> OPEN = new ThreadLocal<>();

  /**
   * One match, over all its runs.
   *
   * @param statuses how many left rows had each status. Those that none had are left out
   */
  public record Tally(String master, MatchOptions options, Map<MatchStatus, Long> statuses) {
    private Tally plus(Tally later) {
      Map<MatchStatus, Long> sums = new EnumMap<>(MatchStatus.class);
      sums.putAll(statuses);
      later.statuses.forEach((status, rows) -> sums.merge(status, rows, Long::sum));
      return new Tally(master, options, sums);
    }
  }

  private final Map<Object, Tally> tallies = new LinkedHashMap<>();

  public MatchWatch() {
    OPEN.set(this);
  }

  /** Whether a match that runs on this thread must find out each left row's status. */
  public static boolean isOpen() {
    return OPEN.get() != null;
  }

  /** Notes a run. {@code match} is any object that is the same for each run of one match. */
  public static void report(Object match, Supplier<Tally> run) {
    MatchWatch watch = OPEN.get();
    if (watch != null) {
      watch.tallies.merge(match, run.get(), Tally::plus);
    }
  }

  /** The matches, in the order in which they first ended. */
  public List<Tally> tallies() {
    return List.copyOf(tallies.values());
  }

  @Override
  public void close() {
    OPEN.remove();
  }
}
