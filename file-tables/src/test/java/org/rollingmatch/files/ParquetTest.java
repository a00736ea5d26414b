package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.Float16Type;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NullType;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files, as DuckDB writes them or with parts made by hand. */
class ParquetTest {
  @TempDir Path path;

  private void write(String query, String options) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement()) {
      statement.execute(
          "COPY ("
              + query
              + ") TO '"
              + path.resolve("s.parquet")
              + "' (FORMAT parquet"
              + options
              + ")");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "uncompressed",
        "snappy",
        "gzip",
        "zstd",
        "lz4_raw",
        "brotli",
        "snappy, PARQUET_VERSION V2"
      })
  void readsEveryCodecInOrder(String codec) throws Exception {
    write(
        "SELECT i, CASE WHEN i % 3 > 0 THEN 'k' || i % 7 END AS k, i / 4 AS x FROM range(9000)"
            + " t(i)",
        ", ROW_GROUP_SIZE 4096, COMPRESSION " + codec);
    assertThat(Folder.query(path, "", "TABLE s"))
        .isEqualTo(
            IntStream.range(0, 9000)
                .mapToObj(i -> i + "|" + (i % 3 > 0 ? "k" + i % 7 : null) + "|" + i / 4.0)
                .toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BOOLEAN       | TRUE
          SMALLINT      | -5
          UINTEGER      | 4294967295
          UBIGINT       | 18446744073709551615
          FLOAT         | 1.1
          DECIMAL(5,2)  | -1.50
          DECIMAL(18,3) | 123456789012345.678
          DECIMAL(38,9) | -12345678901234567890123456789.123456789
          DATE          | 0001-01-01
          TIME          | 23:59:59.999999
          TIMESTAMP     | 1969-12-31 23:59:59.999999
          TIMESTAMP_MS  | 2024-03-10 02:30:00.123
          TIMESTAMP_NS  | 2024-03-10 02:30:00.123456789
          TIMESTAMPTZ   | 2024-03-10 02:30:00+00
          UUID          | 123e4567-e89b-12d3-a456-426614174000
          VARCHAR       | Zoë
          """)
  void readsEveryType(String type, String value) throws Exception {
    write("SELECT CAST(v AS " + type + ") AS c FROM (VALUES ('" + value + "'), (NULL)) t(v)", "");
    assertThat(Folder.query(path, "", "TABLE s")).containsExactly(value, "null");
  }

  @Test
  void aNestedColumnStopsOnlyTheQueriesThatReadIt() throws Exception {
    write("SELECT [1, 2] AS tags, 5 AS n", "");
    assertThat(Folder.query(path, "", "SELECT n FROM s")).containsExactly("5");
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("column tags: a list");
  }

  @Test
  void refusesAFileThatIsCutShort() throws Exception {
    write("SELECT 1 AS n", "");
    byte[] whole = Files.readAllBytes(path.resolve("s.parquet"));
    Files.write(path.resolve("s.parquet"), Arrays.copyOf(whole, whole.length - 9));
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageContaining("s.parquet is cut short");
  }

  /** Changes the footer of the file that was written. */
  private void editFooter(Consumer<FileMetaData> edit) throws IOException {
    byte[] whole = Files.readAllBytes(path.resolve("s.parquet"));
    int length = ByteBuffer.wrap(whole).order(ByteOrder.LITTLE_ENDIAN).getInt(whole.length - 8);
    int start = whole.length - 8 - length;
    FileMetaData footer = Util.readFileMetaData(new ByteArrayInputStream(whole, start, length));
    edit.accept(footer);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(whole, 0, start);
    finish(out, footer);
  }

  private void finish(ByteArrayOutputStream out, FileMetaData footer) throws IOException {
    int start = out.size();
    Util.writeFileMetaData(footer, out);
    out.write(
        ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(out.size() - start).array());
    out.write("PAR1".getBytes(US_ASCII));
    Files.write(path.resolve("s.parquet"), out.toByteArray());
  }

  private static SchemaElement field(Type type) {
    return new SchemaElement("c").setType(type).setRepetition_type(FieldRepetitionType.REQUIRED);
  }

  /** Writes a file of one page by hand, for what DuckDB does not write. */
  private void writePage(
      SchemaElement field, int rows, CompressionCodec codec, int size, String hex)
      throws IOException {
    byte[] page = HexFormat.of().parseHex(hex.replace(" ", ""));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write("PAR1".getBytes(US_ASCII));
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE, size, page.length)
            .setData_page_header(
                new DataPageHeader(rows, Encoding.PLAIN, Encoding.RLE, Encoding.RLE)),
        out);
    out.write(page);
    ColumnMetaData chunk =
        new ColumnMetaData(field.type, List.of(), List.of("c"), codec, rows, size, out.size(), 4);
    RowGroup group = new RowGroup(List.of(new ColumnChunk(4).setMeta_data(chunk)), size, rows);
    List<SchemaElement> schema = List.of(new SchemaElement("s").setNum_children(1), field);
    finish(out, new FileMetaData(1, schema, rows, List.of(group)));
  }

  private void writePage(SchemaElement field, int rows, String hex) throws IOException {
    writePage(field, rows, CompressionCodec.UNCOMPRESSED, hex.replace(" ", "").length() / 2, hex);
  }

  private void assertFails(String sql, String message) {
    assertThatThrownBy(() -> Folder.query(path, "", sql))
        .hasMessageContaining("s.parquet")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DATE", "TIMESTAMP", "TIMESTAMPTZ", "TIMESTAMP_NS"})
  void infinitySortsBeyondEveryDateAndBringsAWarning(String type) throws Exception {
    write(
        "SELECT v::"
            + type
            + " AS c, v FROM (VALUES ('infinity'), ('2024-01-05'), ('-infinity')) t(v)",
        "");
    try (Folder folder = new Folder(path, "")) {
      assertThat(
              folder.rows(
                  "SELECT v, c > DATE '9999-12-31', c < DATE '0001-01-01' FROM s ORDER BY c"))
          .containsExactly("-infinity|FALSE|TRUE", "2024-01-05|FALSE|FALSE", "infinity|TRUE|FALSE");
      assertThat(folder.columns("s").get(0)).contains("infinity is read as");
    }
  }

  @Test
  void infinityThatTheFooterDoesNotShowIsAnError() throws Exception {
    writePage(field(Type.INT32).setConverted_type(ConvertedType.DATE), 2, "00000000 FFFFFF7F");
    assertFails("TABLE s", "row 2, column c: the value is infinite");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          DATE '5000000-01-01' | row 5001, column c: the date is out of range
          TIME '24:00:00'      | row 5001, column c: the time is out of range
          INTERVAL 1 DAY       | column c: an INTERVAL cannot be read
          """)
  void aValueThatDoesNotFitCostsOnlyItsColumn(String value, String message) throws Exception {
    write(
        "SELECT i, CASE WHEN i = 5000 THEN " + value + " END AS c FROM range(6000) t(i)",
        ", ROW_GROUP_SIZE 2048");
    assertThat(Folder.query(path, "", "SELECT MAX(i) FROM s")).containsExactly("5999");
    assertFails("TABLE s", message);
  }

  @Test
  void readsNumbersOfTwoBytes() throws Exception {
    SchemaElement half = field(Type.FIXED_LEN_BYTE_ARRAY).setType_length(2);
    writePage(
        half.setLogicalType(LogicalType.FLOAT16(new Float16Type())), 5, "003E FFFB 0100 007C 007E");
    assertThat(Folder.query(path, "", "TABLE s"))
        .containsExactly("1.5", "-65504.0", "5.9604645E-8", "Infinity", "NaN");
  }

  @Test
  void undoesSparksOverflowOfAnInt96() throws Exception {
    long day = 86_400_000_000L;
    long overflowed = (LocalDate.of(290_000, 1, 1).toEpochDay() + 2_440_588) * day;
    ByteBuffer value = ByteBuffer.allocate(12).order(ByteOrder.LITTLE_ENDIAN);
    value.putLong(overflowed % day * 1000).putInt((int) (overflowed / day));
    writePage(field(Type.INT96), 1, HexFormat.of().formatHex(value.array()));
    assertThat(Folder.query(path, "", "TABLE s")).containsExactly("290000-01-01 00:00:00");
  }

  @Test
  void refusesTextThatIsNotUtf8() throws Exception {
    writePage(field(Type.BYTE_ARRAY).setConverted_type(ConvertedType.UTF8), 1, "01000000 E9");
    assertFails("TABLE s", "row 1, column c: the text is not UTF-8");
  }

  @Test
  void readsTheNullTypeAndRefusesAnAnnotationThatDoesNotFit() throws Exception {
    write("SELECT NULL::INT AS c, 1.5::DOUBLE AS d", "");
    editFooter(
        footer -> {
          footer.schema.get(1).setLogicalType(LogicalType.UNKNOWN(new NullType()));
          footer.schema.get(2).setConverted_type(ConvertedType.DATE);
        });
    assertThat(Folder.query(path, "", "SELECT c = DATE '2024-01-05' FROM s"))
        .containsExactly("null");
    assertFails("SELECT d FROM s", "column d: a type that is unknown or does not fit");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "80 07000000 09000000",
        "00000008 00000009 80 07000000 09000000",
        "00000004 00000005 40 07000000 00000004 00000005 40 09000000",
        "00000008 00000005 40 07000000 00000005 40 09000000"
      })
  void readsLz4WithAndWithoutHadoopsFrames(String page) throws Exception {
    writePage(field(Type.INT32), 2, CompressionCodec.LZ4, 8, page);
    assertThat(Folder.query(path, "", "TABLE s")).containsExactly("7", "9");
  }

  @ParameterizedTest
  @ValueSource(ints = {1_000_000, Integer.MAX_VALUE})
  void refusesAPageThatClaimsAHugeSize(int size) throws Exception {
    writePage(field(Type.INT32), 1, CompressionCodec.SNAPPY, size, "04 0C 07000000");
    assertThatThrownBy(() -> Folder.query(path, "", "TABLE s"))
        .hasMessageMatching("(?s).*s.parquet (has a page of|is cut short or damaged).*");
  }

  @Test
  void refusesADictionaryEntryThatClaimsAHugeLength() throws Exception {
    write("SELECT 'aspirin' AS c FROM range(100)", ", COMPRESSION uncompressed");
    byte[] whole = Files.readAllBytes(path.resolve("s.parquet"));
    whole[new String(whole, US_ASCII).indexOf("aspirin") - 1] = 0x7F;
    Files.write(path.resolve("s.parquet"), whole);
    assertFails("TABLE s", "column c cannot be decoded");
  }

  @Test
  void checksTheRowCountsAgainstEachOther() throws Exception {
    write("SELECT i FROM range(5) t(i)", "");
    editFooter(footer -> footer.setNum_rows(4));
    assertFails("SELECT COUNT(*) FROM s", "footer counts 4 rows, but its row groups have 5");
    editFooter(footer -> footer.row_groups.get(0).setNum_rows(4));
    assertFails("SELECT COUNT(*) FROM s", "column i has 5 values in a row group of 4 rows");
    editFooter(footer -> footer.row_groups.get(0).columns.get(0).meta_data.setNum_values(4));
    assertFails("TABLE s", "column i cannot be decoded");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a", "A"})
  void loadsFieldsOfOneNameByPosition(String name) throws Exception {
    write("SELECT 1 AS a, {x: 2, y: [3]} AS nested, 4 AS b", "");
    editFooter(
        footer -> {
          footer.schema.get(footer.schema.size() - 1).setName(name);
          footer.row_groups.get(0).columns.get(3).meta_data.setPath_in_schema(List.of(name));
        });
    assertThat(Folder.query(path, "", "SELECT a, a_2 FROM s")).containsExactly("1|4");
  }
}
