package org.rollingmatch.spark;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.rollingmatch.testkit.Answer;
import org.rollingmatch.testkit.ColumnType;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Expected;
import org.rollingmatch.testkit.NestedLoop;
import org.rollingmatch.testkit.Scenario;
import org.rollingmatch.testkit.ScenarioSql;

/** Runs a scenario through the SQL function, and compares it with the nested loop. */
final class SparkCheck {
  private SparkCheck() {}

  static void check(SparkSession spark, Scenario scenario) {
    load(spark, scenario.leftTable());
    load(spark, scenario.masterTable());
    ScenarioSql written = new ScenarioSql(scenario, Dialect.H2);
    String sql =
        "SELECT %s FROM rolling_match(TABLE(lft), TABLE(mst), '%s')"
            .formatted(
                String.join(", ", written.columns()),
                String.join("', '", written.functionArguments()));
    Expected expected = NestedLoop.solve(scenario);
    Dataset<Row> result = spark.sql(sql);
    boolean tooWide = distanceOverflows(expected, result.schema());
    if (expected.fails() || tooWide) {
      String duplicates = "The master has \\d+ rows with";
      String width = "match_distance \\S+ does not fit";
      String cause = !tooWide ? duplicates : expected.fails() ? duplicates + "|" + width : width;
      assertThatThrownBy(result::collectAsList, "%s%n%s", sql, scenario)
          .hasMessageFindingMatch(cause);
    } else {
      expected.verifyInAnyOrder(
          result.collectAsList().stream()
              .map(
                  row ->
                      Answer.of(
                          scenario.options(),
                          IntStream.range(0, row.size()).mapToObj(row::get).toList()))
              .toList());
    }
  }

  /** Spark's decimals end at 38 digits, which the difference of two of them can exceed. */
  private static boolean distanceOverflows(Expected expected, StructType schema) {
    return schema.getFieldIndex("match_distance").isDefined()
        && schema.apply("match_distance").dataType() instanceof DecimalType type
        && expected.rows().stream()
            .anyMatch(
                row ->
                    row.distance() instanceof BigDecimal distance
                        && distance.setScale(type.scale()).precision() > 38);
  }

  private static void load(SparkSession spark, Scenario.Table table) {
    StructType schema = new StructType();
    for (Scenario.Column column : table.columns()) {
      schema = schema.add(column.name(), typeName(column.type()));
    }
    List<Row> rows =
        table.rows().stream()
            .map(row -> RowFactory.create(row.stream().map(SparkCheck::cell).toArray()))
            .toList();
    spark.createDataFrame(rows, schema).createOrReplaceTempView(table.name());
  }

  private static Object cell(Object value) {
    return value instanceof OffsetDateTime time ? time.toInstant() : value;
  }

  private static String typeName(ColumnType type) {
    return switch (type) {
      case DOUBLE, TIME -> type.name();
      case TIMESTAMP -> "TIMESTAMP_NTZ";
      case ZONED_TIMESTAMP -> "TIMESTAMP_LTZ";
      case TEXT -> "STRING";
      case DURATION -> "INTERVAL DAY TO SECOND";
      default -> Dialect.H2.typeName(type);
    };
  }
}
