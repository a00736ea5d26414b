package org.rollingmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.rollingmatch.cli.Run.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** EXPORT and --output: what travels with the rows, and what is refused. */
class ExportTest {
  @TempDir Path folder;

  /** Runs a script on the folder. In it, a path that starts with ./ is in the folder. */
  private Run onFolder(String script) {
    return run(
        "--files",
        folder.toString(),
        "--format",
        "csv",
        "-c",
        script.replace("'./", "'" + folder + "/"));
  }

  /** Makes ae.xpt and ex.xpt, with labels and formats. */
  @BeforeEach
  void writeSources() {
    onFolder(
            """
            EXPORT (SELECT 'A' id, DATE '2024-03-20' dt, 1.5 x) TO './ae.xpt' LABEL 'Events' SPEC (SELECT * FROM (VALUES
              ('id', 'Subject', '$20.'), ('DT', 'Onset', 'yymmdd10'), ('x', NULL, '8.2')) s(variable, label, format));
            EXPORT (SELECT 'A' id, DATE '2024-03-01' dt, 54 dose) TO './ex.xpt' SPEC (SELECT * FROM (VALUES
              ('dt', 'Given', 'E8601DA10.'), ('dose', 'Dose', 'BEST12.')) s(variable, label, format))\
            """)
        .succeeded();
  }

  /** Each column of a Dataset-JSON file as label/format. */
  private String described(String file) throws IOException {
    return Pattern.compile(
            "\"label\":\"([^\"]*)\",\"dataType\"[^}]*?(?:\"displayFormat\":\"([^\"]*)\")?}")
        .matcher(Files.readString(folder.resolve(file)))
        .results()
        .map(found -> found.group(1) + "/" + Objects.toString(found.group(2), ""))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          | ae | Subject/$20. Onset/YYMMDD10. /8.2
          | (SELECT dt AS d, x + 1 y, (id) FROM ae ORDER BY x) | Onset/YYMMDD10. / Subject/$20.
          | (SELECT id, COUNT(*) n FROM ae GROUP BY 1) | Subject/$20. /
          | (SELECT id, ex.dt, dose FROM ae JOIN ex USING (id)) | Subject/$20. Given/E8601DA10. Dose/BEST12.
          | (WITH c(a) AS (SELECT dt FROM ae) SELECT b FROM (SELECT * FROM c) s(b)) | Onset/YYMMDD10.
          | (SELECT dt FROM ex UNION SELECT dt FROM ae) | Given/E8601DA10.
          | (SELECT id, a.dt, e.dt d, dose, match_status FROM ae a ROLLING MATCH ex e USING (id) ROLL dt WITH AUDIT) | Subject/$20. Onset/YYMMDD10. Given/E8601DA10. Dose/BEST12. /
          | (SELECT id, e.dose, t FROM ae a ROLLING MATCH ex e USING (id) ROLL dt ROLLING MATCH ex f USING (id) ROLL a.dt TO dt MEASURES (SUM(dose) AS t)) | Subject/$20. Dose/BEST12. /
          | (SELECT id FROM ae RIGHT ROLLING MATCH ex USING (id) ROLL dt) | Subject/$20.
          | (SELECT x, dose FROM ROLLING_MATCH('ae', 'ex', 'id', 'dt')) | /8.2 Dose/BEST12.
          CREATE VIEW v AS SELECT dose FROM ae ROLLING MATCH ex USING (id) ROLL dt | v | Dose/BEST12.
          CREATE TABLE w AS SELECT dose FROM ae ROLLING MATCH ex USING (id) ROLL dt; CREATE TABLE v(d) AS TABLE w; DROP TABLE w | v | Dose/BEST12.
          CREATE TABLE w AS SELECT dt FROM ae; CREATE OR REPLACE TABLE w AS SELECT dt, dt + 1 n FROM w | w | Onset/YYMMDD10. /
          CREATE TABLE w AS SELECT x, dt FROM ae; ALTER TABLE w ADD n INT; ALTER TABLE w RENAME COLUMN dt TO d; ALTER TABLE w DROP x; COMMENT ON COLUMN w.n IS 'New' | w | Onset/YYMMDD10. New/
          CREATE TABLE w AS SELECT dt FROM ae; DROP TABLE w; CREATE TABLE w (dt DATE); CREATE TABLE IF NOT EXISTS w AS SELECT dt FROM ae | w | /
          CREATE TABLE w AS SELECT dt FROM ae; COMMENT ON COLUMN w.dt IS 'Mine' | w | Mine/YYMMDD10.
          CREATE TABLE w (dt TIMESTAMP) AS SELECT dt FROM ae | w | Onset/
          """)
  void labelsAndFormatsTravel(String before, String source, String expected) throws IOException {
    onFolder(Objects.toString(before, "") + "; EXPORT " + source + " TO './out.json'").succeeded();
    assertThat(described("out.json")).isEqualTo(expected);
  }

  @Test
  void version8HoldsLongLabelsAndFormats() throws IOException {
    String label = "é".repeat(100);
    onFolder(
            "EXPORT (SELECT x a_long_name, id FROM ae) TO './a_long_file.XPT' VERSION 8 SPEC"
                + " (SELECT 'a_long_name' variable, '"
                + label
                + "' label, 'A_LONG_FORMAT12.3' format);"
                + "EXPORT a_long_file TO './out.json'; EXPORT \"out.json\" TO './again.ndjson'")
        .succeeded();
    assertThat(described("again.ndjson")).isEqualTo(label + "/A_LONG_FORMAT12.3 Subject/$20.");
  }

  @Test
  void aTableKeepsItsLabelAndAQueryHasNone() {
    Run run =
        onFolder(
            """
            CREATE TABLE w (n INT); COMMENT ON TABLE w IS 'Mine';
            EXPORT ae TO './a.xpt'; EXPORT w TO './b.json'; EXPORT ae TO './c.xpt' LABEL 'It''s'; EXPORT (TABLE ae) TO './d.xpt';
            SELECT remarks FROM information_schema.tables WHERE table_name IN ('a', 'b', 'c', 'd') ORDER BY table_name\
            """);
    assertThat(run.succeeded().out()).isEqualTo("REMARKS\nEvents\nMine\nIt's\n\"\"\n");
  }

  @Test
  void aFileStandsWhenItsStatementEndsAndMayReplaceItsSource() {
    assertThat(
            onFolder("EXPORT (SELECT id, x + 1 x FROM ae) TO './ae.xpt'; SELECT x FROM ae").out())
        .isEqualTo("X\n2.5\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " | ",
      quoteCharacter = '`',
      textBlock =
          """
          out.xpt | SELECT 1 a TO '{}' | expects TO. A query needs parentheses
          out.xpt | ae TO out.xpt | a text in single quotes
          out.xpt | ae TO '{}' RAW RAW | one each of LABEL
          out.xpt | ae TO '{}' VERSION 9 | 5 or 8
          out.csv | ae TO '{}' VERSION 8 | does not end in .xpt
          out.xpt | (SELECT 1 / (x - 3000) a FROM SYSTEM_RANGE(1, 5000)) TO '{}' | Division by zero
          out.csv | (SELECT 1 / (x - 3000) a FROM SYSTEM_RANGE(1, 5000)) TO '{}' | Division by zero
          out.xpt | (SELECT * FROM ae ROLLING MATCH ex ROLL nope) TO '{}' | line 1, column 48
          out.sas7bdat | ae TO '{}' | Write .xpt
          out.XLS | ae TO '{}' | Write .xlsx
          out.xpt.gz | ae TO '{}' | Leave out .gz
          my-data.xpt | ae TO '{}' | my-data: this is no name in SAS
          ninechars.xpt | ae TO '{}' | Rename it, or EXPORT with VERSION 8
          out.xpt | (SELECT x + 1 FROM ae) TO '{}' | no name in SAS
          out.xpt | (SELECT id, x "Id" FROM ae) TO '{}' | two columns have this name
          out.parquet | (SELECT id, x id FROM ae) TO '{}' | two columns have this name
          out.xpt | ae TO '{}' LABEL 'A label that has more than forty characters' | shorter LABEL
          out.xpt | (VALUES 'a', NULL) TO '{}' | row 2: the last row is all blank
          out.xpt | (VALUES 'a' || CHAR(0) || 'b') TO '{}' | NUL character
          out.xpt | (SELECT dt - dt d FROM ae) TO '{}' | Column D, row 1: no file holds an interval
          out.parquet | (VALUES ARRAY[1]) TO '{}' | no file holds an array
          out.parquet | (VALUES CAST('NaN' AS DECFLOAT)) TO '{}' | CAST the column to DOUBLE
          out.parquet | (VALUES CAST(1e-40 AS DECFLOAT), 1e40) TO '{}' | row 2: with this number the column needs over 76 digits
          out.json | (VALUES LEFT('😀', 1)) TO '{}' | half of a character
          out.csv | (VALUES LEFT('😀', 1)) TO '{}' | half of a character
          out.xlsx | (VALUES REPEAT('x', 32768)) TO '{}' | a cell holds 32767
          out.xpt | ae TO '{}' SPEC ex | SPEC needs the column variable
          out.csv | ae TO '{}' SPEC (SELECT 'nope' variable, 'x' label) | SPEC names nope
          out.xpt | ae TO '{}' SPEC (SELECT * FROM (VALUES ('x', 8), ('X', 8)) s(variable, length)) | row 2: X has a row already
          out.xpt | (SELECT 'éé' s) TO '{}' SPEC (SELECT 's' variable, 3 length) | row 1: the text has 4 bytes
          out.json | (SELECT 'éé' s) TO '{}' SPEC (SELECT 's' variable, 1 length) | row 1: the text has 2 characters
          out.xpt | (SELECT 0.1 x) TO '{}' SPEC (SELECT 'x' variable, 3 length) | needs more than the 3 bytes
          out.xpt | ae TO '{}' SPEC (SELECT 'x' variable, 2.5 length) | not a positive whole number
          out.xpt | ae TO '{}' SPEC (SELECT 'dt' variable, 'DATETIME20.' format) | does not suit its type
          out.xpt | ae TO '{}' SPEC (SELECT 'x' variable, 'two places' format) | which is no format
          """)
  void refusesAndLeavesTheOldFile(String name, String statement, String message)
      throws IOException {
    Path file =
        Files.writeString(Files.createDirectory(folder.resolve("_out")).resolve(name), "old");
    assertThat(onFolder("EXPORT " + statement.replace("{}", file.toString())).error())
        .contains(message)
        .hasLineCount(1);
    assertThat(file).hasContent("old");
    assertThat(file.getParent().toFile().list()).containsExactly(name);
  }

  @Test
  void aDateBeyondAnyFileIsRefusedInAMatchToo() {
    Run run =
        onFolder(
            """
            CREATE TABLE m AS SELECT 'A' id, DATE '20000000-01-01' far, DATE '2024-01-01' dt;
            EXPORT (SELECT far FROM ae ROLLING MATCH m USING (id) ROLL dt) TO './out.parquet'\
            """);
    assertThat(run.error()).contains("Column FAR, row 1: no file holds '20000000-01-01'");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          CALL 5 | /
          CALL TABLE(a INT = (1), b INT = (2)) | / /
          EXPLAIN SELECT dt FROM ae | /
          EXPLAIN ANALYZE SELECT dose FROM ae ROLLING MATCH ex USING (id) ROLL dt | /
          """)
  void aResultThatIsNoQueryHasNoLabelsOfAnEarlierOne(String source, String expected)
      throws IOException {
    onFolder("SELECT dt FROM ae; EXPORT (" + source + ") TO './out.json'").succeeded();
    assertThat(described("out.json")).isEqualTo(expected);
  }

  @Test
  void outputWaitsForTheWholeScriptAndTakesOneTypedResult() throws IOException {
    Path file = Files.writeString(folder.resolve("out.json"), "old");
    for (String script : List.of("TABLE ae; TABLE ex", "TABLE ae; DROP TABLE nope")) {
      run("--files", folder.toString(), "--output", file.toString(), "-c", script).error();
      assertThat(file).hasContent("old");
    }
    run("--files", folder.toString(), "--output", file.toString(), "-c", "SELECT dt FROM ae")
        .succeeded();
    assertThat(described("out.json")).isEqualTo("Onset/YYMMDD10.");
  }

  @Test
  void aTextThatRepeatsCountsForEachRowOfARowGroup() throws SQLException {
    onFolder(
            """
            CREATE TABLE w AS SELECT REPEAT('x', 100000) doc;
            EXPORT (SELECT doc FROM w, SYSTEM_RANGE(1, 1000)) TO './docs.parquet'\
            """)
        .succeeded();
    assertThat(
            inDuckDb(
                "SELECT concat_ws(' ', sum(num_values), count(*) > 1) FROM parquet_metadata('%s')",
                "docs.parquet"))
        .isEqualTo("1000 true");
  }

  /**
   * It has several row groups and pages, with and without dictionaries, and finer times only at its
   * end.
   */
  @Test
  void aLargeParquetFileIsExactInDuckDb() throws SQLException {
    String items =
        "x, CASE WHEN x % 7 > 0 THEN 'k' || (x % 300) END k, 'text ' || x t, CASE WHEN x % 5 > 0"
            + " THEN x % 3 = 0 END b";
    System.setProperty("rollingmatch.memory", "2m");
    try {
      onFolder(
              "EXPORT (SELECT "
                  + items
                  + ", DATEADD(NANOSECOND, CASEWHEN(x = 300000, 1, 0), TIMESTAMP '2024-01-01"
                  + " 00:00:00') ts FROM SYSTEM_RANGE(1, 300000)) TO './big.parquet'")
          .succeeded();
    } finally {
      System.clearProperty("rollingmatch.memory");
    }
    assertThat(
            inDuckDb(
                "SELECT concat_ws(' ', count(*), count(DISTINCT f.x), max(ts)) FROM '%s' f JOIN"
                    + " (SELECT "
                    + items.replace("%", "%%")
                    + " FROM range(1, 300001) r(x)) e ON (f.x, f.k, f.t, f.b) IS NOT DISTINCT FROM"
                    + " (e.x, e.k, e.t, e.b)",
                "big.parquet"))
        .isEqualTo("300000 300000 2024-01-01 00:00:00.000000001");
    assertThat(inDuckDb("SELECT t FROM '%s' WHERE x = 200000", "big.parquet"))
        .isEqualTo("text 200000");
  }

  @Test
  void aDecimalWiderThanDuckDbHoldsIsExactAndWarns() throws SQLException {
    String number = "-1234567890123456789012345.123456789012345678901";
    Run run =
        onFolder("EXPORT (SELECT " + number + " x) TO './wide.parquet'; SELECT x FROM wide")
            .succeeded();
    assertThat(run.out()).isEqualTo("X\n" + number + "\n");
    assertThat(run.err()).contains("Column X needs decimals of 46 digits");
    assertThat(Double.parseDouble(inDuckDb("FROM '%s'", "wide.parquet")))
        .isCloseTo(Double.parseDouble(number), withinPercentage(1e-12));
  }

  private String inDuckDb(String query, String file) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        ResultSet row =
            connection.createStatement().executeQuery(query.formatted(folder.resolve(file)))) {
      row.next();
      return row.getString(1);
    }
  }

  private void exportsEveryType(String url, String items, String expected) {
    run(
            "--url",
            url,
            "-c",
            "EXPORT (SELECT " + items + ") TO '" + folder.resolve("t.parquet") + "'")
        .succeeded();
    assertThat(onFolder("TABLE t").out().lines().skip(1)).containsExactly(expected);
  }

  @Test
  void exportsFromCalcite() {
    exportsEveryType(
        "jdbc:rollingmatch:calcite:",
        "TRUE a, 7 b, 1.50 c, 1e-3 d, DATE '1500-01-05' e, TIME '08:30:00.5' f, TIMESTAMP"
            + " '2024-03-10 02:30:00.25' g, 'x' h, X'00ff' i, CAST(NULL AS INT) j",
        "TRUE,7,1.50,0.001,1500-01-05,08:30:00.5,2024-03-10 02:30:00.25,x,00ff,");
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "POSTGRESQL_URL", matches = ".+")
  void exportsFromPostgreSql() throws IOException {
    String url = System.getenv("POSTGRESQL_URL").replace("jdbc:", "jdbc:rollingmatch:");
    exportsEveryType(
        url,
        "TRUE a, 7::int8 b, 1.50::numeric c, 0.1::real d, DATE '1500-01-05' e, TIMETZ"
            + " '08:30:00.5+02' f, TIMESTAMP '2024-03-10 02:30:00.000025' g, TIMESTAMPTZ"
            + " '2024-07-01 09:30-04' h, '\\x00ff'::bytea i, B'101' j, 'x'::varchar k",
        "TRUE,7,1.5,0.1,1500-01-05,06:30:00.5,2024-03-10 02:30:00.000025,2024-07-01"
            + " 13:30:00+00,00ff,101,x");
    String to = " TO '" + folder.resolve("t.json") + "'";
    for (String value :
        List.of("DATE 'infinity'", "TIMESTAMP '0044-03-15 10:00 BC'", "TIME '24:00'")) {
      assertThat(run("--url", url, "-c", "EXPORT (SELECT " + value + " x)" + to).error())
          .contains("Column x, row 1: no file holds");
    }
    // An EXPORT neither commits the user's transaction nor leaves one of its own open.
    Run run =
        run(
            "--url",
            url,
            "--format",
            "csv",
            "-c",
            "CREATE TEMP TABLE w AS SELECT 1 t;"
                + "EXPORT (SELECT b.t FROM w a ROLLING MATCH w b ROLL t)"
                + to
                + "; INSERT INTO w VALUES (2); BEGIN; INSERT INTO w VALUES (3); EXPORT w"
                + to
                + "; ROLLBACK; SELECT SUM(t) FROM w");
    assertThat(run.succeeded().out()).isEqualTo("sum\n3\n");
    assertThat(Files.readString(folder.resolve("t.json"))).contains("[[1],[2],[3]]");
  }

  @Test
  void commentsOfAnyDatabaseLabelItsTable() throws IOException {
    run(
            "-c",
            "CREATE TABLE w (n INT); COMMENT ON COLUMN w.n IS 'Mine'; EXPORT w TO '"
                + folder.resolve("w.json")
                + "'")
        .succeeded();
    assertThat(described("w.json")).isEqualTo("Mine/");
  }
}
