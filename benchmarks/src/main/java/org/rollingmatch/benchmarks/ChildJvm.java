package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs a class's main method in a JVM of its own, with this one's class path and a limited heap.
 */
final class ChildJvm {
  private ChildJvm() {}

  static void run(String heap, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx" + heap,
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    command.addAll(List.of(arguments));
    int status = new ProcessBuilder(command).inheritIO().start().waitFor();
    if (status != 0) {
      throw new IllegalStateException("exit status " + status + " from " + List.of(arguments));
    }
  }

  /** Runs one that writes a checksum to the file which it is given before the other arguments. */
  static Checksum checksum(String heap, Class<?> main, String... arguments)
      throws IOException, InterruptedException {
    Path file = Bench.emptyFolder("child").resolve("checksum");
    run(
        heap,
        main,
        Stream.concat(Stream.of(file.toString()), Stream.of(arguments)).toArray(String[]::new));
    return Checksum.read(file);
  }
}
