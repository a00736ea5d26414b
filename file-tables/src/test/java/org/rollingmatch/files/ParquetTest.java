package org.rollingmatch.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet files, as DuckDB writes them. */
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
}
