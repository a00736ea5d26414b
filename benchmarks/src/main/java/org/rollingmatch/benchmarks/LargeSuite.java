package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.Callable;

/**
 * 20,000,000 shuffled rows a side in a heap of 256 MB: the clause ({@code ours}) and the {@code
 * function} on a file database, and the clause on CSV {@code files}. Each runs once, in a JVM of
 * its own, whose start is on the clock. The data stays in {@code target/data} for the next run.
 */
final class LargeSuite implements Suite {
  /** Writes data into an empty folder. */
  private interface Generator {
    void fill(Path folder) throws IOException, SQLException;
  }

  @Override
  public void run(Bench bench) throws Exception {
    Workload workload = Workloads.shuffled(10 * bench.scale());
    if (!bench.wantsWorkload(workload.name())) {
      return;
    }
    String prefix = "large-" + workload.left().rows();
    Path reference =
        generated(
            prefix + "-reference",
            folder -> Reference.of(workload).checksum().write(folder.resolve("checksum")));
    Checksum expected = Checksum.read(reference.resolve("checksum"));
    Callable<String> database =
        () -> {
          Path folder =
              generated(
                  prefix + "-h2",
                  empty -> H2Tables.create(empty.resolve("h2").toString(), workload).close());
          return H2Tables.url(folder.resolve("h2") + ";LAZY_QUERY_EXECUTION=TRUE");
        };
    Callable<String> files =
        () ->
            "jdbc:rollingmatch:files:"
                + generated(prefix + "-csv", folder -> CsvFiles.write(workload, folder));
    time(bench, Bench.OURS, expected, database, workload.clause());
    time(bench, "function", expected, database, workload.function());
    time(bench, "files", expected, files, workload.clause());
  }

  private static void time(
      Bench bench, String contender, Checksum expected, Callable<String> source, String sql)
      throws Exception {
    if (bench.wants(contender)) {
      String url = source.call();
      bench.add(
          "shuffled",
          contender,
          Bench.once(
              contender, expected, () -> ChildJvm.checksum("256m", LargeSuite.class, url, sql)));
    }
  }

  private static Path generated(String name, Generator generator) throws IOException, SQLException {
    Path done = Bench.folder(name).resolve(".complete");
    if (!Files.exists(done)) {
      System.err.println("Generating " + name);
      generator.fill(Bench.emptyFolder(name));
      Files.createFile(done);
    }
    return Bench.folder(name);
  }

  /** The child JVM, given a file for the checksum, a URL and a query. */
  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(args[1])) {
      Checksum.ofRows(connection, args[2]).write(Path.of(args[0]));
    }
  }
}
