package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MemoryBudget;

/** The files of a subfolder as one table. */
class SubfolderTest {
  @TempDir Path path;

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(path.resolve(name).getParent());
    return Files.writeString(path.resolve(name), text);
  }

  private void parquet(String name, String query, String options) throws Exception {
    Files.createDirectories(path.resolve(name).getParent());
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "COPY (" + query + ") TO '" + path.resolve(name) + "' (FORMAT parquet" + options + ")");
    }
  }

  @Test
  void unitesColumnsByNameAndTypesThemOverAllFiles() throws Exception {
    write("t/b/1.csv", "Code;day;n\nV70;13/02/2024;2,5\n");
    write("t/a.csv", "day,code\n01/02/2024,250.10\n");
    write("t/c.csv", "day,code\n");
    write("t/_SUCCESS", "");
    write("t/_temporary/x.csv", "day\nx\n");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT _ROWID_, * FROM t"))
          .containsExactly("1|2024-02-01|250.10|null", "2|2024-02-13|V70|2.5");
      write("t/d.csv", "n\n7\n");
      assertThat(folder.rows("SELECT SUM(n) FROM t")).containsExactly("9.5");
      Files.delete(path.resolve("t/b/1.csv"));
      assertThat(folder.rows("SELECT SUM(n) FROM t")).containsExactly("7");
      assertThatThrownBy(() -> folder.rows("SELECT day FROM t"))
          .hasMessageContaining("t/a.csv, line 2, column day");
    }
  }

  @Test
  void folderNamesAreTheLastColumns() throws Exception {
    write("t/day=2024-01-31/site=A%2FB+C/n=007/x.csv", "n\n1\n");
    write("t/day=__HIVE_DEFAULT_PARTITION__/more/site=Total/x.csv", "n\n2\n");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.columns("t"))
          .containsExactly(
              "n INTEGER", "day DATE", "site CHARACTER VARYING", "n_2 CHARACTER VARYING");
      assertThat(folder.rows("TABLE t"))
          .containsExactly("1|2024-01-31|A/B+C|007", "2|null|Total|null");
    }
    assertThat(
            Folder.query(path, ";t.types=n_2 BIGINT, day VARCHAR", "SELECT n_2, day || '!' FROM t"))
        .containsExactly("7|2024-01-31!", "null|null");
  }

  @Test
  void typedFilesGetATypeThatHoldsAllValues() throws Exception {
    parquet(
        "t/d=20240131/a.parquet",
        "SELECT 1::INT i, 9007199254740993 b, 1.25::DECIMAL(3, 2) x, DATE '2024-01-01' t, 7 s, TRUE"
            + " z",
        "");
    parquet(
        "t/d=20240201/a.parquet",
        "SELECT 'a' S, 0.5::DOUBLE i, 0.5::DOUBLE b, 1234 x, TIMESTAMP '2024-01-01 10:00:00' t, 1"
            + " z",
        "");
    String sql = "SELECT i, b, x, t, s, d FROM t";
    assertThat(Folder.query(path, ";t.d.dateFormat=yyyyMMdd", sql))
        .containsExactly(
            "1.0|9007199254740993|1.25|2024-01-01 00:00:00|7|2024-01-31",
            "0.5|0.5|1234|2024-01-01 10:00:00|a|2024-02-01");
    assertThat(Folder.warnings(path, "", sql))
        .singleElement()
        .asString()
        .contains("Column s is INTEGER in t/d=20240131/a.parquet and TEXT in");
    assertThatThrownBy(() -> Folder.query(path, "", "SELECT z FROM t"))
        .hasMessageContaining(";t.types=z VARCHAR");
    assertThat(Folder.query(path, ";t.types=z VARCHAR, i EPOCH_SECONDS", "SELECT z, i FROM t"))
        .containsExactly("TRUE|1970-01-01 00:00:01", "1|1970-01-01 00:00:00.5");
    for (String setting : List.of(";t.delimiter=tab", ";t.x.decimal=comma", ";t.types=s DATE")) {
      assertThatThrownBy(() -> Folder.query(path, setting, "SELECT COUNT(*) FROM t"))
          .hasMessageContaining(" cannot ");
    }
  }

  /** The pages of all other files are destroyed, so loading any of them would fail. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "t WHERE n >= 0 AND day = DATE '2024-01-03'",
        "t WHERE n >= 0 AND day > '2024-01-02' AND day < '2024-01-04'",
        "t WHERE n >= 0 AND day IN (DATE '2024-01-03', DATE '2030-01-01')",
        "t WHERE EXTRACT(DAY FROM day) = 3",
        "(SELECT * FROM t) WHERE day = DATE '2024-01-03'",
        "(VALUES DATE '2024-01-03') v (d) JOIN t ON day = d"
      })
  void aConditionOnAFolderColumnSparesTheOtherFiles(String from) throws Exception {
    parquet(
        "t",
        "SELECT DATE '2024-01-01' + (range // 10)::INT AS day, range n FROM range(50)",
        ", PARTITION_BY (day)");
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file :
          files
              .filter(Files::isRegularFile)
              .filter(each -> !each.toString().contains("2024-01-03"))
              .toList()) {
        byte[] bytes = Files.readAllBytes(file);
        Arrays.fill(bytes, 4, 40, (byte) -1);
        Files.write(file, bytes);
      }
    }
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT SUM(n) FROM " + from)).containsExactly("245");
      assertThatThrownBy(() -> folder.rows("SELECT SUM(n) FROM t"))
          .hasMessageContaining("t/day=2024-01-01/");
    }
  }

  /** The oracle is the same query on H2's own copy of the table, in memory and spilled. */
  @ParameterizedTest
  @ValueSource(strings = {"1g", "0"})
  void sparingFilesChangesNoRow(String budget) throws Exception {
    Random random = new Random(5);
    for (int file = 0; file < 60; file++) {
      String k = List.of("a", "b", "ab", "__HIVE_DEFAULT_PARTITION__").get(random.nextInt(4));
      write(
          "t/d=" + random.nextInt(12) + "/k=" + k + "/" + file + ".csv",
          "id,n\n" + (file + "," + random.nextInt(12) + "\n").repeat(random.nextInt(4)));
    }
    List<String> terms =
        List.of(
            "d = ?",
            "d < ?.5",
            "d >= ?.5",
            "d BETWEEN ? AND ?",
            "d IN (?, ?)",
            "d <> ?",
            "d < ?",
            "d <= ?",
            "d >= ?",
            "? < d",
            "d > '?'",
            "d = NULL",
            "d < NULL",
            "d IS NOT DISTINCT FROM ?",
            "k IS NULL",
            "k < 'b'",
            "k LIKE 'a%'",
            "k = 'ab'",
            "k IS NOT DISTINCT FROM NULL",
            "n = ?",
            "n = d",
            "_ROWID_ > ?",
            "_ROWID_ <= 5?");
    System.setProperty(MemoryBudget.PROPERTY, budget);
    try (Folder copy = new Folder(path, "");
        Folder folder = new Folder(path, "")) {
      copy.rows("CREATE TABLE t AS TABLE files.t");
      for (int i = 0; i < 400; i++) {
        String condition =
            random
                .ints(1 + random.nextInt(3), 0, terms.size())
                .mapToObj(terms::get)
                .collect(Collectors.joining(random.nextInt(4) == 0 ? " OR " : " AND "));
        String where =
            Pattern.compile("\\?")
                .matcher(condition)
                .replaceAll(mark -> String.valueOf(random.nextInt(12)));
        String sql =
            List.of(
                    "SELECT _ROWID_, * FROM t WHERE %s ORDER BY _ROWID_ DESC",
                    "SELECT x, id FROM SYSTEM_RANGE(0, 12) LEFT JOIN t ON d <= x AND %s ORDER BY 1,"
                        + " 2",
                    "SELECT x, id FROM SYSTEM_RANGE(0, 12) LEFT JOIN t ON d = x WHERE %s ORDER BY"
                        + " 1, 2")
                .get(i % 3)
                .replace("%s", where.replace("_ROWID_", "t._ROWID_"));
        assertThat(folder.rows(sql)).as(sql).isEqualTo(copy.rows(sql));
      }
    } finally {
      System.clearProperty(MemoryBudget.PROPERTY);
    }
    assertThat(MemoryBudget.shared().reserved()).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "t/README.md, t/README.md is not in a format that is read",
    "t/README.txt, t/README.txt and t/a.csv have different formats"
  })
  void refusesAFileThatItWouldHaveToLeaveOut(String name, String message) throws Exception {
    write("t/a.csv", "n\n1\n");
    try (Folder folder = new Folder(path, "")) {
      write(name, "Daily files\n");
      assertThatThrownBy(() -> folder.rows("TABLE t")).hasMessageContaining(message);
      Files.delete(path.resolve(name));
      assertThat(folder.rows("TABLE t")).containsExactly("1");
    }
  }

  @Test
  void aBareNameGoesFirstToAFileOfData() throws Exception {
    write("t/a.csv", "n\n1\n");
    write("t.csv", "n\n2\n");
    write("t.txt", "n\n3\n");
    write("pictures/a.png", "");
    write("old.dta", "");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables()).containsExactlyInAnyOrder("t", "t/", "t.txt");
      assertThat(
              folder.rows(
                  "SELECT t.n, \"t.csv\".n, \"t/\".n, x.n FROM t, \"T.CSV\", \"t/\", \"t.txt\" x"))
          .containsExactly("2|2|1|3");
      assertThatThrownBy(() -> folder.rows("TABLE old"))
          .hasFieldOrPropertyWithValue("SQLState", "42S02")
          .hasMessageContainingAll("old.dta", ".parquet");
      folder.rows("CREATE TABLE old AS TABLE t");
      assertThat(folder.rows("TABLE old")).containsExactly("2");
      Files.delete(path.resolve("t.csv"));
      assertThatThrownBy(() -> folder.rows("TABLE t")).hasMessageContaining("any of t/ and t.txt");
    }
  }
}
