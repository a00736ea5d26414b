package org.rollingmatch.benchmarks;

import java.util.List;
import java.util.function.LongUnaryOperator;
import org.rollingmatch.benchmarks.Workload.Input;
import org.rollingmatch.benchmarks.Workload.Match;
import org.rollingmatch.benchmarks.Workload.Types;

/** The benchmark data. The scale multiplies the rows, except the 1,000 left rows of lookup. */
final class Workloads {
  private static final long PRIME = 67_108_859;

  private Workloads() {}

  static List<Workload> standard(double scale) {
    Workload clinical = clinical(scale);
    return List.of(
        ticks(scale),
        shuffled(scale),
        clinical,
        clinical.as("clinical-near", Match.NEAR),
        lookup(scale));
  }

  /** Inputs on which an algorithm that is tuned for the standard ones might fall off a cliff. */
  static List<Workload> shapes(double scale) {
    int rows = rows(2_000_000, scale);
    Workload ticks = ticks(scale);
    Workload shuffled = shuffled(scale);
    return List.of(
        // Key n has a share of about 1/n²: half of all rows have one key.
        shuffled("skewed", rows, random -> PRIME / (random + 1)),
        shuffled("one-key", rows, random -> 0),
        new Workload(
            "distinct-keys",
            Types.NUMBERS,
            Match.BACK,
            new Input(rows, i -> hash(rows - 1 - i, 1), shuffled.left().time()),
            new Input(rows, j -> hash(j, 1), shuffled.master().time()),
            Workloads::payload),
        // Duplicates share a payload, since peers may take any of them.
        new Workload(
            "duplicates",
            Types.NUMBERS,
            Match.BACK,
            new Input(rows, i -> hash(i, 4) % 100, i -> hash(i, 5) % 200),
            new Input(rows, j -> hash(j, 1) % 100, j -> hash(j, 2) % 100 * 2),
            j -> hash(j, 1) % 100 * 100 + hash(j, 2) % 100),
        new Workload(
            "text-timestamps",
            Types.TEXT_KEY_AND_TIMESTAMP,
            Match.BACK,
            shuffled.left(),
            shuffled.master(),
            Workloads::payload),
        new Workload(
            "reversed",
            Types.NUMBERS,
            Match.BACK,
            ticks.left().reversed(),
            ticks.master().reversed(),
            Workloads::payload));
  }

  /** Trades and quotes, in time order. */
  static Workload ticks(double scale) {
    Input left =
        new Input(rows(1_000_000, scale), i -> hash(i, 4) % 1000, i -> 50L * i + hash(i, 5) % 50);
    Input master =
        new Input(rows(5_000_000, scale), j -> hash(j, 1) % 1000, j -> 10L * j + hash(j, 2) % 10);
    return new Workload("ticks", Types.NUMBERS, Match.BACK, left, master, Workloads::payload);
  }

  /** A few questions to the quotes. */
  static Workload lookup(double scale) {
    Input master = ticks(scale).master();
    Input left = new Input(1000, i -> hash(i, 4) % 1000, i -> leftTime(i) % (10L * master.rows()));
    return new Workload("lookup", Types.NUMBERS, Match.BACK, left, master, Workloads::payload);
  }

  /** Ten rows a side for each subject, whose days are out of order. */
  static Workload clinical(double scale) {
    int rows = rows(1_000_000, scale);
    Input left = new Input(rows, i -> i / 10, i -> hash(i, 5) % 330);
    Input master = new Input(rows, j -> j / 10, j -> 15 + 30 * (7L * j % 10) + hash(j, 2) % 25);
    return new Workload("clinical", Types.TEXT_KEY, Match.BACK, left, master, Workloads::payload);
  }

  static Workload shuffled(double scale) {
    return shuffled("shuffled", rows(2_000_000, scale), random -> random % 10_000);
  }

  /** Rows in no order, each with the key that a random number gives. No time repeats. */
  static Workload shuffled(String name, int rows, LongUnaryOperator key) {
    Input left = new Input(rows, i -> key.applyAsLong(hash(i, 4)), Workloads::leftTime);
    Input master =
        new Input(
            rows, j -> key.applyAsLong(hash(j, 1)), j -> 1000 * hash(j, 2) + hash(j, 6) % 1000);
    return new Workload(name, Types.NUMBERS, Match.BACK, left, master, Workloads::payload);
  }

  static int rows(int atScaleOne, double scale) {
    return Math.toIntExact(Math.max(1, Math.round(atScaleOne * scale)));
  }

  private static long payload(int j) {
    return hash(j, 3) % 1_000_000;
  }

  private static long leftTime(int i) {
    return 1000 * hash(i, 5) + hash(i, 7) % 1000;
  }

  /** A cube modulo the prime, which is one-to-one below it. */
  private static long hash(long row, int salt) {
    long a = ((row + 1) * (40_503 + 1000L * salt) + 1_000_003L * salt) % PRIME;
    return a * a % PRIME * a % PRIME;
  }
}
