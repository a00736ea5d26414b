package org.rollingmatch.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Times the cells that the user chose, checks every run's result, and prints a line for each. */
final class Bench {
  static final Path TARGET = Path.of("benchmarks", "target").toAbsolutePath();

  /** The contender that the others are compared with. It runs first. */
  static final String OURS = "ours";

  private static final String LINE = "%-22s %-12s %12s %12s%n";

  private record Cell(String workload, String contender, double millis) {}

  private final double scale;
  private final int runs;
  private final boolean warmUp;
  private final Set<String> workloads;
  private final Set<String> contenders;
  private final Set<String> offeredWorkloads = new LinkedHashSet<>();
  private final Set<String> offeredContenders = new LinkedHashSet<>();
  private final List<Cell> cells = new ArrayList<>();
  private double warmUpMillis = 1500;

  /** An empty set chooses everything. */
  Bench(double scale, int runs, boolean warmUp, Set<String> workloads, Set<String> contenders) {
    this.scale = scale;
    this.runs = runs;
    this.warmUp = warmUp;
    this.workloads = Set.copyOf(workloads);
    this.contenders = Set.copyOf(contenders);
  }

  double scale() {
    return scale;
  }

  /** Sets how long each cell runs before it is timed, for an engine with much code to compile. */
  void warmUpFor(Duration time) {
    warmUpMillis = (double) time.toMillis();
  }

  boolean wantsWorkload(String name) {
    offeredWorkloads.add(name);
    return workloads.isEmpty() || workloads.contains(name);
  }

  List<Workload> chosen(List<Workload> all) {
    return all.stream().filter(workload -> wantsWorkload(workload.name())).toList();
  }

  /** Whether a contender is chosen, and so worth loading data for. */
  boolean wants(String contender) {
    offeredContenders.add(contender);
    return contenders.isEmpty() || contenders.contains(contender);
  }

  /** Warms a cell up, and records the median of its runs. */
  void time(String workload, String contender, Checksum expected, Callable<Checksum> trial)
      throws Exception {
    if (wants(contender)) {
      measure(workload, contender, expected, trial, runs);
    }
  }

  /** Records one run after the warm-up, for a cell that takes many seconds. */
  void timeSlow(String workload, String contender, Checksum expected, Callable<Checksum> trial)
      throws Exception {
    if (wants(contender)) {
      measure(workload, contender, expected, trial, 1);
    }
  }

  /**
   * As {@link #time}; but if the first run takes many seconds, no warm-up would change much, and it
   * is the only one.
   */
  void timeUnlessSlow(
      String workload, String contender, Checksum expected, Callable<Checksum> trial)
      throws Exception {
    double first = once(workload + ", " + contender, expected, trial);
    if (first > 10_000) {
      add(workload, contender, first);
    } else {
      time(workload, contender, expected, trial);
    }
  }

  private void measure(
      String workload, String contender, Checksum expected, Callable<Checksum> trial, int times)
      throws Exception {
    String cell = workload + ", " + contender;
    System.gc();
    double spent = 0;
    while (warmUp && spent < warmUpMillis) {
      spent += once(cell, expected, trial);
    }
    double[] millis = new double[times];
    for (int run = 0; run < times; run++) {
      millis[run] = once(cell, expected, trial);
    }
    Arrays.sort(millis);
    add(workload, contender, (millis[(times - 1) / 2] + millis[times / 2]) / 2);
  }

  /** The milliseconds of one checked run. */
  static double once(String cell, Checksum expected, Callable<Checksum> trial) throws Exception {
    long start = System.nanoTime();
    Checksum actual = trial.call();
    double millis = (System.nanoTime() - start) / 1e6;
    if (!actual.equals(expected)) {
      throw new IllegalStateException(cell + ": expected " + expected + ", got " + actual);
    }
    return millis;
  }

  /** Records a time that the suite has measured itself. */
  void add(String workload, String contender, double millis) {
    if (cells.isEmpty()) {
      System.out.printf(LINE, "workload", "contender", "ms", "times ours");
    }
    String ratio =
        cells.stream()
            .filter(cell -> cell.workload().equals(workload) && cell.contender().equals(OURS))
            .map(ours -> decimal(millis / ours.millis()))
            .findFirst()
            .orElse("");
    cells.add(new Cell(workload, contender, millis));
    System.out.printf(LINE, workload, contender, decimal(millis), ratio);
  }

  boolean isEmpty() {
    return cells.isEmpty();
  }

  String choices() {
    return "Workloads: " + offeredWorkloads + ". Contenders: " + offeredContenders + ".";
  }

  String tsv() {
    StringBuilder text = new StringBuilder("workload\tcontender\tmilliseconds\n");
    for (Cell cell : cells) {
      text.append(cell.workload() + "\t" + cell.contender() + "\t" + decimal(cell.millis()) + "\n");
    }
    return text.toString();
  }

  /** A folder under {@code target/data}, without whatever an earlier run left there. */
  static Path emptyFolder(String name) throws IOException {
    Path folder = folder(name);
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
    return folder(name);
  }

  /** A folder under {@code target/data}. */
  static Path folder(String name) throws IOException {
    return Files.createDirectories(TARGET.resolve("data").resolve(name));
  }

  private static String decimal(double number) {
    return String.format(Locale.ROOT, "%.2f", number);
  }
}
