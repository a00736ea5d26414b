package org.rollingmatch.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keys are equal exactly where Spark's own join finds them so. */
class KeysTest {
  private static final String MATCH =
      "SELECT k, t, m FROM rolling_match(TABLE(l), TABLE(r), 'k', 't', 'null_keys=%s') ORDER BY t";
  private static final String JOIN =
      "SELECT k, t, (SELECT max(r.m) FROM r WHERE r.k %s l.k) FROM l ORDER BY t";

  private final SparkSession spark = Sessions.local();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          1, 2, 3                                | INT           | 1, 2.5, 3.00, NULL          | DECIMAL(9,2)
          9007199254740993, 1, NULL              | BIGINT        | 9007199254740992, 2, NULL   | DOUBLE
          '-0.0', '0.0', 'NaN', '0.1'            | DOUBLE        | '0.0', '-0.0', 'NaN', '0.1' | FLOAT
          -1, 0, 1                               | INT           | NULL, 0, -1                 | INT
          array(0), array(-1)                    | ARRAY<INT>    | array(NULL), array(0), NULL | ARRAY<INT>
          '01', '2', '7'                         | STRING        | 1, 2                        | INT
          '2024-01-01', '2024-01-02'             | DATE          | '2024-01-01 00:00:00', '2024-01-02 00:00:01' | TIMESTAMP
          'a', 'B', 'É', 'c'                     | STRING COLLATE UTF8_LCASE | 'A', 'a', 'b', 'é' | STRING COLLATE UTF8_LCASE
          'résumé', 'x', NULL                    | STRING COLLATE UNICODE_CI_AI | 'RESUME', 'Resume', NULL | STRING COLLATE UNICODE_CI_AI
          'a ', 'b', ' c'                        | STRING COLLATE UTF8_BINARY_RTRIM | 'a', 'b  ', 'c' | STRING COLLATE UTF8_BINARY_RTRIM
          array('-0.0'), array('1')              | ARRAY<DOUBLE> | array('0.0'), array('2')    | ARRAY<DOUBLE>
          struct('a'), struct('b')               | STRUCT<x: STRING COLLATE UTF8_LCASE> | struct('A') | STRUCT<y: STRING COLLATE UTF8_LCASE>
          """)
  void agreeWithAJoin(String left, String leftType, String master, String masterType) {
    String view = "CREATE TEMP VIEW %s AS SELECT CAST(col AS %s) k, %s FROM posexplode(array(%s))";
    spark.sql(view.formatted("l", leftType, "pos + 100 t", left));
    spark.sql(view.formatted("r", masterType, "pos t, pos m", master));
    List<String> equal = rows(JOIN.formatted("="));
    assertThat(equal).anyMatch(row -> !row.endsWith("null]"));
    assertThat(rows(MATCH.formatted("DISTINCT"))).isEqualTo(equal);
    spark
        .conf()
        .set(
            RollingMatch.SPLIT_EVERY,
            leftType.contains("UNICODE") || leftType.equals("DOUBLE") ? 1 : 0);
    assertThat(rows(MATCH.formatted("MATCH"))).isEqualTo(rows(JOIN.formatted("<=>")));
  }

  @Test
  void charColumnsArePadded(@TempDir Path folder) {
    String table = "CREATE TABLE %s (k CHAR(%d), t INT) USING parquet LOCATION '%s'";
    spark.sql(table.formatted("narrow", 2, folder.resolve("narrow").toUri()));
    spark.sql(table.formatted("wide", 4, folder.resolve("wide").toUri()));
    spark.sql("INSERT INTO narrow VALUES ('a', 2)");
    spark.sql("INSERT INTO wide VALUES ('a', 1)");
    assertThat(rows("SELECT * FROM rolling_match(TABLE(narrow), TABLE(wide), 'k', 't', 'var=t')"))
        .containsExactly("[a ,2,1]");
  }

  @ParameterizedTest
  @CsvSource({"0", "1"})
  void nullsOnBothSidesOfOneKeyNeedADecision(int splitEvery) {
    spark.conf().set(RollingMatch.SPLIT_EVERY, splitEvery);
    String sql =
        "SELECT v FROM rolling_match(TABLE(SELECT 1 a, int(NULL) b, 5 t), TABLE(SELECT * FROM"
            + " VALUES (1, 1, 1, 'x'), (%s, 9, 'y') m(a, b, t, v)), 'a b', 't')";
    assertThat(rows(sql.formatted("NULL, 1"))).containsExactly("[null]");
    assertThatThrownBy(() -> rows(sql.formatted("2, NULL")))
        .hasMessageContainingAll("The key b is NULL", "null_keys=MATCH");
  }

  private List<String> rows(String sql) {
    return spark.sql(sql).collectAsList().stream().map(Row::toString).toList();
  }
}
