package org.rollingmatch.core.plan;

import java.util.List;
import java.util.stream.Stream;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchOptions.Side;
import org.rollingmatch.core.MatchWatch;
import org.rollingmatch.core.Shortcut;

/** How the master's rows reach the operator. The result never depends on it. */
public enum AccessPath {
  /** Read the whole master. */
  SCAN,
  /** Read only the neighbours of each left row, or the rows of its key, through an index. */
  INDEX_PROBES;

  /** What a probe costs, in master rows scanned. See docs/performance.md for the measurement. */
  private static final double PROBE_COST = 40;

  /** The cheaper path. Probes need a fitting index. */
  public static AccessPath cheapest(double leftRows, double masterRows, boolean indexed) {
    boolean probes = INDEX_PROBES.cost(leftRows, masterRows) < SCAN.cost(leftRows, masterRows);
    return indexed && probes ? INDEX_PROBES : SCAN;
  }

  /** The most left rows for which probes are cheaper than a scan. */
  public static long mostProbes(double masterRows) {
    return (long) (masterRows / PROBE_COST);
  }

  /**
   * The probes that find all the master rows that a match needs, each as the way in which a
   * master's roll value compares with the left's. A probe gives every row at the closest such
   * value. There are none if the match needs further rows.
   *
   * @param pairTest whether ON has a term, other than a key, that needs both rows
   */
  public static List<String> probes(MatchOptions options, boolean pairTest) {
    if (!Shortcut.INDEX_PROBES.isOn() || !needsOnlyNeighbours(options, pairTest)) {
      return List.of();
    } else if (options.audit() || MatchWatch.isOpen() || options.ends().isPresent()) {
      return options.strictly() ? List.of("<", ">", "<=") : List.of("<=", ">");
    }
    String orEqual = options.strictly() ? "" : "=";
    return Stream.of(Side.values())
        .filter(options::reaches)
        .map(side -> (side == Side.BACK ? "<" : ">") + orEqual)
        .toList();
  }

  private static boolean needsOnlyNeighbours(MatchOptions options, boolean pairTest) {
    boolean needsUnusedRows =
        switch (OutputRows.of(options)) {
          case EACH_LEFT_ROW, SOME_LEFT_ROWS, REPEATED_LEFT_ROWS -> false;
          case ALSO_UNUSED_ROWS -> true;
        };
    return switch (Contributors.of(options, pairTest)) {
      case NEIGHBOURS -> !needsUnusedRows;
      case CLOSEST_UNENDED, CLOSEST_PASSING, WINDOW, PASSING_WINDOW -> false;
    };
  }

  /** The estimated cost, in rows scanned. */
  public double cost(double leftRows, double masterRows) {
    return leftRows + (this == SCAN ? masterRows : leftRows * PROBE_COST);
  }
}
