package org.rollingmatch.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.Feature;
import org.rollingmatch.testkit.Scenario;

/**
 * A standalone master, two workers and two executor processes, on loopback. The executors get our
 * code from the shipped jar alone.
 */
class ClusterIT {
  @Test
  void twoExecutorsShareASplitKey() throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    Files.createDirectories(home.resolve("jars"));
    Files.writeString(home.resolve("RELEASE"), "");
    String sparkAlone =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .filter(entry -> entry.endsWith(".jar"))
            .filter(entry -> !new File(entry).getName().startsWith("rolling-match"))
            .collect(joining(File.pathSeparator));
    try (SparkSession spark =
        Sessions.builder("local-cluster[2, 1, 1024]")
            .config("spark.jars", System.getProperty("shipped.jar"))
            .config("spark.executor.extraClassPath", sparkAlone)
            .config("spark.cores.max", 2)
            .config("spark.scheduler.minRegisteredResourcesRatio", 1)
            .config("spark.scheduler.maxRegisteredResourcesWaitingTime", "2min")
            .config(RollingMatch.SPLIT_EVERY, 1000)
            .getOrCreate()) {
      Dataset<Row> result = ScaleTest.match(spark);
      assertThat(ScaleTest.verify(result)).hasSize(3);
      String process = "reflect('java.lang.System', 'getProperty', 'user.dir')";
      assertThat(result.selectExpr(process).distinct().count()).isEqualTo(2);
      SparkCheck.check(spark, Scenario.random(1, Feature.spark()));
    }
  }
}
