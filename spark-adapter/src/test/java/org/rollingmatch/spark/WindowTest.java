package org.rollingmatch.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.TinyBudget;

/** The function's cases of windows, and what is Spark's own about them. */
class WindowTest {
  private final SparkSession spark = Sessions.local();

  /**
   * The cases' tables have their tags in stored order, so {@code keep_by} can stand in for that.
   * Rows may come in any order.
   */
  @ParameterizedTest
  @ValueSource(strings = {"measures", "right-and-full", "take-and-choose"})
  void casesOfTheH2Function(String name) throws IOException {
    String script;
    try (InputStream text =
        getClass().getResourceAsStream("/cases/window-function/" + name + ".slt")) {
      script = new String(text.readAllBytes(), UTF_8);
    }
    int run = 0;
    for (String record : script.split("\n\n")) {
      List<String> lines = record.lines().filter(line -> !line.startsWith("#")).toList();
      String sql =
          lines.stream().skip(1).takeWhile(line -> !line.equals("----")).collect(joining(" "));
      if (sql.startsWith("INSERT")) {
        spark.sql(
            sql.replace("INSERT INTO a", "CREATE TEMP VIEW a (n, id, t) AS")
                .replace("INSERT INTO b", "CREATE TEMP VIEW b (tag, id, t, x) AS"));
      } else if (sql.contains("ROLLING_MATCH(") && lines.get(0).startsWith("statement error")) {
        assertThatThrownBy(() -> rows(onSpark(sql)), "%s", sql)
            .hasMessageFindingMatch("(?i)" + lines.get(0).substring("statement error ".length()));
      } else if (sql.contains("ROLLING_MATCH(")) {
        assertThat(rows(onSpark(sql)))
            .as(sql)
            .containsExactlyInAnyOrderElementsOf(
                lines.subList(lines.indexOf("----") + 1, lines.size()));
        run++;
      }
    }
    assertThat(run).isGreaterThan(2);
  }

  private static String onSpark(String sql) {
    String order = sql.contains("keep_by") || sql.contains("UNIQUE") ? "" : ", 'keep_by=tag'";
    return sql.replace("'A', 'B', 'ID', 'T'", "TABLE(a), TABLE(b), 'ID', 'T'" + order)
        .replace("''", "\\'");
  }

  private List<String> rows(String sql) {
    return spark.sql(sql).collectAsList().stream()
        .map(row -> row.mkString("\t").replace("null", "NULL"))
        .toList();
  }

  @Test
  void ordersByCollationAndMergesKeysOfTwoTypes() {
    String inputs =
        "TABLE(SELECT 1 AS k, 9 AS t), TABLE(SELECT k, t, w COLLATE UNICODE AS w FROM VALUES (1L,"
            + " 1, 'B'), (1L, 2, 'a'), (5000000000L, 1, 'c') v (k, t, w)), 'k', 't'";
    assertThat(rows("SELECT lo FROM rolling_match(" + inputs + ", 'measures=MIN(w) AS lo')"))
        .containsExactly("a");
    assertThat(rows("SELECT k, w FROM rolling_match(" + inputs + ", 'join=RIGHT', 'wh=t < 2')"))
        .containsExactlyInAnyOrder("1\tB", "1\ta", "5000000000\tc");
  }

  @Test
  void refusesWhatItCannotGiveRightly() {
    String call =
        "SELECT * FROM rolling_match(TABLE(SELECT 9 AS t), TABLE(SELECT id AS t, CAST(9e37 AS"
            + " DECIMAL(38)) AS x FROM range(3)), '', 't', 'measures=%s AS s')";
    assertThatThrownBy(() -> rows(call.formatted("SUM(x)")))
        .hasMessageContaining("Spark has no wider type");
    assertThatThrownBy(() -> rows(call.formatted("SUM(explode(array(t, t)))")))
        .hasMessageFindingMatch("(?i)generator");
  }

  @Test
  void aKeyThatExceedsTheBudgetGoesToDisk() {
    String inputs =
        "TABLE(SELECT id * 1000 AS t FROM range(10)), TABLE(SELECT id AS t, concat('row ', id) AS"
            + " w, array(id) AS r, id * 0.5 AS d FROM range(9000)), '', 't'";
    TinyBudget.run(
        () -> {
          assertThat(
                  rows(
                      "SELECT * FROM rolling_match("
                          + inputs
                          + ", 'measures=SUM(d) AS s, LATEST(w) AS w, MAX(r) AS r') WHERE t = 2000"
                          + " AND r[0] = 2000"))
              .singleElement()
              .asString()
              .startsWith("2000\t1000500.0\trow 2000");
          assertThat(
                  rows(
                      "SELECT count(*), count(t), sum(r[0]) FROM rolling_match("
                          + inputs
                          + ", 'join=RIGHT')"))
              .containsExactly("9000\t10\t40495500");
        });
  }
}
