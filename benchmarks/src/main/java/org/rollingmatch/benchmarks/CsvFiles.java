package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.rollingmatch.benchmarks.Workload.Input;

/** A workload as {@code l.csv} and {@code m.csv}. None of its values needs quotes. */
final class CsvFiles {
  private CsvFiles() {}

  static Path write(Workload workload, Path folder) throws IOException {
    try (Writer left = Files.newBufferedWriter(folder.resolve("l.csv"));
        Writer master = Files.newBufferedWriter(folder.resolve("m.csv"))) {
      left.write("k,t\n");
      for (int row = 0; row < workload.left().rows(); row++) {
        left.write(line(workload, workload.left(), row) + "\n");
      }
      master.write("k,t,v\n");
      for (int row = 0; row < workload.master().rows(); row++) {
        long payload = workload.payload().applyAsLong(row);
        master.write(line(workload, workload.master(), row) + "," + payload + "\n");
      }
    }
    return folder;
  }

  private static String line(Workload workload, Input input, int row) {
    return workload.key(input, row) + "," + workload.time(input, row);
  }
}
