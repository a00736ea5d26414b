package org.rollingmatch.benchmarks;

import java.time.Duration;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * The table function against Spark's own ASOF JOIN ({@code spark}), in aggregate form on cached
 * tables, with one task slot for each core. {@code split} is ours with each key split into ranges.
 */
final class SparkSuite implements Suite {
  private static final String SPLIT_EVERY = "spark.rollingmatch.splitEvery";
  private static final String ASOF =
      "SELECT m.v FROM l LEFT ASOF JOIN m MATCH_CONDITION (l.t >= m.t) ON l.k = m.k";

  @Override
  public void run(Bench bench) throws Exception {
    bench.warmUpFor(Duration.ofSeconds(12));
    Workload oneKey =
        Workloads.shuffled("one-key", Workloads.rows(20_000, bench.scale()), random -> 0);
    try (SparkSession spark = session()) {
      for (Workload workload : bench.chosen(List.of(Workloads.shuffled(bench.scale()), oneKey))) {
        String folder = CsvFiles.write(workload, Bench.emptyFolder("spark")).toString();
        spark.catalog().clearCache();
        cache(spark, "l", "k INT, t BIGINT", folder);
        cache(spark, "m", "k INT, t BIGINT, v INT", folder);
        Checksum expected = Reference.of(workload).checksum();
        String ours =
            "SELECT v FROM rolling_match(TABLE(l), TABLE(m), " + workload.arguments() + ")";
        bench.time(workload.name(), Bench.OURS, expected, () -> checksum(spark, ours));
        spark.conf().set(SPLIT_EVERY, Math.max(1, workload.left().rows() / 4));
        bench.time(workload.name(), "split", expected, () -> checksum(spark, ours));
        spark.conf().unset(SPLIT_EVERY);
        bench.time(workload.name(), "spark", expected, () -> checksum(spark, ASOF));
      }
    }
  }

  private static SparkSession session() {
    return SparkSession.builder()
        .master("local[*]")
        .config("spark.sql.extensions", "org.rollingmatch.spark.RollingMatchExtensions")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.driver.bindAddress", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.sql.warehouse.dir", Bench.TARGET.resolve("warehouse").toString())
        .config("spark.sql.shuffle.partitions", 2L * Runtime.getRuntime().availableProcessors())
        .config("spark.sql.join.asofJoin.enabled", true)
        .getOrCreate();
  }

  private static void cache(SparkSession spark, String table, String columns, String folder) {
    Dataset<Row> rows =
        spark.read().schema(columns).option("header", true).csv(folder + "/" + table + ".csv");
    rows.cache().count();
    rows.createOrReplaceTempView(table);
  }

  private static Checksum checksum(SparkSession spark, String sql) {
    Row row = spark.sql(Checksum.aggregate(sql)).collectAsList().get(0);
    return new Checksum(row.getLong(0), row.getLong(1), row.getLong(2));
  }
}
