package org.rollingmatch.benchmarks;

/** The operator on columns in memory, against DuckDB and QuestDB on loaded tables. */
final class OperatorSuite implements Suite {
  @Override
  public void run(Bench bench) throws Exception {
    for (Workload workload : bench.chosen(Workloads.standard(bench.scale()))) {
      Reference reference = Reference.of(workload);
      ColumnOperator.time(bench, workload, reference);
      DuckDb.timeOnTables(bench, workload, reference.checksum());
      QuestDb.time(bench, workload, reference.checksum());
    }
  }
}
