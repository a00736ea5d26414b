package org.rollingmatch.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.rollingmatch.cli.Run.piped;
import static org.rollingmatch.cli.Run.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.sql.SqlDialect.Family;
import picocli.CommandLine.Model.OptionSpec;

/** The command, from its arguments to its streams, files and exit status. */
class MainTest {

  @TempDir Path folder;

  @Test
  void alignsATableAndDisarmsControlCharacters() {
    assertThat(
            run(
                "-c",
                "SELECT * FROM (VALUES (5, '東京', NULL), (-12, 'a' || CHAR(27), 'x')) t(n, city,"
                    + " note)"))
        .isEqualTo(
            new Run(
                0,
                """
                  N | CITY  | NOTE
                ----+-------+-----
                  5 | 東京  | NULL
                -12 | a\\x1B | x
                (2 rows)
                """,
                ""));
  }

  @Test
  void printsEveryRowOfALongResult() {
    assertThat(run("-c", "SELECT * FROM SYSTEM_RANGE(1, 4000)").out().lines())
        .hasSize(4003)
        .endsWith("4000", "(4000 rows)");
  }

  @Test
  void writesCsvExactly() {
    String sql =
        "SELECT TIMESTAMP '2024-03-10 02:30:00.123456789' t, 'a,\"b\"' q, '' e, NULL n, X'00ff' b,"
            + " -1.50 d";
    assertThat(run("--format=csv", "-c", sql).out())
        .isEqualTo("T,Q,E,N,B,D\n2024-03-10 02:30:00.123456789,\"a,\"\"b\"\"\",\"\",,00ff,-1.50\n");
    assertThat(run("--format", "csv", "-c", "SELECT NULL n").out()).isEqualTo("N\n\"\"\n");
  }

  @Test
  void keepsFormulasAsText() {
    String sql =
        "SELECT * FROM (VALUES '=1+1', '+A1', '-2+3', '@x', ' =1', '-5.0', 'a;=1') t(\"=h\")";
    assertThat(run("--format", "csv", "-c", sql).out().lines())
        .containsExactly("'=h", "'=1+1", "'+A1", "'-2+3", "'@x", "' =1", "-5.0", "\"a;=1\"");
  }

  @Test
  void warnsOnceOfApostrophesUnlessRaw() {
    String sql = "SELECT * FROM (VALUES '++', '-', '=1+1', '@x') t(grade)";
    Run guarded = run("--format", "csv", "-c", sql);
    assertThat(guarded.out()).isEqualTo("GRADE\n++\n-\n'=1+1\n'@x\n");
    assertThat(guarded.err()).contains("GRADE", "row 3", "=1+1", "--raw").hasLineCount(1);
    assertThat(run("--raw", "--format", "csv", "-c", sql))
        .isEqualTo(new Run(0, "GRADE\n++\n-\n=1+1\n@x\n", ""));
  }

  @ParameterizedTest
  @CsvSource({
    "63, DOUBLE, 63",
    "1e7, DOUBLE, 10000000",
    "1e-6, DOUBLE, 0.000001",
    "9e-7, DOUBLE, 9E-7",
    "-1.5e20, DOUBLE, -150000000000000000000",
    "1e21, DOUBLE, 1E21",
    "1e10, REAL, 10000000000",
    "100, DECFLOAT, 100",
    "1e30, DECFLOAT, 1E+30",
    "0, 'NUMERIC(20, 8)', 0.00000000",
    "'''NaN''', DOUBLE, NaN"
  })
  void spellsNumbersPlainly(String value, String type, String expected) {
    assertThat(run("--format", "csv", "-c", "SELECT CAST(" + value + " AS " + type + ") x").out())
        .isEqualTo("X\n" + expected + "\n");
  }

  @Test
  void splitsAScriptOnlyAtSemicolonsThatEndStatements() {
    String script =
        "\uFEFF-- it's; fine\r\n"
            + "SELECT ';''' \"a;b\"; /* x; /* y; */ z; */ ;SELECT $$;$$ a$$b -- end;";
    assertThat(piped(script, "--format", "csv"))
        .isEqualTo(new Run(0, "\"a;b\"\n\";'\"\n\nA$$B\n\";\"\n", ""));
    assertThat(piped("SELECT 1; /* open; SELECT 2").status()).isEqualTo(1);
    assertThat(piped("SELECT 1; SELECT 'open; SELECT 2").status()).isEqualTo(1);
    assertThat(
            new Script("", "SELECT E'\\';''', $f$ $$; $f$;\n\nTABLE t")
                .statements(Family.POSTGRESQL))
        .containsExactly(
            new Script.Part("SELECT E'\\';''', $f$ $$; $f$", 1), new Script.Part("TABLE t", 3));
  }

  @Test
  void stopsAtTheFirstErrorAndNamesItsLine() throws IOException {
    Path script =
        Files.writeString(
            folder.resolve("s.sql"), "SELECT 1 a;\n\n-- next\nSELECT nope;\nSELECT 2;");
    assertThat(run("--format", "csv", script.toString()))
        .isEqualTo(
            new Run(1, "A\n1\n", "Error: " + script + ", line 4: Column \"NOPE\" not found\n"));
  }

  @Test
  void countsTheLinesOfAMatchFromTheStartOfTheScript() {
    Run run =
        piped(
            "CREATE TABLE a (t INT);\n\n"
                + "SELECT * FROM a\n"
                + "ROLLING MATCH a b ROLL t BACK PREFER FORWARD");
    assertThat(run.err()).contains("line 3: ", "(line 4, column ");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a ROLLING MATCH b ROLL t", "ROLLING_MATCH('a', 'b', '', 't')"})
  void queriesFilesAndWarnsOnStandardError(String from) throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t\n5\n");
    Files.writeString(folder.resolve("b.csv"), "t,v\n1,x\n1,y\n");
    Run run = run("--files", folder.toString(), "--format", "csv", "-c", "SELECT v FROM " + from);
    assertThat(run.out()).isEqualToIgnoringCase("v\nx\n");
    assertThat(run.err()).startsWith("Warning: ").hasLineCount(1);
    assertThat(run.status()).isZero();
  }

  @Test
  void warnsOfAStrayCell() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "t\n5\n6\nabout 7\n");
    assertThat(run("--files", folder.toString(), "-c", "SELECT MAX(t) FROM a").err())
        .contains("Warning: a.csv, line 4, column t: 'about 7'");
    assertThat(run("--files", folder.toString(), "-c", "SELECT t + 1 FROM a").err())
        .containsSubsequence("Warning: a.csv, line 4", "Error: Data conversion");
  }

  @Test
  void replacesTheOutputWholeOrNotAtAll() throws IOException {
    Path file = Files.writeString(folder.resolve("out.csv"), "old");
    for (String failing : List.of("SELECT 1; SELECT 1 / 0", "CREATE TABLE t (n INT)")) {
      assertThat(run("--output", file.toString(), "-c", failing).status()).isOne();
      assertThat(file).hasContent("old");
    }
    assertThat(run("--output", file.toString(), "-c", "SELECT 1 a")).isEqualTo(new Run(0, "", ""));
    assertThat(file).hasContent("A\n1\n");
    assertThat(folder.toFile().list()).containsExactly("out.csv");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aPrivateOutputStaysPrivate() throws IOException {
    Path file = Files.createTempFile(folder, "out", ".csv");
    run("--output", file.toString(), "-c", "SELECT 1 a");
    assertThat(file).hasContent("A\n1\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --nope                      | --nope is not an option
          --url                       | --url needs a value
          -                           | - is not an option
          -- a.sql                    | -- is not an option
          -1                          | -1 is not an option
          -hc x                       | -hc is not an option
          -cx                         | -cx is not an option
          --form csv                  | --form is not an option
          --help --nope=x             | --nope is not an option
          -c x -c y                   | -c is given twice
          -h --help                   | --help is given twice
          --format --help             | not '--help'
          --format --                 | not '--'
          --format=                   | not ''
          -c x a.sql                  | a script or -c, not both
          --url a --files b           | not both
          --format xml                | table or csv
          --url a --lib b=.           | not with --url
          --lib study                 | takes NAME=DIR
          --lib public=. -c x         | cannot name a library
          --set a=1 --set A=2         | --set A is given twice
          --log a.sql b.sql           | --log would replace a.sql
          --output a.sql a.sql        | would replace the script
          absent.sql                  | absent.sql does not exist
          .                           | put --files before it
          --files absent -c x         | is not a folder
          --url jdbc:h2:mem: -c x     | must start with jdbc:rollingmatch:
          --output absent/o.csv -c x  | does not exist
          """)
  void explainsAMistakeInOneLine(String arguments, String message) {
    Run run = run(arguments.split(" "));
    assertThat(run.err()).startsWith("Error: ").contains(message).hasLineCount(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isOne();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%s",
        "%s|a.sql",
        "a.sql|%s",
        "--files|%s",
        "--files=%s",
        "--files|--url=%s",
        "--output|%s",
        "--format|%s",
        "--user|%s",
        "-c|%s",
        "--help=%s",
        "-%s",
        "--url %s",
        "--url:%s"
      })
  void masksAUrlInTheWrongPlace(String arguments) {
    for (String url :
        List.of(
            "jdbc:rollingmatch:postgresql://127.0.0.1/db?user=me&password=s3cr3t",
            "jdbc:rollingmatch:h2:./db;PASSWORD=a\\;s3cr3t",
            "jdbc:rollingmatch:calcite:model=inline:{jdbcPassword: 's3cr3t'}",
            "jdbc:other:me/s3cr3t@127.0.0.1",
            "postgresql://me:a@b//s3cr3t c@127.0.0.1/db")) {
      Run run = run(arguments.formatted(url).split("\\|"));
      assertThat(run.err()).contains("***").doesNotContainIgnoringCase("s3cr3t").hasLineCount(1);
      assertThat(run.status()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jdbc:h2:mem:;PASSWORD=s3cr3t", "postgresql://me:s3cr3t@127.0.0.1/db"})
  void masksAUrlThatAnErrorQuotes(String url) {
    assertThat(run("-c", "SELECT CAST('" + url + "' AS INT)").err())
        .contains("Data conversion", "***")
        .doesNotContain("s3cr3t");
    assertThat(run("--url", "jdbc:rollingmatch:files:" + url, "-c", "SELECT 1").err())
        .startsWith("Error: ")
        .doesNotContain("s3cr3t");
  }

  @Test
  void takesAValueAsItIsWritten() {
    String sql = "-- a comment\nSELECT '${user.home}=1' \"a\"";
    Run expected = new Run(0, "a\n${user.home}=1\n", "");
    assertThat(run("--format", "csv", "-c", sql)).isEqualTo(expected);
    assertThat(run("--format=csv", "-c=" + sql)).isEqualTo(expected);
  }

  @Test
  void readsNoArgumentsFromAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("arguments"), "--version");
    assertThat(run("@" + file).err()).startsWith("Error: ").contains("@" + file);
  }

  @Test
  void helpNamesEveryOption() {
    assertThat(run("--help").out())
        .contains(Arguments.syntax().options().stream().map(OptionSpec::longestName).toList());
    assertThat(run("--version").out()).matches("Rolling Match \\d+\\.\\d+\\.\\d+\\s+");
  }
}
