package org.rollingmatch.benchmarks;

import java.nio.file.Files;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code benchmarks/run}. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true)
public final class Benchmarks implements Callable<Integer> {
  @Parameters(
      paramLabel = "SUITE",
      description =
          "operator, shapes, window, sql, postgresql, files, jobs, days, export, calcite, growth,"
              + " spill, large or spark")
  private String suite = "";

  @Option(names = "--scale", description = "Multiplies the rows. Default: ${DEFAULT-VALUE}.")
  private double scale = 1;

  @Option(names = "--runs", description = "Timed runs of each cell. Default: ${DEFAULT-VALUE}.")
  private int runs = 5;

  @Option(names = "--no-warm-up", description = "Skips the warm-up, to check results quickly.")
  private boolean cold;

  @Option(names = "--workload", split = ",", description = "Only these workloads.")
  private Set<String> workloads = Set.of();

  @Option(names = "--contender", split = ",", description = "Only these contenders.")
  private Set<String> contenders = Set.of();

  private Benchmarks() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Benchmarks()).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    if (!(scale > 0) || runs < 1) {
      return refuse("--scale and --runs must be above zero.");
    }
    Class<?> type = suite.matches("[a-z]+") ? suiteClass() : null;
    if (type == null) {
      return refuse("There is no suite '" + suite + "'. --help lists them.");
    }
    Bench bench = new Bench(scale, runs, !cold, workloads, contenders);
    type.asSubclass(Suite.class).getDeclaredConstructor().newInstance().run(bench);
    if (bench.isEmpty()) {
      return refuse("Nothing was measured. " + bench.choices());
    }
    Files.writeString(Bench.TARGET.resolve(suite + ".tsv"), bench.tsv());
    return 0;
  }

  private @Nullable Class<?> suiteClass() {
    String name = suite.substring(0, 1).toUpperCase(Locale.ROOT) + suite.substring(1) + "Suite";
    return Class.forName(getClass().getModule(), getClass().getPackageName() + "." + name);
  }

  private static int refuse(String reason) {
    System.err.println(reason);
    return CommandLine.ExitCode.USAGE;
  }
}
