package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLSyntaxErrorException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.memory.MemoryBudget;

/** A column's type comes from all its rows, and no digit is lost. */
class ColumnTypesTest {
  @TempDir Path path;

  private void write(String cells) throws IOException {
    Files.writeString(path.resolve("s.csv"), "k,c\n" + cells.replaceAll("([^;]+);?", "a,$1\n"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          007;12                                    | CHARACTER VARYING | 007;12
          9223372036854775807;-5                    | BIGINT            | 9223372036854775807;-5
          9223372036854775808;1                     | NUMERIC           | 9223372036854775808;1
          99999999999999999999;1                    | NUMERIC           | 99999999999999999999;1
          0.10000000000000000000001;50;.5           | NUMERIC           | 0.10000000000000000000001;50;0.5
          1e3;2                                     | INTEGER           | 1000;2
          1e-300;-Inf;NaN                           | DECFLOAT          | 1E-300;-Infinity;null
          TRUE;false;NA                             | BOOLEAN           | TRUE;FALSE;null
          .;NaN                                     | NULL              | null;null
          10000;2                                   | BIGINT            | 10000;2
          NA;K                                      | CHARACTER VARYING | NA;K
          1:20;1:40                                 | CHARACTER VARYING | 1:20;1:40
          01-02-03;04-05-06                         | CHARACTER VARYING | 01-02-03;04-05-06
          8:30;23:59:59.999999999                   | TIME              | 08:30:00;23:59:59.999999999
          2024-03-10 02:30:00.000000001;2024-03-11  | TIMESTAMP         | 2024-03-10 02:30:00.000000001;2024-03-11 00:00:00
          0001-01-01;9999-12-31                     | DATE              | 0001-01-01;9999-12-31
          2024-01-01T10:00Z;2024-01-01 10:00 -0330  | TIMESTAMP WITH TIME ZONE | 2024-01-01 10:00:00+00;2024-01-01 10:00:00-03:30
          """)
  void infers(String cells, String type, String values) throws Exception {
    write(cells);
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT c FROM s")).containsExactly(values.split(";"));
      assertThat(folder.columns("s")).last().asString().matches("c " + type + "(: .*)?");
    }
  }

  @Test
  void keepsDtcColumnsAsTextAndLetsAnEmptyColumnGoWithAnything() throws Exception {
    Files.writeString(path.resolve("s.csv"), ",aestdtc,ended\n0,2024-01-01,\n");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.columns("s"))
          .containsExactly("COLUMN_1 INTEGER", "aestdtc CHARACTER VARYING", "ended NULL");
      folder.rows("CREATE TABLE copy AS SELECT * FROM s");
      assertThat(folder.rows("SELECT ended + 1, ended < CURRENT_DATE FROM copy"))
          .containsExactly("null|null");
    }
  }

  @Test
  void oneLateCellChangesTheTypeAndIsNamedInAWarning() throws Exception {
    write("1.50;".repeat(100_000) + "<0.2");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT c, COUNT(*) FROM s GROUP BY c ORDER BY c"))
          .containsExactly("1.50|100000", "<0.2|1");
      assertThat(folder.database.takeWarnings())
          .singleElement()
          .asString()
          .contains("s.csv, line 100002, column c: '<0.2'");
    }
  }

  @Test
  void oneLateCellSettlesDayAndMonth() throws Exception {
    write("02/03/2024;".repeat(50_000) + "02/13/2024");
    assertThat(Folder.query(path, "", "SELECT MIN(c), MAX(c) FROM s"))
        .containsExactly("2024-02-03|2024-02-13");
  }

  @Test
  void followsDeclaredTypes() throws Exception {
    write("007;12");
    assertThat(Folder.query(path, ";types=c BIGINT", "SELECT c FROM s")).containsExactly("7", "12");
    write("20240131;20240201");
    assertThat(Folder.query(path, ";dateFormat=yyyyMMdd", "SELECT MIN(c) FROM s"))
        .containsExactly("2024-01-31");
    assertThat(Folder.query(path, ";s.types=C varchar", "SELECT MIN(c) || 'x' FROM s"))
        .containsExactly("20240131x");
    assertThatThrownBy(() -> Folder.query(path, ";types=c DATE", "SELECT c FROM s"))
        .hasMessageContaining("line 2, column c: '20240131' is not a DATE");
    assertThatThrownBy(() -> Folder.query(path, ";s.types=d DATE", "SELECT c FROM s"))
        .hasMessageContaining("has no column d");
    write("1.5;2");
    assertThatThrownBy(() -> Folder.query(path, ";types=c BIGINT", "SELECT c FROM s"))
        .hasMessageContaining("does not fit BIGINT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ";encodng=x",
        ";encoding=x",
        ";dateFormat=dd/mm/yyyy",
        ";types=c",
        ";s.decimal=dot",
        "/absent"
      })
  void refusesAWrongSettingAtOnce(String setting) {
    assertThatThrownBy(() -> new Folder(path, setting)).isInstanceOf(SQLSyntaxErrorException.class);
  }

  /** Quotes and line ends fall on block boundaries, in memory and in a spill file. */
  @ParameterizedTest
  @ValueSource(strings = {"1g", "0"})
  void readsBackRandomRows(String budget) throws Exception {
    Random random = new Random(7);
    String[] pieces = {"a", "é", ",", "\"", "\n", "x y", ";"};
    StringBuilder file = new StringBuilder("n,text,t\r\n");
    List<String> expected = new ArrayList<>();
    for (int row = 0; row < 40_000; row++) {
      StringBuilder text = new StringBuilder("k");
      random.ints(random.nextInt(8), 0, pieces.length).forEach(i -> text.append(pieces[i]));
      String number = BigDecimal.valueOf(random.nextLong(), random.nextInt(6)).toPlainString();
      String time =
          LocalDateTime.of(2020, 1, 1, 0, 0)
                  .plusHours(random.nextInt(9999))
                  .toString()
                  .replace('T', ' ')
              + ":00";
      boolean bare = text.chars().noneMatch(c -> c == ',' || c == '\n') && random.nextBoolean();
      String cell = bare ? text.toString() : '"' + text.toString().replace("\"", "\"\"") + '"';
      file.append(number).append(',').append(cell).append(',').append(time).append("\r\n");
      expected.add(number + "|" + text + "|" + time);
    }
    Files.writeString(path.resolve("s.csv"), file);
    System.setProperty(MemoryBudget.PROPERTY, budget);
    try (Folder folder = new Folder(path, "")) {
      folder.rows("SELECT n FROM s LIMIT 1");
      assertThat(folder.rows("SELECT * FROM s")).isEqualTo(expected);
      assertThat(folder.rows("SELECT COUNT(*) FROM s a JOIN s b ON a.n = b.n"))
          .containsExactly("40000");
      assertThat(MemoryBudget.shared().reserved() == 0).isEqualTo(budget.equals("0"));
    } finally {
      System.clearProperty(MemoryBudget.PROPERTY);
    }
    assertThat(MemoryBudget.shared().reserved()).isZero();
    long line = file.chars().filter(c -> c == '\n').count() + 1;
    Files.writeString(path.resolve("s.csv"), file + "1,2\r\n");
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("line " + line + ":");
  }
}
