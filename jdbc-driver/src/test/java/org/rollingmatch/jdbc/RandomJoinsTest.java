package org.rollingmatch.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rollingmatch.core.Shortcut;

/**
 * Random joins and correlated subqueries give the same rows with lookups as with H2's own nested
 * loops.
 */
class RandomJoinsTest {
  private static final int STATEMENTS =
      Integer.getInteger("statements", 150 * Integer.getInteger("times", 1));
  private static final int ROWS = 24;

  /** Each gives the columns n, i, d and s under the alias {@code @}. */
  private static final List<String> TABLES =
      List.of(
          "f @",
          "own @",
          "keyed @",
          "(SELECT * FROM f) @",
          "(SELECT * FROM own ORDER BY n DESC LIMIT 20) @",
          "shared @",
          "(SELECT MIN(n) n, i, MAX(d) d, s FROM f GROUP BY i, s) @",
          "(SELECT * FROM f UNION SELECT * FROM own) @",
          "(SELECT * FROM f QUALIFY ROW_NUMBER() OVER (PARTITION BY s ORDER BY n) < 6) @",
          "(f @ ROLLING MATCH own @m ROLL n STRICTLY BACK)",
          "(f @l ROLLING MATCH own @ ROLL n STRICTLY BACK)",
          "(f @ LEFT JOIN own @r ON @r.n = @.d)");

  private static final List<String> NUMBERS =
      List.of(
          "@.n",
          "@.i",
          "@.d",
          "@.i + 1",
          "@.d * 2",
          "CAST(@.n AS DOUBLE)",
          "COALESCE(@.i, 2)",
          "@.n / 2");
  private static final List<String> TEXTS = List.of("@.s", "UPPER(@.s)", "@.s || @.i");

  private final Random random = new Random(Long.getLong("seed", 0));

  @Test
  void lookupsChangeNoRow(@TempDir Path folder) throws Exception {
    Files.writeString(
        folder.resolve("f.csv"),
        IntStream.range(0, ROWS)
            .mapToObj(
                n ->
                    String.join(
                        ",",
                        "" + n,
                        any("", "1", "2", "3", "4"),
                        any("", "1.0", "1.5", "2", "4"),
                        any("", "a", "A", "b")))
            .collect(joining("\n", "n,i,d,s\n", "\n")));
    int withRows = 0;
    try (Db db = Db.open("jdbc:rollingmatch:files:" + folder)) {
      db.run("CREATE TABLE own AS SELECT n + 1 n, i, CAST(d AS DOUBLE) d, s FROM f");
      db.run("CREATE TABLE keyed (n INT PRIMARY KEY, i INT, d REAL, s VARCHAR) AS TABLE f");
      db.run("CREATE INDEX ON keyed (i DESC, d)");
      for (int i = 0; i < STATEMENTS; i++) {
        String sql = "WITH shared AS (SELECT * FROM own WHERE n > 2) " + query();
        List<String> expected;
        System.setProperty(Shortcut.PROPERTY, "result_lookups");
        try {
          expected = db.rows(sql);
        } finally {
          System.clearProperty(Shortcut.PROPERTY);
        }
        assertThat(db.rows(sql)).as(sql).isEqualTo(expected);
        withRows += expected.isEmpty() ? 0 : 1;
      }
    }
    assertThat(withRows).isGreaterThan(STATEMENTS / 2);
  }

  private String query() {
    String from =
        table("a")
            + any(" JOIN ", " LEFT JOIN ", " LEFT JOIN ", " RIGHT JOIN ")
            + table("b")
            + " ON "
            + condition("a", "b");
    String third = condition(any("a", "b"), "c");
    String where = any("TRUE", "TRUE", term("a", "b"), "b.n IS NULL");
    String extra = any("0", "COUNT(*) OVER (PARTITION BY b.i)");
    switch (random.nextInt(4)) {
      case 0 -> {
        from += any(" JOIN ", " LEFT JOIN ") + table("c") + " ON " + third;
        extra += ", c.n";
      }
      case 1 ->
          where +=
              any(" AND ", " AND NOT ")
                  + "EXISTS (SELECT 1 FROM "
                  + table("c")
                  + " WHERE "
                  + third
                  + ")";
      case 2 -> extra += ", (SELECT SUM(c.n) FROM " + table("c") + " WHERE " + third + ")";
      default -> {}
    }
    return "SELECT a.n, b.n, %s FROM %s WHERE %s ORDER BY 1, 2, 3%s"
        .formatted(extra, from, where, extra.contains(", ") ? ", 4" : "");
  }

  private String condition(String outer, String inner) {
    return term(outer, inner)
        + (random.nextBoolean() ? "" : any(" AND ", " AND ", " AND ", " OR ") + term(outer, inner));
  }

  private String term(String outer, String inner) {
    List<String> kind = random.nextInt(3) == 0 ? TEXTS : NUMBERS;
    return switch (random.nextInt(8)) {
      case 0 -> of(inner, NUMBERS) + any(" IN (1, 2)", " = 2", " IS NULL", " > 1");
      case 1 ->
          "(%s, %s) = (%s, %s)"
              .formatted(
                  of(inner, NUMBERS),
                  of(inner, TEXTS),
                  of(outer, NUMBERS),
                  of(any(outer, inner), TEXTS));
      case 2 ->
          of(inner, NUMBERS) + " + " + of(outer, NUMBERS) + " = " + of(any(outer, inner), NUMBERS);
      default ->
          of(inner, kind)
              + any(" = ", " = ", " = ", " IS NOT DISTINCT FROM ", " <= ")
              + of(outer, kind);
    };
  }

  private String table(String alias) {
    return of(alias, TABLES);
  }

  private String of(String alias, List<String> patterns) {
    return patterns.get(random.nextInt(patterns.size())).replace("@", alias);
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
