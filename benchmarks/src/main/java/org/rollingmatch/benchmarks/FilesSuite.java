package org.rollingmatch.benchmarks;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;

/** From two CSV files to the last fetched row, with a new connection each time, against DuckDB. */
final class FilesSuite implements Suite {
  @Override
  public void run(Bench bench) throws Exception {
    for (Workload workload : bench.chosen(Workloads.standard(bench.scale()))) {
      Path folder = CsvFiles.write(workload, Bench.emptyFolder("files"));
      Checksum expected = Reference.of(workload).checksum();
      bench.time(
          workload.name(),
          Bench.OURS,
          expected,
          () -> {
            try (Connection connection =
                DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
              return Checksum.ofRows(connection, workload.clause());
            }
          });
      bench.time(workload.name(), DuckDb.NAME, expected, () -> DuckDb.onFiles(workload, folder));
    }
  }
}
