package org.rollingmatch.spark;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine;
import org.rollingmatch.testkit.around.JoinCheck;
import org.rollingmatch.testkit.around.Tables;
import org.rollingmatch.testkit.around.Target;

/** Random statements around the table function, against the same around joins. */
class MatchIsAJoinTest {
  private static final String COLUMNS =
      "n INT, k INT, s STRING, t INT, v INT, w STRING, x%s INT, r ARRAY<INT>, p STRUCT<f INT, g"
          + " INT>";

  @Test
  void spark() throws Exception {
    JoinCheck.run("Spark", Engine.SPARK, 10, MatchIsAJoinTest::open);
  }

  private static Target open(Tables tables) {
    SparkSession spark = Sessions.local();
    tables
        .rows()
        .forEach(
            (name, rows) ->
                spark
                    .createDataFrame(
                        rows.stream().map(MatchIsAJoinTest::sparkRow).toList(),
                        StructType.fromDDL(COLUMNS.formatted(name)))
                    .createOrReplaceTempView(name));
    return new Session(spark);
  }

  private static Row sparkRow(Tables.Row row) {
    List<Object> values = new ArrayList<>(row.values());
    values.add(Arrays.asList(row.n(), row.v()));
    values.add(RowFactory.create(row.n(), row.v()));
    return RowFactory.create(values.toArray());
  }

  private record Session(SparkSession spark) implements Target {
    @Override
    public void vary(Dice dice) {
      spark.conf().set(RollingMatch.SPLIT_EVERY, dice.oneIn(12) ? 3 : 0);
      spark.conf().set("spark.sql.shuffle.partitions", dice.between(1, 3));
      spark.conf().set("spark.sql.adaptive.enabled", dice.oneIn(2));
      spark.conf().set("spark.sql.autoBroadcastJoinThreshold", dice.oneIn(3) ? "-1" : "10m");
      // Compiling takes most of the time for so few rows.
      boolean compiles = dice.oneIn(3);
      spark.conf().set("spark.sql.codegen.wholeStage", compiles);
      spark.conf().set("spark.sql.codegen.factoryMode", compiles ? "FALLBACK" : "NO_CODEGEN");
      // Spark then sorts on disk.
      spark
          .sparkContext()
          .env()
          .conf()
          .set(
              "spark.shuffle.spill.numElementsForceSpillThreshold",
              String.valueOf(dice.oneIn(5) ? 50 : Integer.MAX_VALUE));
    }

    @Override
    public Prepared prepare(String sql) {
      return parameters -> rows(sql);
    }

    private List<List<Object>> rows(String sql) throws SQLException {
      try {
        return spark.sql(sql).collectAsList().stream()
            .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList())
            .toList();
      } catch (Exception e) {
        // Scala throws checked exceptions that it does not declare.
        throw new SQLException(e);
      }
    }
  }
}
