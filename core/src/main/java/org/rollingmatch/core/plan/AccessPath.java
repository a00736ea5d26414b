package org.rollingmatch.core.plan;

/** How the master's rows reach the operator. The result never depends on it. */
public enum AccessPath {
  /** Read the whole master. */
  SCAN,
  /** Read only the neighbours of each left row, through an index on the keys and roll value. */
  INDEX_PROBES;

  /** What a probe costs, in master rows scanned. See docs/performance.md for the measurement. */
  private static final double PROBE_COST = 40;

  /** The cheaper path. Probes need a fitting index. */
  public static AccessPath cheapest(double leftRows, double masterRows, boolean indexed) {
    boolean probes = INDEX_PROBES.cost(leftRows, masterRows) < SCAN.cost(leftRows, masterRows);
    return indexed && probes ? INDEX_PROBES : SCAN;
  }

  /** The estimated cost, in rows scanned. */
  public double cost(double leftRows, double masterRows) {
    return leftRows + (this == SCAN ? masterRows : leftRows * PROBE_COST);
  }
}
