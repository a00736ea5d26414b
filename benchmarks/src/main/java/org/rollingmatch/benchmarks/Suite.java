package org.rollingmatch.benchmarks;

/** A set of measurements. {@code benchmarks/run sql} runs the class {@code SqlSuite}, and so on. */
interface Suite {
  void run(Bench bench) throws Exception;
}
