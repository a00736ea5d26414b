package org.rollingmatch.benchmarks;

/** The operator against DuckDB, on awkward keys, types and orders. */
final class ShapesSuite implements Suite {
  @Override
  public void run(Bench bench) throws Exception {
    for (Workload workload : bench.chosen(Workloads.shapes(bench.scale()))) {
      Reference reference = Reference.of(workload);
      ColumnOperator.time(bench, workload, reference);
      DuckDb.timeOnTables(bench, workload, reference.checksum());
    }
  }
}
