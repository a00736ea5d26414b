package org.rollingmatch.benchmarks;

import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import org.rollingmatch.benchmarks.Workload.Match;
import org.rollingmatch.core.memory.MemoryBudget;

/**
 * What ten times the rows cost, through the clause on an in-memory H2: {@code ours} has 200,000
 * rows a side, and {@code tenfold} 2,000,000. Workloads named {@code -spilled} have a budget that
 * neither size fits. The {@link Cliffs} have a tenth of those rows, and the {@link LongStatements}
 * grow in length.
 */
final class GrowthSuite implements Suite {
  private static final String TENFOLD = "tenfold";

  @Override
  public void run(Bench bench) throws Exception {
    int rows = Workloads.rows(200_000, bench.scale());
    for (String contender : List.of(Bench.OURS, TENFOLD)) {
      Cliffs.time(bench, contender, contender.equals(TENFOLD) ? rows : rows / 10);
      int matches = Math.max(1, (int) (10 * Math.min(1, bench.scale())));
      LongStatements.time(bench, contender, contender.equals(TENFOLD) ? 10 * matches : matches);
      for (Workload workload : workloads(contender.equals(TENFOLD) ? 10 * rows : rows)) {
        String spilledName = workload.name() + "-spilled";
        boolean inMemory = bench.wantsWorkload(workload.name());
        boolean spilled = bench.wantsWorkload(spilledName);
        if (!bench.wants(contender) || !(inMemory || spilled)) {
          continue;
        }
        Checksum expected = Reference.of(workload).checksum();
        try (Connection connection = H2Tables.create("mem:", workload)) {
          Callable<Checksum> trial = () -> Checksum.ofRows(connection, workload.clause());
          if (inMemory) {
            bench.time(workload.name(), contender, expected, trial);
          }
          if (spilled) {
            // The smaller inputs alone take 40 bytes a row, as longs.
            bench.time(spilledName, contender, expected, () -> withBudget(32L * rows, trial));
          }
        }
      }
    }
  }

  private static List<Workload> workloads(int rows) {
    return List.of(
        Workloads.shuffled("plain", rows, random -> random % 10_000),
        Workloads.shuffled("", rows, random -> 0).as("no-key", Match.BACK_WITHOUT_KEY),
        Workloads.shuffled("", rows, random -> random % 10).as("through", Match.THROUGH));
  }

  static Checksum withBudget(long bytes, Callable<Checksum> trial) throws Exception {
    String before = System.setProperty(MemoryBudget.PROPERTY, Long.toString(bytes));
    try {
      return trial.call();
    } finally {
      if (before == null) {
        System.clearProperty(MemoryBudget.PROPERTY);
      } else {
        System.setProperty(MemoryBudget.PROPERTY, before);
      }
    }
  }
}
