package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.rollingmatch.files.Workbooks.row;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.files.folder.DataFile;
import org.rollingmatch.files.xlsx.SheetRows;
import org.rollingmatch.files.xlsx.Workbook;

/** The cells of a workbook. A cell that is text is shown in parentheses. */
class WorkbookTest {
  private static final String SHEET = "xl/worksheets/sheet1.xml";

  @TempDir Path folder;
  private final Workbooks book = new Workbooks();

  private DataFile file() {
    return new DataFile(folder.resolve("w.xlsx"), "w.xlsx", ".xlsx");
  }

  private List<String> read(Map<String, String> parts) throws IOException {
    Workbooks.zip(parts, file().path());
    Workbook.checkSize(file(), () -> {});
    List<String> rows = new ArrayList<>();
    try (SheetRows sheet = new SheetRows(file(), "s")) {
      while (sheet.next()) {
        StringBuilder line = new StringBuilder().append(sheet.line());
        for (int i = 0; i < sheet.width(); i++) {
          line.append('|').append(sheet.isTyped(i) ? sheet.text(i) : "(" + sheet.text(i) + ")");
        }
        assertThat(sheet.text(sheet.width())).isEmpty();
        rows.add(line.toString());
      }
    }
    return rows;
  }

  private List<String> readRow(String cells) throws IOException {
    return read(book.sheetOfXml("s", "<row>" + cells + "</row>").parts());
  }

  private static void assertFails(ThrowingCallable call, Fault fault, String message) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(MatchException.class, e -> assertThat(e.fault()).isEqualTo(fault))
        .hasMessageContaining("w.xlsx")
        .hasMessageContaining(message);
  }

  @Test
  void readsEveryTypeAndPassesOverBlankRows() throws Exception {
    LocalDateTime time = LocalDateTime.of(2024, 3, 10, 2, 30, 1, 123_000_000);
    book.sheet(
        "s",
        row("007", null, 2.5, true, ""),
        row(null, ""),
        row(LocalDate.of(2024, 1, 5), time, LocalTime.of(8, 30)));
    assertThat(read(book.parts()))
        .containsExactly("1|(007)|()|2.5|true", "3|2024-01-05|2024-03-10 02:30:01.123|08:30:00");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          General              | 0.10000000000000001  | 0.1
          General              | 0.30000000000000004  | 0.30000000000000004
          General              | 1.0E-7               | 0.0000001
          General              | -0                   | 0
          General              | 1E30                 | 1000000000000000000000000000000
          General              | 1.5E31               | 1.5E+31
          General              | NaN                  | (NaN)
          0.00E+00             | 1200                 | 1200
          [Red]0 "days"        | 3                    | 3
          0\\d_m*s             | 3                    | 3
          0.0 mm               | 3                    | 3
          [$-409]General       | 3                    | 3
          [Magenta][<5]General | 3                    | 3
          [$-409]d-mmm;@       | 45296                | 2024-01-05
          [=0]"";YYYY          | 45296                | 2024-01-05
          m                    | 45296.5              | 2024-01-05 12:00:00
          d/m/y h:mm           | 45296                | 2024-01-05 00:00:00
          d/m/y h:mm           | 45296.9999999999     | 2024-01-06 00:00:00
          mm:ss.000            | 0.000011585648148    | 00:00:01.001
          h AM/PM              | 0.75                 | 18:00:00
          h:mm                 | 45296.25             | 2024-01-05 06:00:00
          h:mm                 | -0.25                | (-06:00:00)
          [h]:mm               | 0.5                  | 12:00:00
          [h]:mm               | 1.0625               | (25:30:00)
          yyyy                 | 0                    | (1900-01-00)
          yyyy                 | 1                    | 1900-01-01
          yyyy                 | 59                   | 1900-02-28
          yyyy                 | 60                   | (1900-02-29)
          yyyy                 | 61                   | 1900-03-01
          yyyy                 | -363                 | 1899-01-01
          yyyy                 | 2958465              | 9999-12-31
          yyyy                 | 2958466              | (2958466)
          yyyy                 | 1E20                 | (100000000000000000000)
          """)
  void judgesANumberByItsFormat(String code, String stored, String shown) throws Exception {
    assertThat(readRow("<c s='" + book.style(code) + "'><v>" + stored + "</v></c>"))
        .containsExactly("1|" + shown);
  }

  @ParameterizedTest
  @CsvSource({
    "4, 61, 61",
    "31, 61, 1900-03-01",
    "32, 0.5, 12:00:00",
    "46, 2, (48:00:00)",
    "55, 61, 1900-03-01",
    "55, 0.5, 12:00:00",
    "81, 61, 1900-03-01"
  })
  void knowsTheBuiltInFormats(int id, String stored, String shown) throws Exception {
    assertThat(readRow("<c s='" + book.style(id) + "'><v>" + stored + "</v></c>"))
        .containsExactly("1|" + shown);
  }

  @ParameterizedTest
  @ValueSource(strings = {"1", "true"})
  void countsFrom1904(String flag) throws Exception {
    book.flags("<workbookPr date1904='" + flag + "'/><extLst><ext><workbookPr/></ext></extLst>");
    assertThat(readRow("<c s='1'><v>0</v></c><c s='1'><v>60</v></c>"))
        .containsExactly("1|1904-01-01|1904-03-01");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <c t='d' s='1'><v>2024-01-05T00:00:00Z</v></c>                 | 2024-01-05
          <c t='d'><v>2024-01-05T10:00:01.1236</v></c>                   | 2024-01-05 10:00:01.124
          <c t='d'><v>08:30:00</v></c>                                   | 08:30:00
          <c t='d'><v>PT25H30M</v></c>                                   | (25:30:00)
          <c t='e'><f>1/0</f><v>#DIV/0!</v></c>                          | (#DIV/0!)
          <c t='e'><f>NA()</f><v>#N/A</v></c>                            | ()
          <c t='str'><f>A2</f><v></v></c>                                | ()
          <c t='str'><f>A2</f><v>12</v></c>                              | (12)
          <c t='b'><f>A2</f><v>0</v></c>                                 | false
          <c><f t='shared' si='0'/><v>0</v></c>                          | 0
          <c t='inlineStr'><is><t>a</t><rPh><t>b</t></rPh></is></c>      | (a)
          <c t='inlineStr'><is><t>_x005F_x000D_ &amp;_x0024_</t></is></c>| (_x000D_ &$)
          """)
  void readsEveryFormOfCell(String cell, String shown) throws Exception {
    assertThat(readRow(cell + "<c><v>1</v></c>")).containsExactly("1|" + shown + "|1");
  }

  @Test
  void joinsTheRunsOfSharedText() throws Exception {
    book.share("<r><rPr><b/></rPr><t>a_x000D_</t></r> <r><t>\nb </t></r><rPh><t>c</t></rPh>");
    assertThat(readRow("<c t='s'><v>0</v></c>")).containsExactly("1|(a\nb )");
  }

  @Test
  void findsEachOfManySharedTexts() throws Exception {
    book.sheet("s", IntStream.rangeClosed(1, 1000).mapToObj(i -> row("t" + i)).toList());
    assertThat(read(book.parts()))
        .isEqualTo(IntStream.rangeClosed(1, 1000).mapToObj(i -> i + "|(t" + i + ")").toList());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "<v/>", "<v>0</v>"})
  void refusesAFormulaThatWasNeverCalculated(String result) throws Exception {
    book.flags("<calcPr fullCalcOnLoad='1'/>");
    assertFails(
        () -> readRow("<c r='AB1'><f>1+1</f>" + result + "</c>"),
        Fault.BAD_FILE,
        "sheet s, cell AB1 has a formula that was never calculated");
    assertThat(Workbook.sheetsWithCells(file())).containsExactly("s");
  }

  @Test
  void placesRowsAndCellsThatDoNotGiveTheirPlace() throws Exception {
    book.sheetOfXml(
        "s",
        "<row r='3'><c r='B3'><v>1</v></c><c><v>2</v></c></row><row><c><v>3</v></c></row>"
            + "<row><c r='A9'><v>4</v></c></row>");
    assertThat(read(book.parts())).containsExactly("3|()|1|2", "4|3", "9|4");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          <c r='A1'><v>1</v></c><c r='A1'><v>2</v></c> | cell A1 of sheet s is there twice
          </row><row r='1'>                            | row 1 of sheet s is repeated
          <c r='XFE1'/>                                | beyond column XFD
          <c t='s'><v>7</v></c>                        | shared text 7
          <c s='99'><v>7</v></c>                       | a style that is missing
          <c t='str'><v>&secret;</v></c>               | is not the XML of a workbook
          <c>                                          | is not the XML of a workbook
          """)
  void refusesADamagedSheet(String cells, String message) {
    assertFails(() -> readRow(cells), Fault.BAD_FILE, message);
  }

  @Test
  void refusesADocumentTypeDefinition() {
    Map<String, String> parts = book.sheet("s", row(1)).parts();
    parts.compute(SHEET, (name, xml) -> "<!DOCTYPE worksheet [<!ENTITY a 'b'>]>" + xml);
    assertFails(() -> read(parts), Fault.BAD_FILE, "has a DTD");
  }

  @Test
  void readsStrictNamespacesPrefixesAndAbsoluteNamesWithoutStyles() throws Exception {
    Map<String, String> parts = book.sheet("s", row("a", 1)).parts();
    parts.remove("xl/styles.xml");
    parts.replaceAll(
        (name, xml) ->
            xml.replace(
                    "schemas.openxmlformats.org/officeDocument/2006",
                    "purl.oclc.org/ooxml/officeDocument")
                .replace("'worksheets/", "'/XL/worksheets/")
                .replaceAll("<(/?)(?=\\w)", "<$1x:")
                .replace("xmlns=", "xmlns:x="));
    assertThat(read(parts)).containsExactly("1|(a)|1");
  }

  @Test
  void doesNotTakeADateForANumberWhenTheStylesAreLost() {
    Map<String, String> parts = book.sheet("s", row(LocalDate.of(2024, 1, 5))).parts();
    parts.remove("xl/styles.xml");
    assertFails(() -> read(parts), Fault.BAD_FILE, "a style that is missing");
  }

  @Test
  void listsTheSheetsWithCellsAndReadsNoFurtherThanTheFirst() throws Exception {
    book.sheetOfXml("z", "<row><c><v>1</v></c></row><broken>")
        .sheet("blank", row("", null))
        .sheet("chart", row(1))
        .sheet("hidden", row(), row("a"));
    Map<String, String> parts = book.parts();
    parts.replaceAll(
        (name, xml) ->
            xml.replace("worksheet' Target='worksheets/sheet3", "chartsheet' Target='charts/1")
                .replace("name='hidden'", "name='hidden' state='hidden'"));
    Workbooks.zip(parts, file().path());
    assertThat(Workbook.sheetsWithCells(file())).containsExactly("z", "hidden");
  }

  @ParameterizedTest
  @CsvSource({
    "D0CF11E0A1B11AE100, 'a password, or is an old .xls'",
    "612C620A, CSV or HTML",
    "'', is empty"
  })
  void namesWhatElseTheFileIs(String bytes, String message) throws Exception {
    Files.write(file().path(), HexFormat.of().parseHex(bytes));
    assertFails(() -> Workbook.sheetsWithCells(file()), Fault.BAD_FILE, message);
  }

  @Test
  void refusesAnotherKindOfZipAndAFileThatIsCutShort() throws Exception {
    assertFails(() -> read(Map.of("content.xml", "<a/>")), Fault.BAD_FILE, "another kind of zip");
    book.sheet("s", row(1)).write(file().path());
    byte[] whole = Files.readAllBytes(file().path());
    Files.write(file().path(), Arrays.copyOf(whole, whole.length / 2));
    assertFails(() -> Workbook.sheetsWithCells(file()), Fault.BAD_FILE, "cut short");
  }

  /** Overwrites four bytes of the first part's entry in the list at the end of the zip. */
  private void falsifyFirstEntry(int offset) throws IOException {
    byte[] zip = Files.readAllBytes(file().path());
    int entry = new String(zip, ISO_8859_1).lastIndexOf(SHEET) - 46;
    ByteBuffer.wrap(zip).order(ByteOrder.LITTLE_ENDIAN).putInt(entry + offset, 100);
    Files.write(file().path(), zip);
  }

  @Test
  void checksTheChecksums() throws Exception {
    book.sheet("s", row(1)).write(file().path());
    falsifyFirstEntry(16);
    assertFails(() -> Workbook.checkSize(file(), () -> {}), Fault.BAD_FILE, "checksum");
  }

  @Test
  void refusesAWorkbookThatExpandsTooFarWhateverItDeclares() throws Exception {
    book.sheetOfXml("s", ("<row/>" + " ".repeat(1 << 16)).repeat(1100)).write(file().path());
    assertFails(() -> Workbook.checkSize(file(), () -> {}), Fault.TOO_LARGE, "250 times");
    falsifyFirstEntry(24);
    assertFails(() -> Workbook.checkSize(file(), () -> {}), Fault.TOO_LARGE, "250 times");
    assertFails(() -> Workbook.sheetsWithCells(file()), Fault.TOO_LARGE, "250 times");
  }

  @Test
  void aCancelStopsTheCheck() throws Exception {
    book.sheet("s", row(1)).write(file().path());
    Runnable cancel =
        () -> {
          throw Fault.CANCELED.error("Canceled in w.xlsx.");
        };
    assertFails(() -> Workbook.checkSize(file(), cancel), Fault.CANCELED, "Canceled");
  }
}
