package org.rollingmatch.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.rand;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** One key of many rows, where the master holds each multiple of ten twice. */
class ScaleTest {
  private static final int ROWS = 60_000;
  private static final AtomicInteger FAILED_TASKS = new AtomicInteger();

  private final SparkSession spark = Sessions.local();

  static Dataset<Row> match(SparkSession spark) {
    return RollingMatch.match(
        spark.range(ROWS).selectExpr("id AS t").repartition(3),
        spark.range(ROWS / 5).selectExpr("id DIV 2 * 10 AS t", "'row ' || id AS v", "id"),
        "",
        "t",
        "keep_by=id DESC",
        "var=v");
  }

  /** Checks every row, and gives the number of rows that each task matched. */
  static List<Long> verify(Dataset<Row> result) {
    List<Row> tasks =
        result
            .withColumn("task", spark_partition_id())
            .selectExpr("task", "int(v <=> 'row ' || (t DIV 10 * 2 + 1)) AS is_right", "1 AS one")
            .groupBy("task")
            .sum("one", "is_right")
            .collectAsList();
    assertThat(tasks.stream().mapToLong(row -> row.getLong(1)).sum()).isEqualTo(ROWS);
    assertThat(tasks.stream().mapToLong(row -> row.getLong(2)).sum()).isEqualTo(ROWS);
    return tasks.stream().map(row -> row.getLong(1)).toList();
  }

  @Test
  void aSplitSharesOneKeyAmongTheTasks() {
    assertThat(verify(match(spark))).hasSize(1);
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1000);
    assertThat(verify(match(spark))).hasSize(3).allMatch(rows -> rows < ROWS / 2);
  }

  @Test
  void aRetriedTaskGivesTheSameRows() {
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1000);
    UDF1<Long, Long> failsOnce =
        time -> {
          if (time == ROWS / 2 && TaskContext.get().attemptNumber() == 0) {
            FAILED_TASKS.incrementAndGet();
            throw new IllegalStateException("a lost task");
          }
          return time;
        };
    verify(match(spark).withColumn("t", udf(failsOnce, DataTypes.LongType).apply(col("t"))));
    assertThat(FAILED_TASKS).hasValue(1);
  }

  @Test
  void anInputThatDiffersOnEachReadIsNotSplit() {
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1);
    Dataset<Row> random = spark.range(100).select(rand().as("t"));
    Dataset<Row> result = RollingMatch.match(random, random, "", "t");
    assertThat(result.select(spark_partition_id()).distinct().count()).isEqualTo(1);
  }

  @Test
  void aBadSettingIsRefused() {
    spark.conf().set(RollingMatch.SPLIT_EVERY, "1m");
    assertThatThrownBy(() -> match(spark)).hasMessageContaining("splitEvery is '1m'");
  }
}
