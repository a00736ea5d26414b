package org.rollingmatch.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** CDISC Dataset-JSON. The tests write an apostrophe for each of JSON's quotes. */
class DatasetJsonTest {
  private static final String VERSION = "'datasetJSONVersion': '1.1.0'";
  private static final String COLUMNS =
      "'columns': [{'name': 'id', 'label': 'Subject', 'dataType': 'integer'}]";

  @TempDir Path path;

  private void write(String name, String json) throws IOException {
    Files.writeString(path.resolve(name), json.replace('\'', '"'));
  }

  /** Two rows with an id and the column c. A type that ends in * has the target type integer. */
  private void writeColumn(String type, String first, String second) throws IOException {
    write(
        "t.json",
        ("{%s, 'records': 2, 'columns': [{'name': 'id', 'dataType': 'integer'},"
                + " {'name': 'c', 'dataType': '%s'}], 'rows': [[1, %s], [2, %s]]}")
            .formatted(VERSION, type.replace("*", "', 'targetDataType': 'integer"), first, second));
  }

  private List<String> query(String sql) throws SQLException {
    return Folder.query(path, "", sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          string    | ' Zoë  '                    | CHARACTER VARYING | ` Zoë`
          integer   | -9999                       | INTEGER           | -9999
          integer   | 1.0e4                       | BIGINT            | 10000
          integer   | 9223372036854775808         | NUMERIC           | 9223372036854775808
          decimal   | '-1,234.10000000000000001'  | NUMERIC           | -1234.10000000000000001
          decimal   | 0.001                       | NUMERIC           | 0.001
          float     | 0.1                         | DOUBLE PRECISION  | 0.1
          double    | 'NaN'                       | DOUBLE PRECISION  | NaN
          boolean   | false                       | BOOLEAN           | FALSE
          date      | '1928'                      | CHARACTER VARYING | 1928
          date*     | '2024-02-29'                | DATE              | 2024-02-29
          time*     | '08:30'                     | TIME              | 08:30:00
          datetime* | '2024-03-10T02:30:00.5'     | TIMESTAMP         | 2024-03-10 02:30:00.5
          datetime* | '2024-03-10T02:30-05:00'    | TIMESTAMP WITH TIME ZONE | 2024-03-10 02:30:00-05
          """)
  void readsEveryTypeWithBlankAsNull(String type, String value, String sqlType, String shown)
      throws Exception {
    writeColumn(type, value, "' '");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.rows("SELECT c FROM t")).containsExactly(shown, "null");
      assertThat(folder.columns("t").get(1)).isEqualToIgnoringCase("c " + sqlType);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          string    | null | NaN
          string    | null | ['a', {'b': 1}]
          string    | null | '\\ud800'
          integer   | 1    | 1.5
          integer   | 1    | 1e999999999
          decimal   | null | '1,5'
          decimal   | null | '0,125'
          double    | null | 1e999
          double    | null | '1f'
          boolean   | true | 1
          date*     | null | '2024-02'
          date*     | null | '2023-02-29'
          date*     | null | 23000
          time*     | null | '24:00:00'
          datetime* | null | '2024-01-05'
          datetime* | '2024-01-05T10:00Z' | '2024-01-05T10:00'
          """)
  void aValueThatDoesNotFitCostsOnlyItsColumn(String type, String good, String bad)
      throws Exception {
    writeColumn(type, good, bad);
    assertThat(query("SELECT id FROM t")).containsExactly("1", "2");
    assertThatThrownBy(() -> query("TABLE t")).hasMessageContaining("t.json, row 2, column c: ");
  }

  @Test
  void readsAttributesInAnyOrderWithTheirLabels() throws Exception {
    write(
        "t.json",
        "\uFEFF{'rows': [[7], [null]], 'sourceSystem': {'label': 'x', 'rows': 1}, %s, 'records': 2, %s, 'label': 'Doses'}"
            .formatted(COLUMNS, VERSION));
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables()).containsExactly("t: Doses");
      assertThat(folder.columns("t").get(0)).isEqualToIgnoringCase("id INTEGER: Subject");
      assertThat(folder.rows("TABLE t")).containsExactly("7", "null");
    }
  }

  @Test
  void readsARowOnEachLineInOrder() throws Exception {
    List<String> ids = IntStream.range(0, 40_000).mapToObj(Integer::toString).toList();
    write(
        "t.ndjson",
        "{%s, %s, 'records': 40000}".formatted(VERSION, COLUMNS)
            + ids.stream().collect(Collectors.joining("]\r\n[", "\r\n[", "]\r\n")));
    assertThat(query("TABLE t")).isEqualTo(ids);
  }

  @Test
  void readsADataSetWithoutRows() throws Exception {
    write("t.json", "{%s, %s, 'records': 0}".formatted(VERSION, COLUMNS));
    assertThat(query("SELECT COUNT(id) FROM t")).containsExactly("0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'records': 2} [1]                          | records counts 2 rows, but it has 1
          'records': 1, 'rows': [[1], [2]]}          | records counts 1 rows, but it has 2
          'rows': [[1]]}                             | records, the number of rows, is missing
          'records': 2} [1] [2, 3]                   | row 2 has 2 values, but there are 1 columns
          'records': 1} []                           | row 1 has 0 values
          'records': 1} {'id': 1}                    | row 1 is not an array
          'records': 2, 'rows': [[1]], 'rows': [[2]]}| the attribute rows twice
          'records': 1, 'rows': [[1                  | cut short or damaged at line 1
          """)
  void checksTheRowsEvenForACount(String end, String message) throws Exception {
    write("t.json", "{" + VERSION + ", " + COLUMNS + ", " + end);
    assertThatThrownBy(() -> query("SELECT COUNT(*) FROM t"))
        .hasMessageContaining("t.json")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``
          [{'id': 1}]
          {'columns': ['a', ['b']], 'rows': [[1]]}
          {'id': 1} {'id': 2}
          {'datasetJSONVersion': '1.0.0', 'clinicalData': {}}
          {'datasetJSONVersion': '1.10'}
          a,b
          """)
  void refusesOtherJson(String json) throws Exception {
    write("t.json", json);
    assertThatThrownBy(() -> query("TABLE t"))
        .hasMessageContaining("t.json")
        .hasMessageContaining("CDISC Dataset-JSON 1.1");
  }

  @Test
  void listingTablesReadsOnlyTheStartOfOtherJson() throws Exception {
    write("t.json", "{'a': [" + "1, ".repeat(2_000_000) + "broken");
    try (Folder folder = new Folder(path, "")) {
      assertThat(folder.tables().get(0)).contains("t.json does not start as Dataset-JSON does");
    }
  }

  @Test
  void refusesDeepNesting() throws Exception {
    write("t.json", "{'a': " + "[".repeat(100_000));
    assertThatThrownBy(() -> query("TABLE t")).hasMessageContaining("t.json is nested over 100");
  }

  @Test
  void onlyTheTablesOwnEncodingApplies() throws Exception {
    writeColumn("string", "'Zoë'", "null");
    assertThat(Folder.query(path, ";encoding=ISO-8859-1", "SELECT c FROM t")).startsWith("Zoë");
    Path file = path.resolve("t.json");
    Files.writeString(file, Files.readString(file), ISO_8859_1);
    assertThatThrownBy(() -> query("TABLE t")).hasMessageContaining("not valid JSON in UTF-8");
    assertThat(Folder.query(path, ";t.encoding=ISO-8859-1", "SELECT c FROM t")).startsWith("Zoë");
  }
}
