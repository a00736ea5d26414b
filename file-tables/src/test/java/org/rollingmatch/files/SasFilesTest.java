package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.files.SasFiles.Variable;
import org.rollingmatch.files.column.ColumnKind;
import org.rollingmatch.files.column.FileColumn;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.folder.FileSettings;
import org.rollingmatch.files.folder.Libraries;
import org.rollingmatch.files.sas.XptReader;

/** SAS transport files and data sets. */
class SasFilesTest {
  private static final List<Variable> VARIABLES =
      List.of(
          new Variable("ID", "Subject", "$", 5),
          new Variable("DOSE", "", "BEST", 8),
          new Variable("SHORT", "", "", 3),
          new Variable("ADT", "", "YYMMDD", 8),
          new Variable("ADTM", "", "E8601DT", 8),
          new Variable("ATM", "", "TIME", 8));
  private static final List<List<Object>> ROWS =
      List.of(
          List.of("007", 0.0, 12.0, 0.0, 2_025_657_000.123, 30_600.5),
          List.of("", 1e-20, '.', 'A', -0.5, '_'),
          List.of("B", -0.1, -3.0, -1.0, 'Z', 0.0));

  @TempDir Path path;

  private void write(String format, List<Variable> variables, List<List<Object>> rows)
      throws IOException {
    boolean transport = format.startsWith("v");
    Files.write(
        path.resolve(transport ? "s.xpt" : "s.sas7bdat"),
        transport
            ? SasFiles.xpt(format.equals("v8"), "Doses", variables, rows)
            : SasFiles.sas7bdat("Doses", variables, rows));
  }

  @ParameterizedTest
  @ValueSource(strings = {"v5", "v8", "sas7bdat"})
  void readsValuesAndLabels(String format) throws Exception {
    write(format, VARIABLES, ROWS);
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables()).containsExactly("s: Doses");
      assertThat(folder.columns("s"))
          .containsExactly(
              "ID CHARACTER VARYING: Subject",
              "DOSE DOUBLE PRECISION",
              "SHORT DOUBLE PRECISION",
              "ADT DATE",
              "ADTM TIMESTAMP",
              "ATM TIME");
      assertThat(folder.rows("SELECT * FROM s"))
          .containsExactly(
              "007|0.0|12.0|1960-01-01|2024-03-10 02:30:00.123|08:30:00.5",
              "null|1.0E-20|null|null|1959-12-31 23:59:59.5|null",
              "B|-0.1|-3.0|1959-12-31|null|00:00:00");
    }
  }

  @Test
  void readsLongNamesAndLabels() throws Exception {
    String label = "A label that is well over the forty characters of version 5";
    write(
        "v8",
        List.of(new Variable("a_long_variable_name", label, "$", 2)),
        List.of(List.of("x"), List.of(""), List.of("y")));
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.columns("s"))
          .containsExactly("a_long_variable_name CHARACTER VARYING: " + label);
      assertThat(folder.rows("TABLE s")).containsExactly("x", "null", "y");
    }
  }

  @Test
  void transportFilesNeedTheirEncodingButDataSetsNameIt() throws Exception {
    List<Variable> unit = List.of(new Variable("UNIT", "", "$", 4));
    write("v5", unit, List.of(List.of("µg")));
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContainingAll("s.xpt, row 1, column UNIT", "s.encoding=");
    assertThat(Folder.query(path, ";encoding=windows-1252", "TABLE s")).containsExactly("µg");
    write("sas7bdat", unit, List.of(List.of("µg")));
    assertThat(Folder.query(path, "", "TABLE \"s.sas7bdat\"")).containsExactly("µg");
  }

  @Test
  void aDurationIsNoTimeOfDay() throws Exception {
    write(
        "v5",
        List.of(new Variable("N", "", "", 8), new Variable("T", "", "TIME", 8)),
        List.of(List.of(1.0, 90_000.0)));
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("s.types=T DOUBLE");
    assertThat(Folder.query(path, "", "SELECT n AS t FROM s")).containsExactly("1.0");
    assertThat(Folder.query(path, ";s.types=T DOUBLE, n DATE", "TABLE s"))
        .containsExactly("1960-01-02|90000.0");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v5", "sas7bdat"})
  void aTimeOfDayFormatMayShowDatetimes(String format) throws Exception {
    write(
        format,
        List.of(
            new Variable("A", "", "TOD", 8),
            new Variable("B", "", "TOD", 8),
            new Variable("C", "", "TIMEAMPM", 8)),
        List.of(List.of(60.0, 60.0, '.'), List.of(86_399.0, 2_025_657_000.0, -60.0)));
    assertThat(Folder.query(path, "", "TABLE s"))
        .containsExactly(
            "00:01:00|1960-01-01 00:01:00|null",
            "23:59:59|2024-03-10 02:30:00|1959-12-31 23:59:00");
  }

  @ParameterizedTest
  @CsvSource({
    "BEST, DATE, DATE",
    "BEST, TIME, TIME",
    "BEST, TIMESTAMP, TIMESTAMP",
    "DATE9., DOUBLE, DOUBLE",
    "DATE9., BIGINT, DOUBLE",
    "DATETIME, NUMERIC, DOUBLE",
    "DATE9., TIMESTAMP, DATE",
    "DATE9., TIME, DATE",
    "DATETIME, DATE, TIMESTAMP",
    "DATETIME, TIME, TIMESTAMP",
    "TIME, DATE, TIME",
    "TIME, TIMESTAMP, TIMESTAMP",
    "TOD, TIME, TIMESTAMP",
    "$, DATE, TEXT"
  })
  void aDeclaredTypeNeverTakesDaysForSeconds(String format, String declared, ColumnKind kind)
      throws Exception {
    Object value = format.equals("$") ? "text" : 100_000.0;
    write("v5", List.of(new Variable("X", "", format, 8)), List.of(List.of(value)));
    FileSettings settings =
        Libraries.parse(path + ";s.types=x " + declared, new Properties())
            .get(Libraries.MAIN)
            .forTable("s", List.of("s"));
    XptReader reader =
        new XptReader(new DataFile(path.resolve("s.xpt"), "s.xpt", ".xpt"), settings);
    assertThat(reader.columns()).extracting(FileColumn::kind).containsExactly(kind);
  }

  @Test
  void checksTheRowCountOfVersion8() throws Exception {
    String file = new String(SasFiles.xpt(true, "", VARIABLES, ROWS), ISO_8859_1);
    String header = "OBSV8   HEADER RECORD!!!!!!!00000000000000";
    Files.writeString(path.resolve("s.xpt"), file.replace(header + "0", header + "3"), ISO_8859_1);
    assertThat(Folder.query(path, "", "TABLE s")).hasSize(3);
    Files.writeString(path.resolve("s.xpt"), file.replace(header + "0", header + "2"), ISO_8859_1);
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("more than its 2 rows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"v5", "v8", "sas7bdat"})
  void refusesAFileThatIsCutShort(String format) throws Exception {
    write(format, VARIABLES, Collections.nCopies(4, ROWS.get(0)));
    Path file = path.resolve(format.startsWith("v") ? "s.xpt" : "s.sas7bdat");
    byte[] whole = Files.readAllBytes(file);
    for (int length : new int[] {0, 100, whole.length / 2, whole.length - 41, whole.length - 1}) {
      Files.write(file, Arrays.copyOf(whole, length));
      assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
          .hasMessageContaining("is cut short");
    }
  }

  @Test
  void refusesADataSetWhosePagesLackRows() throws Exception {
    byte[] bytes = SasFiles.sas7bdat("", VARIABLES, ROWS);
    bytes[2 * 4096 + 18] = 2;
    Files.write(path.resolve("s.sas7bdat"), bytes);
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("hold 2 of its 3 rows");
  }

  @Test
  void refusesSeveralDataSetsInOneFile() throws Exception {
    byte[] one = SasFiles.xpt(false, "", VARIABLES, ROWS);
    Files.write(
        path.resolve("s.xpt"),
        ByteBuffer.allocate(2 * one.length - 240).put(one).put(one, 240, one.length - 240).array());
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("several data sets");
  }
}
