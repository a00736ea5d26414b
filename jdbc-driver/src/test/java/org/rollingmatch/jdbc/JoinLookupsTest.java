package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The lookups that serve joins on files give the pairs that plain H2 finds, whatever the two types.
 */
class JoinLookupsTest {
  private static final List<String> NUMBERS =
      List.of(
          "0",
          "-0.0",
          "1",
          "01",
          "1.0",
          "0.1",
          "1.5",
          "16777217",
          "9007199254740993",
          "9007199254740992",
          "NaN");
  private static final List<String> TEXTS = List.of("a", "A", "a ", "b", "", "1");
  private static final List<String> TIMES =
      List.of(
          "2024-03-10 00:00:00",
          "2024-03-10 02:30:00",
          "2024-03-10 03:30:00",
          "2024-11-03 01:30:00",
          "2024-11-03 06:30:00Z",
          "2024-03-10 05:00:00Z");

  @TempDir private Path folder;

  static Stream<Arguments> families() {
    return Stream.of(
        arguments(NUMBERS, "INT;BIGINT;NUMERIC(20, 2);DECFLOAT;REAL;DOUBLE;VARCHAR"),
        arguments(TEXTS, "VARCHAR;CHAR(3);VARCHAR_IGNORECASE;CLOB;ENUM('b', 'a', '1');VARBINARY"),
        arguments(TIMES, "DATE;TIMESTAMP;TIMESTAMP WITH TIME ZONE;VARCHAR"));
  }

  @ParameterizedTest
  @MethodSource("families")
  void pairsAreThoseOfPlainH2(List<String> texts, String family) throws SQLException {
    List<String> types = List.of(family.split(";"));
    int compared = 0;
    try (Db plain = Db.open("jdbc:h2:mem:");
        Db files = Db.open("jdbc:rollingmatch:files:" + folder)) {
      for (int t = 0; t < types.size(); t++) {
        fill(plain, "t" + t, types.get(t), texts);
        fill(files, "t" + t, types.get(t), texts);
      }
      for (int pair = 0; pair < types.size() * types.size(); pair++) {
        for (String equals : List.of("=", "IS NOT DISTINCT FROM")) {
          String sql =
              "SELECT a.n, b.n FROM t"
                  + pair / types.size()
                  + " a LEFT JOIN %s ON b.v "
                  + equals
                  + " a.v ORDER BY 1, 2";
          String table = "t" + pair % types.size();
          List<String> expected;
          try {
            expected = plain.rows(sql.formatted(table + " b"));
          } catch (SQLException notComparable) {
            continue;
          }
          compared++;
          for (String inner :
              List.of(
                  "%s b",
                  "(SELECT * FROM %s LIMIT 999) b",
                  "(%s b ROLLING MATCH t0 c ROLL n)",
                  "(%s c ROLLING MATCH %1$s b ROLL n)")) {
            String ours = sql.formatted(inner.formatted(table));
            assertThat(files.rows(ours)).as("%s, of %s", ours, types).isEqualTo(expected);
          }
        }
      }
    }
    assertThat(compared).isGreaterThanOrEqualTo(types.size() * types.size());
  }

  /** Each text that the type takes comes four times, which makes lookups worth building. */
  private static void fill(Db db, String table, String type, List<String> texts)
      throws SQLException {
    db.run("CREATE TABLE %s (n INT, v %s) AS VALUES (-1, NULL)".formatted(table, type));
    for (int n = 0; n < 4 * texts.size(); n++) {
      try {
        db.run("INSERT INTO %s VALUES (%d, '%s')".formatted(table, n, texts.get(n % texts.size())));
      } catch (SQLDataException notOfThisType) {
        db.run("INSERT INTO %s VALUES (%d, NULL)".formatted(table, n));
      }
    }
  }

  @Test
  void aSubqueryInOnFindsItsRowsByLookups() throws SQLException {
    assertThat(allocatedFor(3_000)).isLessThan(15 * allocatedFor(300));
  }

  /** H2 allocates for each row that it reads. */
  private long allocatedFor(int rows) throws SQLException {
    try (Db db = Db.open("jdbc:rollingmatch:files:" + folder)) {
      db.run("CREATE TABLE t AS SELECT x n FROM SYSTEM_RANGE(1, " + rows + ")");
      ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long before = thread.getCurrentThreadAllocatedBytes();
      assertThat(
              db.rows(
                  "SELECT COUNT(b.n) FROM t a ROLLING MATCH t b ON EXISTS (SELECT 1 FROM t c WHERE"
                      + " c.n * 2000 = b.n * 2000 AND c.n <= a.n) ROLL n"))
          .containsExactly("" + rows);
      return thread.getCurrentThreadAllocatedBytes() - before;
    }
  }
}
