package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A file as people save it gives the clean file's rows, or a message that names the cause. */
class SavedFormsTest {
  private static final String CLEAN =
      """
      id,name,day,at,price
      1,Ann Lee,2024-01-15,2024-01-15 08:30:00,1234.5
      2,Zoë,2024-02-03,2024-02-03 17:05:10,
      3,Bob,2024-03-21,2024-03-21 00:00:01,-3.25
      """;
  private static final String QUERY = "SELECT id + 0, name, day + id - id, at, price + 0 FROM s";
  private static final List<String> ROWS =
      List.of(
          "1|Ann Lee|2024-01-15|2024-01-15 08:30:00|1234.5",
          "2|Zoë|2024-02-03|2024-02-03 17:05:10|null",
          "3|Bob|2024-03-21|2024-03-21 00:00:01|-3.25");
  private static final String EUROPEAN = CLEAN.replace(',', ';').replace('.', ',');

  @TempDir Path path;

  private static Arguments form(String name, String text) {
    return Arguments.of(name, text);
  }

  private static String dates(String pattern) {
    DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH);
    return Pattern.compile("\\d{4}-\\d\\d-\\d\\d")
        .matcher(CLEAN.replace(',', '\t'))
        .replaceAll(date -> format.format(LocalDate.parse(date.group())));
  }

  static Stream<Arguments> forms() {
    return Stream.of(
        form("clean", CLEAN),
        form("byte-order mark", "\uFEFF" + CLEAN),
        form("CRLF", CLEAN.replace("\n", "\r\n")),
        form("CR", CLEAN.replace('\n', '\r')),
        form("no last line end", CLEAN.strip()),
        form("semicolons and decimal commas", EUROPEAN),
        form("thousands points", EUROPEAN.replace("1234", "1.234")),
        form("thousands spaces", EUROPEAN.replace("1234", "1\u00A0234")),
        form("thousands commas", CLEAN.replace("1234.5", "\"1,234.5\"")),
        form("tabs", CLEAN.replace(',', '\t')),
        form("pipes", CLEAN.replace(',', '|')),
        form("sep line", "sep=;\n" + EUROPEAN),
        form("capitals", CLEAN.replace("id,name,day", "ID,Name,DAY")),
        form("spaces", CLEAN.replace(",", " , ").replace("\n", "\u00A0\n")),
        form("all quoted", CLEAN.replaceAll("[^,\n]+", " \"$0\" ")),
        form("empty rows", CLEAN.replace("\n", "\n\n  \n,,,,\n")),
        form("title", "Visits in 2024\n" + CLEAN),
        form("padded title", "Visits,,,,\n,,,,\n" + CLEAN),
        form("export details", "Exported by,Ann,on,Monday\nRows,3\n\n" + CLEAN),
        form("comments", "# one, two, three, four\n" + CLEAN),
        form("comments as wide as the table", "# a,b,c,d,e\n# f\n#g,1,2,3,4\n" + CLEAN),
        form("delimiter ends each line", CLEAN.replace("\n", ",\n")),
        form("delimiter ends each row", CLEAN.replace("\n", ",\n").replace("price,", "price")),
        form("NA", CLEAN.replace("10,\n", "10,NA\n")),
        form("dot", CLEAN.replace("10,\n", "10,.\n")),
        form("special missing", CLEAN.replace("10,\n", "10,.A\n")),
        form("exponent", CLEAN.replace("1234.5", "1.234500E+03")),
        form("typographic minus", CLEAN.replace("-3", "\u22123")),
        form("separate accents", CLEAN.replace("ë", "e\u0308")),
        form("T", CLEAN.replaceAll("(\\d) (\\d)", "$1T$2")),
        form(
            "twelve hours",
            CLEAN.replace("17:05:10", "5:05:10 PM").replace("00:00:01", "12:00:01 AM")),
        form("day first", dates("dd/MM/yyyy")),
        form("month first", dates("M/d/yyyy")),
        form("dots", dates("dd.MM.yyyy")),
        form("year first", dates("yyyy/M/d")),
        form("month name", dates("d MMMM yyyy")),
        form("American", dates("MMM d, yyyy")),
        form("SAS", dates("ddMMMyyyy").replace("2024 ", "2024:")));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("forms")
  void givesTheCleanRows(String name, String text) throws Exception {
    Files.writeString(path.resolve("S.CSV"), text);
    assertThat(Folder.query(path, "", QUERY)).isEqualTo(ROWS);
  }

  static Stream<Arguments> doubts() {
    String second = "1,Ann";
    return Stream.of(
        Arguments.of(
            CLEAN + "Total,,,,1231.25\n",
            "line 5: this looks like a row of totals",
            ";s.totalsRow=skip"),
        Arguments.of(
            CLEAN.replace(second, ",,,,EUR\n" + second),
            "line 2: this looks like units",
            ";s.dataLine=3"));
  }

  @ParameterizedTest
  @MethodSource("doubts")
  void namesTheSettingThatSettlesADoubt(String text, String message, String setting)
      throws Exception {
    Files.writeString(path.resolve("s.csv"), text);
    assertThatThrownBy(() -> Folder.query(path, "", QUERY))
        .hasMessageContainingAll("s.csv, " + message, setting);
    assertThat(Folder.query(path, setting, QUERY)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"windows-1252", "UTF-16BE", "UTF-16LE"})
  void asksForAnEncodingOtherThanUtf8(String encoding) throws Exception {
    Files.writeString(path.resolve("s.csv"), CLEAN, Charset.forName(encoding));
    assertThatThrownBy(() -> Folder.query(path, "", QUERY))
        .hasMessageContainingAll(
            encoding.startsWith("UTF") ? "s.csv, line 1" : "s.csv, line 3, column name",
            "s.encoding=");
    assertThat(Folder.query(path, ";encoding=" + encoding, QUERY)).isEqualTo(ROWS);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16BE", "UTF-16LE", "UTF-32LE"})
  void aByteOrderMarkNamesTheEncoding(String encoding) throws Exception {
    Files.writeString(path.resolve("s.txt"), "\uFEFF" + CLEAN, Charset.forName(encoding));
    assertThat(Folder.query(path, ";encoding=windows-1252", QUERY)).isEqualTo(ROWS);
    assertThatThrownBy(() -> Folder.query(path, ";s.encoding=windows-1252", QUERY))
        .hasMessageContaining("s.txt has the byte-order mark of " + encoding);
  }

  @Test
  void refusesSuchBytesAlsoAfterOthersInASkippedLine() throws Exception {
    Files.writeString(path.resolve("s.csv"), "# café\nid,name\n1,Zoë\n2,Al\n");
    assertThatThrownBy(() -> Folder.query(path, ";encoding=US-ASCII", "SELECT name FROM s"))
        .hasMessageContaining("line 3, column name: the text is not US-ASCII");
  }

  @Test
  void refusesBytesThatTheNamedEncodingLacks() throws Exception {
    Files.writeString(path.resolve("s.csv"), CLEAN);
    assertThatThrownBy(() -> Folder.query(path, ";encoding=US-ASCII", QUERY))
        .hasMessageContaining("line 3, column name: the text is not US-ASCII");
  }

  @Test
  void asksWhetherDayOrMonthComesFirst() throws Exception {
    Files.writeString(path.resolve("s.csv"), "id,day\n1,01/01/2024\n2,02/03/2024\n");
    assertThatThrownBy(() -> Folder.query(path, "", "SELECT * FROM s"))
        .hasMessageContainingAll(
            "s.csv, line 3, column day: '02/03/2024'", "s.day.dateFormat=dd/MM/yyyy");
    assertThat(Folder.query(path, "", "SELECT id FROM s")).containsExactly("1", "2");
    String last = "SELECT MAX(day) FROM s";
    assertThat(Folder.query(path, ";dateFormat=dd/MM/yyyy", last)).containsExactly("2024-03-02");
    assertThat(Folder.query(path, ";s.dateFormat=M/d/yy", last)).containsExactly("2024-02-03");
  }

  @Test
  void asksWhetherAMarkIsDecimal() throws Exception {
    Files.writeString(path.resolve("s.csv"), "id;n\n1;7\n2;1.234\n");
    String sum = "SELECT SUM(n) FROM s";
    assertThatThrownBy(() -> Folder.query(path, "", sum))
        .hasMessageContainingAll("line 3, column n: '1.234'", "s.n.decimal=comma");
    assertThat(Folder.query(path, ";decimal=comma", sum)).containsExactly("1241");
    assertThat(Folder.query(path, ";decimal=point", sum)).containsExactly("8.234");
  }

  @Test
  void asksWhetherAFirstRowOfValuesIsTheHeader() throws Exception {
    Files.writeString(path.resolve("s.csv"), "a,2020\nb,5\n");
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("s.headerLine=0");
    assertThat(Folder.query(path, ";headerLine=0", "SELECT column_2 FROM s"))
        .containsExactly("2020", "5");
    assertThat(Folder.query(path, ";headerLine=1", "SELECT \"2020\" FROM s")).containsExactly("5");
  }

  @Test
  void asksWhetherACommentIsTheHeader() throws Exception {
    Files.writeString(path.resolve("s.csv"), "# a,b\nsite,code\nYork,Y\n");
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContainingAll("s.csv, line 1", "s.headerLine=1", "s.headerLine=2");
    assertThat(Folder.query(path, ";headerLine=2", "TABLE s")).containsExactly("York|Y");
    Files.writeString(path.resolve("s.csv"), "#,site\n1,York\n");
    assertThat(Folder.query(path, "", "SELECT site FROM s")).containsExactly("York");
  }

  @Test
  void saysThatAColumnOfNaMayBeACode() throws Exception {
    Files.writeString(path.resolve("s.csv"), "test,n\nNA,140\nNA,141\n");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT test FROM s")).containsExactly("null", "null");
      assertThat(folder.database.takeWarnings().toString()).contains("s.types=test VARCHAR");
      assertThat(folder.columns("s").get(0)).startsWith("test NULL");
    }
    assertThat(Folder.query(path, ";types=test VARCHAR", "SELECT test FROM s")).containsOnly("NA");
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "s.csv is empty"),
        Arguments.of(
            CLEAN.substring(0, CLEAN.length() - 20),
            "line 4: the row that starts with '3' has 4 cells"),
        Arguments.of(
            CLEAN.replace("Ann Lee", "Lee, Ann"),
            "line 2: the row that starts with '1' has 6 cells"),
        Arguments.of("a,b\nx,y,z\np,q,r\n", "line 2: the row that starts with 'x' has 3 cells"),
        Arguments.of(CLEAN.replace("Bob", "\"Bob"), "line 4, column 2: a quote opens here"),
        Arguments.of(
            CLEAN.replace("Bob", "\"Bob\" Lee"), "line 4, column 2: text follows the quote"),
        Arguments.of("t\n2024-01-01 10:00Z\n2024-01-01 11:00\n", "some times have a zone"),
        Arguments.of(
            "a,b\n1," + "x".repeat(1 << 20) + "\n", "line 2, column 2: the cell holds 1 MB"),
        Arguments.of("a,b\n1,\"" + "x\n".repeat(9 << 20), "line 2: the row is longer than 16 MB"),
        Arguments.of("a,".repeat(20_000) + "\n", "over 16,384 columns"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("faults")
  void refusesABrokenFileAndStillReadsTheOthers(String text, String message) throws Exception {
    Files.writeString(path.resolve("s.csv"), text);
    Files.writeString(path.resolve("good.csv"), CLEAN);
    try (Folder folder = new Folder(path, "")) {
      assertThatThrownBy(() -> folder.rows("SELECT * FROM s")).hasMessageContaining(message);
      assertThat(folder.rows("SELECT COUNT(*) FROM good")).containsExactly("3");
      assertThat(folder.columns("%")).contains("price NUMERIC");
    }
  }

  @Test
  void readsGzipAndRefusesItCutShort() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(CLEAN.replace(',', '\t').getBytes(UTF_8));
    }
    Files.write(path.resolve("s.tsv.gz"), bytes.toByteArray());
    assertThat(Folder.query(path, "", QUERY)).isEqualTo(ROWS);
    Files.write(path.resolve("s.tsv.gz"), Arrays.copyOf(bytes.toByteArray(), bytes.size() - 4));
    assertThatThrownBy(() -> Folder.query(path, "", QUERY))
        .hasMessageContaining("s.tsv.gz is cut short");
  }
}
