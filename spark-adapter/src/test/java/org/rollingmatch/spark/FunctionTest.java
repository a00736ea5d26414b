package org.rollingmatch.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The function as users call it, mostly on the reference example. */
class FunctionTest {
  private static final String MATCH =
      "rolling_match(TABLE(a), TABLE(b), 'id', 'time', 'keep_by=val')";

  private final SparkSession spark = Sessions.local();

  @BeforeEach
  void referenceExample() {
    spark.sql(
        "CREATE TEMP VIEW a (id, time) AS VALUES"
            + " (1,-1), (1,2), (1,5), (1,10), (2,2), (2,5), (2,10), (2,16)");
    spark.sql(
        "CREATE TEMP VIEW b (id, time, val) AS VALUES (1,4,'B'), (1,1,'A'), (1,6,'C'), (1,10,'D'),"
            + " (2,2,'E'), (2,5,'F'), (2,10,'G'), (2,10,'H')");
  }

  @ParameterizedTest
  @CsvSource({
    "BACK, null A B D E F G G",
    "FORWARD, A B C D E F G null",
    "NEAREST, A A B D E F G G"
  })
  void datasetApi(String direction, String expected) {
    Dataset<Row> result =
        RollingMatch.match(
            spark.table("a"),
            spark.table("b"),
            "ID",
            "time",
            "rolltype=" + direction,
            "keep_by=val");
    assertThat(text(result.orderBy("id", "time").select("val"))).isEqualTo(expected);
  }

  @Test
  void namesAreKeptAndNoneIsOverwritten() {
    Dataset<Row> left = spark.sql("SELECT 1 AS `a.b`, 5 AS t, 'x' AS VAL, 0 AS key0");
    Dataset<Row> result =
        RollingMatch.match(left, spark.table("b"), "\"a.b\"=id", "t=time", "audit=Y");
    assertThat(String.join(" ", result.columns()))
        .isEqualTo("a.b t VAL key0 val_MASTER match_status match_distance match_duplicates");
    assertThat(text(result)).isEqualTo("1,5,x,0,B,MATCHED,-1,0");
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void composesWithTheRestOfSql(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    spark.sql("CREATE TEMP VIEW v AS SELECT * FROM " + MATCH);
    assertThat(query("SELECT count(*) FROM v x JOIN v y ON x.val = y.val")).isEqualTo("9");
    assertThat(
            query(
                """
                WITH c AS (SELECT * FROM a WHERE id = 1),
                  d AS (SELECT * FROM rolling_match(TABLE(c), TABLE(c), 'id', 'time', 'strict=Y', 'var=time'))
                SELECT r.time_MASTER, r.val
                FROM rolling_match(TABLE(d), TABLE(SELECT * FROM b WHERE val <> 'A'), 'id', 'time_MASTER=time') r
                WHERE r.time > 2 ORDER BY r.time
                """))
        .isEqualTo("2,null 5,B");
  }

  @Test
  void takesParametersAndShowsItsOperator() {
    String sql =
        "SELECT count(val) FROM rolling_match(TABLE(a), TABLE(b), 'id', 'time', :wh, NULL)";
    assertThat(text(spark.sql(sql, Map.<String, Object>of("wh", "wh=val = 'F'")))).isEqualTo("3");
    assertThat(query("EXPLAIN SELECT * FROM " + MATCH)).contains("MergeScanMatch(LEFT BACK");
  }

  @Test
  void everyTypePassesThroughUnchanged() {
    String columns =
        """
        DATE '0001-01-01' d, TIMESTAMP_NTZ '2024-03-10 02:30:00.000001' n, X'00ff' bytes,
        map('k', array(1, NULL)) m, named_struct('s', 'é') s, parse_json('{"a":1}') j,
        make_interval(1, 2, 0, 3) i, 1.10BD number, NULL nothing
        """;
    Dataset<Row> master = spark.sql("SELECT 1 t, " + columns);
    Dataset<Row> result = RollingMatch.match(spark.sql("SELECT 1 t"), master, "", "t");
    String asText = "CAST(struct(*) AS STRING)";
    assertThat(text(result.selectExpr(asText))).isEqualTo(text(master.selectExpr(asText)));
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void nanosecondTimestampsAreExact(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    spark.conf().set("spark.sql.timestampNanosTypes.enabled", true);
    String times =
        "SELECT CAST('2033-05-06 07:08:09.000000' || n AS TIMESTAMP_NTZ(9)) t, n FROM VALUES %s"
            + " v(n)";
    Dataset<Row> result =
        RollingMatch.match(
            spark.sql(times.formatted("('099'), ('103'), ('104')")),
            spark.sql(times.formatted("('100'), ('200')")),
            "",
            "t",
            "roll_back_limit=0.000000003 seconds");
    assertThat(text(result.orderBy("n").select("n_MASTER"))).isEqualTo("null 100 null");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          TABLE(a), TABLE(b), 'id'                                   | needs 4 arguments
          'a', 'b', 'id', 'time'                                     | Argument 1 of rolling_match must be a table
          TABLE(a), TABLE(b), 'id', 'time', 3                        | Argument 5 of rolling_match must be constant text
          TABLE(a), TABLE(b), 'id', 'time', rolltype => 'BACK'       | Argument 5 of rolling_match must be constant text
          TABLE(a) PARTITION BY (id), TABLE(b), 'id', 'time'           | cannot have PARTITION BY
          TABLE(a), TABLE(b), 'id', 'time', 'roltype=BACK'           | Unknown option 'roltype=BACK'
          TABLE(a), TABLE(b), 'nosuch', 'time'                       | has no column nosuch
          TABLE(a), TABLE(b), 'id', 'time=val'                       | Cannot roll on val
          TABLE(a), TABLE(b), 'id', 'time', 'roll_back_limit=-1'     | negative
          TABLE(a), TABLE(b), 'id', 'time', 'wh=FALSE) OR (TRUE'     | Syntax error
          TABLE(a), TABLE(SELECT *, map(1,1) m FROM b), 'id', 'time', 'keep_by=m' | m cannot be in keep_by
          TABLE(SELECT current_date() t), TABLE(SELECT now() t), '', 't' | which time zone is meant
          """)
  void mistakesShowBeforeAnyRowIsRead(String arguments, String message) {
    assertThatThrownBy(() -> spark.sql("SELECT * FROM rolling_match(" + arguments + ")"))
        .hasMessageContaining(message);
  }

  @Test
  void aMatchOnAnOuterQuerysColumnsIsRefused() {
    String inner = "rolling_match(TABLE(SELECT * FROM a WHERE id = o.id), TABLE(b), 'id', 'time')";
    assertThatThrownBy(() -> query("SELECT * FROM a o, LATERAL (SELECT * FROM " + inner + ")"))
        .hasMessageFindingMatch("outer query|cannot be resolved");
  }

  @Test
  void aStreamIsRefused() {
    Dataset<Row> stream = spark.readStream().format("rate").load();
    assertThatThrownBy(() -> RollingMatch.match(stream, spark.table("b"), "", "value=time"))
        .hasMessageContaining("foreachBatch");
  }

  @Test
  void aDuplicateIsAnErrorOnlyWhereItWouldWin() {
    String sql =
        "SELECT count(val) FROM rolling_match(TABLE(%s), TABLE(b), 'id', 'time', 'keep=LAST')";
    assertThat(query(sql.formatted("SELECT * FROM a WHERE time < 10"))).isEqualTo("4");
    assertThatThrownBy(() -> query(sql.formatted("a")))
        .hasMessageContainingAll("2 rows with id = 2 and time = 10", "keep_by");
  }

  private String query(String sql) {
    return text(spark.sql(sql));
  }

  private static String text(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",")).collect(joining(" "));
  }
}
