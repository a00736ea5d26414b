package org.rollingmatch.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.dayofmonth;
import static org.apache.spark.sql.functions.spark_partition_id;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT rand() t FROM range(50)                                           | 1
          SELECT id t FROM range(99) LIMIT 50                                      | 1
          SELECT first(id) t FROM range(99) GROUP BY id % 50                       | 1
          SELECT sum(id / 7) t FROM range(99) GROUP BY id % 50                     | 1
          SELECT id + row_number() OVER (ORDER BY 1) * 99 t FROM range(50)         | 1
          SELECT id t FROM range(99) WHERE id IN (SELECT id FROM range(99) LIMIT 50) | 1
          SELECT max(id) t, count(*) n FROM range(99) GROUP BY id % 50             | 3
          SELECT t FROM rolling_match(TABLE(SELECT id t FROM range(50)), TABLE(SELECT 1 t), '', 't') | 3
          """)
  void onlyAnInputThatIsTheSameOnEachReadIsSplit(String sql, int tasks) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1);
    Dataset<Row> plain = spark.sql("SELECT id t FROM range(50)");
    assertThat(tasks(spark.sql(sql), plain)).isEqualTo(tasks);
    assertThat(tasks(plain, spark.sql(sql))).isEqualTo(tasks);
  }

  @Test
  void aStoredInputIsSplit(@TempDir Path folder) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1);
    Dataset<Row> some = spark.sql("SELECT id t FROM range(99) LIMIT 50");
    String files = folder.resolve("some").toString();
    some.write().parquet(files);
    assertThat(tasks(some.localCheckpoint(), spark.read().parquet(files))).isEqualTo(3);
  }

  @Test
  void aThirdSplitInARowIsLeftOut() {
    spark.conf().set(RollingMatch.SPLIT_EVERY, 1);
    Dataset<Row> plain = spark.sql("SELECT id t FROM range(50)");
    Dataset<Row> twice =
        RollingMatch.match(RollingMatch.match(plain, plain, "", "t"), plain, "", "t");
    assertThat(Rereading.obstacle(Catalyst.plan(twice))).hasValue("two split matches in a row");
  }

  private static long tasks(Dataset<Row> left, Dataset<Row> master) {
    return RollingMatch.match(left, master, "", "t")
        .select(spark_partition_id())
        .distinct()
        .count();
  }

  @ParameterizedTest
  @CsvSource({"0", "1", "5"})
  void aDateEndLastsItsWholeDayInEveryRange(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    Dataset<Row> hours =
        spark.sql(
            "SELECT timestampadd(HOUR, id, TIMESTAMP_NTZ '2024-01-01 00:00:00') t FROM range(120)");
    Dataset<Row> doses =
        spark.sql(
            """
            SELECT date(t) t, date(stop) stop, v FROM VALUES ('2024-01-01', '2024-01-04', 'long'),
              ('2024-01-02', '2024-01-02', 'short'), ('2024-01-03', '2024-01-01', 'never') d(t, stop, v)
            """);
    Dataset<Row> days =
        RollingMatch.match(hours, doses, "", "t", "through=stop")
            .groupBy(dayofmonth(col("t")), col("v"))
            .count();
    assertThat(days.collectAsList())
        .extracting(row -> row.mkString(" "))
        .containsExactlyInAnyOrder(
            "1 long 24", "2 short 24", "3 long 24", "4 long 24", "5 null 24");
  }

  @Test
  void aBadSettingIsRefused() {
    spark.conf().set(RollingMatch.SPLIT_EVERY, "1m");
    assertThatThrownBy(() -> match(spark)).hasMessageContaining("splitEvery is '1m'");
  }
}
