package org.rollingmatch.spark;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever Spark's optimizer makes of the SQL around it, a match is a join on the winner. */
class AroundTest {
  private static final String MATCH = "rolling_match(TABLE(a), TABLE(b), 'id', 't')";
  private static final String JOIN =
      "(SELECT a.id, a.t, a.own, v, w, book, venues, deep FROM a LEFT JOIN b"
          + " ON b.v = element_at(array(NULL, 10, 20, 30, 30, NULL), a.own.n))";

  private final SparkSession spark = Sessions.local();

  @BeforeEach
  void nestedInputs() {
    spark.sql(
        """
        CREATE TEMP VIEW a AS SELECT id, t, named_struct('label', 'row ' || n, 'n', n) own
        FROM VALUES (1, 0, 1), (1, 2, 2), (1, 5, 3), (2, 3, 4), (2, 9, 5), (3, 1, 6) r(id, t, n)
        """);
    spark.sql(
        """
        CREATE TEMP VIEW b AS SELECT id, t, v, w, array(w, NULL) book, map('x', w) venues,
          named_struct('n', -v, 'quote', w, 'levels', array(named_struct('n', 0, 'quote', w))) deep
        FROM (SELECT *, named_struct('bid', v + 90, 'ask', v + 91) w
          FROM VALUES (1, 1, 10), (1, 4, 20), (2, 3, 30), (2, 10, 40) r(id, t, v))
        """);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT w.ask FROM %s",
        "SELECT W.ASK, own.n FROM %s",
        "SELECT book.ask, book[0].ask FROM %s",
        "SELECT venues['x'].ask, map_values(venues).ask FROM %s",
        "SELECT deep.quote.ask, deep.levels.quote.ask FROM %s",
        "SELECT id FROM %s WHERE w IS NOT NULL AND w.ask > 101",
        "SELECT e.ask FROM %s LATERAL VIEW explode(book) AS e",
        "SELECT transform(book, q -> q.ask), exists(book, q -> q.ask = 101) FROM %s",
        "SELECT own.n %% 2, sum(w.ask), count(DISTINCT v) FROM %s GROUP BY ROLLUP (own.n %% 2)",
        "SELECT count(*) FROM %s",
        "SELECT b.id, m.v FROM %s m LEFT JOIN b USING (id)",
        "SELECT id, t, v FROM %s WHERE id IN (1, 2) AND (v IS NULL OR v > 10)",
        "SELECT id, v FROM %s WHERE t >= 5",
        "SELECT own.n, w.ask FROM %s ORDER BY own.n DESC LIMIT 2 OFFSET 1",
        "SELECT count(*) FROM (SELECT * FROM %s LIMIT 4)",
        "SELECT own.n, lag(w.ask) OVER (PARTITION BY id ORDER BY t) FROM %s",
        "SELECT x.own.n, y.w.ask FROM %1$s x JOIN %1$s y ON x.w.ask = y.w.bid + 11",
        "WITH c AS (SELECT * FROM %s) SELECT x.w.bid, y.w.ask FROM c x FULL JOIN c y ON x.v < y.v",
        "WITH c AS (SELECT *, rand() r FROM %s) SELECT w.ask FROM c WHERE id = 1 AND r < 2"
            + " UNION ALL SELECT own.n FROM c WHERE v = 30 AND r < 2",
        "SELECT w.ask FROM %1$s EXCEPT ALL SELECT w.bid + 11 FROM %1$s",
        "SELECT deep.quote.ask FROM %s WHERE w IN (SELECT w FROM b WHERE t > 1)",
        "SELECT v FROM b WHERE NOT EXISTS (SELECT 1 FROM %s m WHERE m.w.ask = b.w.ask)",
        "SELECT v, (SELECT max(m.w.ask) FROM %s m WHERE m.id = b.id) FROM b",
        "SELECT (SELECT max(w.ask) FROM %1$s), (SELECT min(own.n) FROM %1$s)",
        "SELECT b.v, m.own.n FROM b LEFT JOIN %s m ON b.w = m.w AND b.id = m.id"
      })
  void agreesWithAJoin(String statement) {
    assertThat(rows(spark.sql(statement.formatted(MATCH))))
        .isNotEmpty()
        .isEqualTo(rows(spark.sql(statement.formatted(JOIN))));
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void theDatasetApiGivesTheRightFields(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    Dataset<Row> match = RollingMatch.match(spark.table("a"), spark.table("b"), "id", "t");
    assertThat(rows(match.filter("id = 1").select("own.n", "w.ask", "deep.quote.ask")))
        .containsExactly("1,null,null", "2,101,101", "3,111,111");
    assertThat(match.schema().apply("own")).isEqualTo(spark.table("a").schema().apply("own"));
  }

  @Test
  void oneDatasetServesSeveralTimes() {
    Dataset<Row> match = RollingMatch.match(spark.table("a"), spark.table("b"), "id", "t");
    Dataset<Row> pairs = match.as("x").join(match.as("y"), col("x.v").plus(10).equalTo(col("y.v")));
    assertThat(rows(pairs.select("x.w.ask", "y.own.n"))).containsExactly("101,3", "111,4", "111,5");
    Dataset<Row> previous = RollingMatch.match(match, match, "id", "t", "strict=Y", "var=w");
    assertThat(rows(previous.filter("v > 10").select("own.n", "w_MASTER.ask")))
        .containsExactly("3,101", "4,null", "5,121");
    Dataset<Integer> asks =
        match
            .filter((FilterFunction<Row>) row -> !row.isNullAt(row.fieldIndex("w")))
            .map((MapFunction<Row, Integer>) row -> row.<Row>getAs("w").getInt(1), Encoders.INT());
    assertThat(asks.collectAsList()).containsExactlyInAnyOrder(101, 111, 121, 121);
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void aStructKeyKeepsItsFields(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    String keyed = "TABLE(SELECT *, named_struct('site', 7, 'subject', id) k FROM %s)";
    String sql =
        "SELECT k.subject, w.ask FROM rolling_match(%s, %s, 'k', 't') WHERE t > 2"
            .formatted(keyed.formatted("a"), keyed.formatted("b"));
    assertThat(rows(spark.sql(sql))).containsExactly("1,111", "2,121", "2,121");
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void filesAreReadAndWrittenWithTheRightFields(int splitEvery, @TempDir Path folder) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    Dataset<Row> match =
        RollingMatch.match(
            stored(spark.table("a"), folder.resolve("a")),
            stored(spark.table("b"), folder.resolve("b")),
            "id",
            "t",
            "wh=w.bid <> 110",
            "var=deep");
    List<String> expected = List.of("1,null", "2,101", "3,101", "4,121", "5,121", "6,null");
    for (Dataset<Row> result : List.of(match, stored(match, folder.resolve("match")))) {
      assertThat(rows(result.select("own.n", "deep.quote.ask"))).isEqualTo(expected);
    }
    assertThat(rows(match.cache().select("own.n", "deep.quote.ask"))).isEqualTo(expected);
    match.unpersist();
  }

  private Dataset<Row> stored(Dataset<Row> rows, Path folder) {
    rows.write().parquet(folder.toString());
    return spark.read().parquet(folder.toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TABLE(l), TABLE(m)                                                     | 3,111
          TABLE(l), TABLE(SELECT * FROM m WHERE FALSE)                           | 3,null
          TABLE(l), TABLE(SELECT * FROM m ORDER BY v LIMIT 1)                    | 3,101
          TABLE(SELECT 1 id, 5 t, own FROM l WHERE own.n = 6), TABLE(m)          | 6,111
          TABLE(l), TABLE(SELECT id, t, named_struct('bid', 1, 'ask', 2) w FROM m) | 3,2
          TABLE(l), TABLE(SELECT * FROM m WHERE v < (SELECT min(v) + 1 FROM m))  | 3,101
          """)
  void aFilterAfterTheMatchLeavesItsInputsAlone(String inputs, String expected) {
    String sql =
        "WITH l AS (SELECT * FROM a), m AS (SELECT *, rand() r FROM b)"
            + " SELECT own.n, w.ask FROM rolling_match(%s, 'id', 't')"
            + " WHERE t = 5 AND EXISTS (SELECT 1 FROM m WHERE v = 40)";
    assertThat(rows(spark.sql(sql.formatted(inputs)))).containsExactly(expected);
  }

  @Test
  void namesThatRepeatKeepTheirOwnValues() {
    Dataset<Row> left =
        spark.sql("SELECT 1 id, 2 t, 'text' x, 2.5D x, named_struct('f', 1, 'F', 'two') s");
    Dataset<Row> match = RollingMatch.match(left, spark.table("b"), "id", "t", "var=v");
    assertThat(rows(match.toDF("id", "t", "p", "q", "s", "v").select("q", "p", "s", "v")))
        .containsExactly("2.5,text,[1,two],10");
  }

  private static List<String> rows(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.mkString(",")).sorted().toList();
  }
}
