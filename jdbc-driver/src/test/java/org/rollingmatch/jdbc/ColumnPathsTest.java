package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.Shortcut;

/**
 * Matches and totals that read files by column, against the same statements with each of those
 * shortcuts off. The files have several segments, NULLs, and values that do not fit a long.
 */
class ColumnPathsTest {
  private static final String PLAIN = "whole_columns,shared_work,parts,hashed_groups";
  private static final int ROWS = 9_000;

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    write("l", ROWS, 1);
    write("m", 3 * ROWS, 2);
  }

  private static void write(String name, int rows, int seed) throws IOException {
    Random random = new Random(seed);
    StringBuilder text = new StringBuilder("id,k,word,small,big,price,real,day,ts,far,zoned\n");
    for (int id = 0; id < rows; id++) {
      int key = random.nextInt(3) == 0 ? 0 : random.nextInt(300);
      LocalDateTime time =
          LocalDateTime.of(2024, 1, 1, 0, 0).plusSeconds(random.nextInt(400_000) * 7L);
      Stream<Object> cells =
          Stream.of(
              key * (seed == 1 ? 1 : 1 + 999 * (id % 2 * (key % 5 / 4))),
              (key % 2 == 0 ? "é" : "a word of more than fifteen bytes ") + key,
              random.nextInt(9_000),
              id % 1_000 == 999 ? Long.MAX_VALUE - random.nextInt(2) : random.nextLong() >> 4,
              BigDecimal.valueOf(random.nextInt(90_000), random.nextInt(seed + 2)),
              id % 500 == 0 ? "-0" : random.nextInt(5_000) / 4.0,
              time.toLocalDate(),
              DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time),
              DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                  id % 4_000 == 3_999 ? time.withYear(9999) : time),
              DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                  time.atOffset(ZoneOffset.ofHours(id % 3))));
      text.append(id)
          .append(
              cells
                  .map(cell -> random.nextInt(25) == 0 ? "," : "," + cell)
                  .collect(Collectors.joining()))
          .append('\n');
    }
    Files.writeString(folder.resolve(name + ".csv"), text);
  }

  private static List<String> answer(String sql, String without, String budget) {
    System.setProperty(Shortcut.PROPERTY, without);
    System.setProperty("rollingmatch.memory", budget);
    List<String> lines = new ArrayList<>();
    try (Connection connection =
            DriverManager.getConnection(
                "jdbc:rollingmatch:files:" + folder + ";l.types=real DOUBLE;m.types=real DOUBLE");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        StringJoiner line = new StringJoiner("|");
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          line.add(rows.getString(column));
        }
        lines.add(line.toString());
      }
      for (SQLWarning warning = statement.getWarnings();
          warning != null;
          warning = warning.getNextWarning()) {
        lines.add(warning.getMessage());
      }
    } catch (SQLException e) {
      lines.add("fails with " + e.getSQLState());
    } finally {
      System.clearProperty(Shortcut.PROPERTY);
      System.clearProperty("rollingmatch.memory");
    }
    return lines;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM l ROLLING MATCH m USING (word) ROLL ts WITH AUDIT",
        "SELECT l.id, m.id FROM l FULL ROLLING MATCH m USING (k, word) NULLS NOT DISTINCT ROLL"
            + " zoned NEAREST",
        "SELECT l.id, m.id, m.real FROM l INNER ROLLING MATCH m USING (k) ROLL price FORWARD WITHIN"
            + " 2.5 KEEP LAST BY (big)",
        "SELECT l.id, m.id, match_status FROM l ROLLING MATCH m ROLL real STRICTLY BACK ENDS FIRST"
            + " WITH AUDIT",
        "SELECT l.id, m.id FROM l ROLLING MATCH m ROLL zoned KEEP LAST",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (far) ROLL small",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL far",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.day TO m.ts",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.small TO m.price",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.small - 40 TO m.real",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL 40 - l.small TO m.small - 9000",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.day - 3 TO 2 + m.day",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL DATEADD(MONTH, 1, l.day) TO"
            + " m.day",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.far - INTERVAL '1 02' DAY TO"
            + " HOUR TO m.ts + INTERVAL '1' MONTH",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.big + 1 TO m.big",
        "SELECT l.id, m.id FROM l ROLLING MATCH m USING (word) ROLL l.small + 2147480000 TO"
            + " m.small",
        "SELECT l.id, a.id, b.word, c.price FROM l ROLLING MATCH m a USING (word) ROLL ts ROLLING"
            + " MATCH m b USING (word) ROLL l.ts + INTERVAL '90' MINUTE TO b.ts KEEP LAST ROLLING"
            + " MATCH m c ON c.k = b.k ROLL a.day TO c.day",
        "SELECT l.id, a.id, b.id FROM l INNER ROLLING MATCH m a USING (k) ROLL day KEEP FIRST"
            + " ROLLING MATCH m b USING (k) ROLL l.day TO b.day KEEP LAST",
        "SELECT l.id, w.*, b.id FROM l ROLLING MATCH m w USING (word) ROLL ts WITHIN INTERVAL '2'"
            + " DAY MEASURES (COUNT(*) AS n, SUM(big) AS s, AVG(real) AS r, MAX(word) AS x) ROLLING"
            + " MATCH m b USING (k) ROLL w.n TO b.small",
        "SELECT SUM(n), SUM(s), SUM(b), SUM(p), SUM(low), SUM(top), MAX(r), COUNT(n) FROM l ROLLING"
            + " MATCH m w USING (word) ROLL ts WITHIN INTERVAL '9' HOUR MEASURES (COUNT(*) AS n,"
            + " SUM(small) AS s, SUM(big) AS b, SUM(price) AS p, MIN(small - 1) AS low, MAX(price)"
            + " AS top, SUM(real) AS r)",
        "SELECT l.k, SUM(n), SUM(s), SUM(l.small), SUM(l.big) FROM l INNER ROLLING MATCH m w USING"
            + " (word) ROLL ts WITHIN INTERVAL '9' HOUR MEASURES (COUNT(real) AS n, SUM(small) AS"
            + " s) WHERE n < 9 GROUP BY l.k",
        "SELECT l.id, w.s, b.id FROM l INNER ROLLING MATCH m w USING (word) ROLL ts WITHIN INTERVAL"
            + " '9' HOUR MEASURES (SUM(small) AS s) ROLLING MATCH m b USING (k) ROLL w.s TO"
            + " b.price",
        "SELECT l.id, a.id, b.id FROM l RIGHT ROLLING MATCH m a USING (word) ROLL ts CHOOSE BY"
            + " (price) ROLLING MATCH m b USING (word) ROLL a.ts TO b.ts WITHIN INTERVAL '1' HOUR"
            + " TAKE 2",
        "SELECT id FROM l ASOF ANTI JOIN m MATCH_CONDITION (l.ts >= m.ts) USING (word)",
        "SELECT * FROM ROLLING_MATCH('l', 'm', 'word', 'ts', 'var=price', 'null_keys=MATCH')",
        "SELECT * FROM ROLLING_MATCH('l', 'm', 'word', 'ts', 'var=price')",
        "SELECT word, COUNT(*), COUNT(m.id), SUM(m.big), SUM(l.small * m.price), AVG(m.real),"
            + " MIN(m.far) FROM l ROLLING MATCH m USING (word) ROLL ts GROUP BY word HAVING"
            + " SUM(l.small) > 9 AND word > 'a'",
        "SELECT price, day, SUM(small), SUM(real) FROM m WHERE small + id > 500 GROUP BY price, day"
            + " ORDER BY 3, 1, 2 LIMIT 50",
        "SELECT SUM(big), MAX(zoned), SUM(_ROWID_) FROM m",
        "SELECT COUNT(*), SUM(price) FROM m WHERE small + 1 < 0",
        "SELECT k, small, COUNT(*) FROM m GROUP BY k",
        "SELECT ROWNUM(), _ROWID_, m.* FROM m WHERE MOD(small, 3) = 0",
      })
  void givesTheRowsOfThePlainPath(String sql) {
    List<String> plain = answer(sql, PLAIN, "500m");
    assertThat(plain)
        .isNotEmpty()
        .noneMatch(line -> line.startsWith("fails with 42") && !sql.endsWith("'var=price')"));
    for (String budget : List.of("500m", "900k")) {
      assertThat(answer(sql, "", budget).equals(plain))
          .as("the same answer in %s", budget)
          .isTrue();
    }
  }
}
