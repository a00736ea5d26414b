package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.rollingmatch.cli.Run.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Libraries, variables, several scripts and the log. */
class ProgramTest {
  @TempDir Path folder;

  private String write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text).toString();
  }

  private Run logged(String... arguments) {
    return run(
        Stream.concat(
                Stream.of("--format", "csv", "--log", folder.resolve("run.log").toString()),
                Stream.of(arguments))
            .toArray(String[]::new));
  }

  private String log() throws IOException {
    return Files.readString(folder.resolve("run.log"));
  }

  @Test
  void eachLibraryIsASchemaWithItsOwnSettingsAndViews() throws IOException {
    write("main/dm.csv", "id,t\n1,5\n");
    write("a/dm.csv", "id;t;v\n1;4;1,200\n");
    write("a/own.view.sql", "SELECT m.v FROM files.dm l ROLLING MATCH dm m USING (id) ROLL t");
    write("b/dm.csv", "id\n7\n");
    String a = "a=" + folder.resolve("a") + ";decimal=comma";
    assertThat(
            logged(
                    "--files",
                    folder.resolve("main").toString(),
                    "--lib",
                    a,
                    "--lib",
                    "B=" + folder.resolve("b"),
                    "-c",
                    "SELECT dm.t, v, x.id FROM dm, a.own, b.dm x; SHOW TABLES; SHOW COLUMNS FROM"
                        + " b.dm")
                .succeeded()
                .out())
        .startsWith("t,v,id\n5,1.200,7\n")
        .contains("dm,A\ndm,B\ndm,FILES\nown,A\n", "id,INTEGER");
    assertThat(log()).contains("Read " + folder.resolve("a/own.view.sql"));
    assertThat(run("--lib", a, "-c", "TABLE dm").error()).containsIgnoringCase("not found");
    assertThat(run("--lib", a, "-c", "CREATE TABLE a.w (n INT)").error()).contains("EXPORT");
  }

  @Test
  void aUrlNamesLibrariesAndTheirSettings() throws IOException {
    write("lib.csv", "n\n01\n");
    write("a/dm.csv", "n\n2\n");
    String url =
        "jdbc:rollingmatch:files:"
            + folder
            + ";lib.types=n BIGINT;lib.s="
            + folder.resolve("a")
            + ";lib.s.dm.types=n VARCHAR";
    assertThat(
            logged("--url", url, "-c", "SELECT l.n, d.n IS OF (VARCHAR) t FROM lib l, s.dm d")
                .succeeded()
                .out())
        .isEqualTo("n,T\n1,TRUE\n");
  }

  @Test
  void aVariableIsTextAndCanNameAFile() {
    String text = "'; DROP TABLE t --";
    assertThat(
            logged(
                    "--set",
                    "who=" + text,
                    "--set",
                    "@Dir=" + folder,
                    "-c",
                    "EXPORT (SELECT @who w) TO @dir || '/out.csv'; SET @n = NULL; SELECT @n n, @t"
                        + " := 1, @t")
                .succeeded()
                .out())
        .endsWith(",1,1\n");
    assertThat(folder.resolve("out.csv")).hasContent("W\n\"" + text + "\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT @siet",
        "SET @siet = @siet + 1",
        "SET @a = @siet",
        "EXPORT t TO @siet",
        "TABLE v",
        "SELECT * FROM ROLLING_MATCH('t', '(SELECT * FROM t WHERE n < @siet)', '', 'n')"
      })
  void aVariableThatNothingSetIsAnError(String sql) throws IOException {
    write("t.csv", "n\n1\n");
    write("v.view.sql", "SELECT * FROM t WHERE n < @siet");
    assertThat(run("--files", folder.toString(), "--set", "site=1", "-c", sql).error())
        .contains("@siet was never set");
  }

  @Test
  void noScriptRunsIfOneIsMissing() throws IOException {
    String first = write("z.sql", "CREATE TABLE w AS SELECT 1 n; TABLE w");
    assertThat(logged(first, write("a.sql", "SELECT n + 1 n FROM w")).succeeded().out())
        .isEqualTo("N\n1\n\nN\n2\n");
    assertThat(logged(first, "absent.sql").out()).isEmpty();
    assertThat(log()).contains("Error: absent.sql does not exist", "\nFailed ");
  }

  @Test
  void theLogHasEachStatementAndFileOfAFailedRun() throws Exception {
    write("t.csv", "n\n1\n2\n");
    String script =
        write(
            "run.sql",
            "CREATE TABLE w AS\nTABLE t;\n\nEXPORT (SELECT MAX(n) n FROM t) TO '"
                + folder.resolve("t.csv")
                + "';\nTABLE t; SELECT nope");
    logged("--files", folder.toString(), script).error();
    assertThat(log())
        .containsSubsequence(
            "Rolling Match ",
            "Read " + script,
            "Statement at " + script + ", line 1:\n    CREATE TABLE w AS\n    TABLE t\n",
            "Read " + fingerprint("n\n1\n2\n"),
            "Done, 2 rows, in ",
            "line 4:",
            "Wrote " + fingerprint("N\n2\n"),
            "Done, 1 row, in ",
            "line 5:",
            "Read " + fingerprint("N\n2\n"),
            "SELECT nope\nFailed in ",
            "Error: ",
            "NOPE");
  }

  private String fingerprint(String text) throws Exception {
    return folder.resolve("t.csv")
        + ": "
        + text.length()
        + " bytes, SHA-256 "
        + HexFormat.of()
            .formatHex(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
  }

  static Stream<String> urls() {
    return Stream.concat(
            Stream.of("jdbc:h2:mem:", "jdbc:calcite:"),
            Stream.ofNullable(System.getenv("POSTGRESQL_URL")))
        .map(url -> url.replace("jdbc:", "jdbc:rollingmatch:"));
  }

  /** One left row has each status, but for the two that match. */
  @ParameterizedTest
  @MethodSource("urls")
  void theLogCountsLeftRowsByStatusOnEveryPath(String url) throws IOException {
    String sides =
        "SELECT COUNT(*) FROM (VALUES (1, 10), (1, 11), (1, NULL), (2, 10), (1, 5), (1, 90)) l(k,"
            + " t) %s (VALUES (1, 10), (1, 99)) m(k, t) %s;";
    String script =
        Stream.of(
                    "USING (k) ROLL t WITHIN 5",
                    "USING (k) ROLL t WITHIN 5 TAKE 2",
                    "USING (k) ROLL t WITHIN 5 MEASURES (COUNT(*) AS n)",
                    "ON l.k = m.k AND l.t + m.t > 0 ROLL t WITHIN 5")
                .map(clause -> sides.formatted("ROLLING MATCH", clause))
                .collect(Collectors.joining())
            + sides.formatted("INNER ROLLING MATCH", "USING (k) ROLL t WITHIN 5");
    for (String budget : List.of("100m", "0")) {
      System.setProperty("rollingmatch.memory", budget);
      try {
        logged("--url", url, "-c", script).succeeded();
      } finally {
        System.clearProperty("rollingmatch.memory");
      }
      assertThat(log().lines().filter(line -> line.startsWith("Match with ")))
          .hasSize(5)
          .allSatisfy(
              line ->
                  assertThat(line)
                      .endsWith(
                          "6 left rows: MATCHED 2, NULL_ROLL 1, NO_MASTER 1, NO_CANDIDATE 1,"
                              + " OUT_OF_LIMIT 1"));
    }
  }

  @Test
  void theLogIsRightUnderIndexProbesAndForTheFunction() throws IOException {
    String query = "SELECT m.t FROM l ROLLING MATCH m USING (k) ROLL t;";
    assertThat(
            logged(
                    "-c",
                    "CREATE TABLE m (k INT, t INT, PRIMARY KEY (k, t)) AS SELECT 1, x FROM"
                        + " SYSTEM_RANGE(10, 2000); CREATE TABLE l AS SELECT 1 k, 5 t; EXPLAIN "
                        + query
                        + query
                        + "SELECT * FROM ROLLING_MATCH('l', 'm', 'k', 't')")
                .succeeded()
                .out())
        .contains("IndexProbes");
    assertThat(log().lines().filter(line -> line.startsWith("Match with ")))
        .hasSize(2)
        .allMatch(line -> line.endsWith("1 left row: NO_CANDIDATE 1"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER u PASSWORD 'se''same'",
        "CREATE USER u PASSWORD $$sesame$$",
        "CREATE USER u PASSWORD 'sesame' nope",
        "SET @db_password = 'sesame'",
        "SELECT 'jdbc:h2:mem:;PASSWORD=sesame'",
        "CREATE LINKED TABLE t('', 'jdbc:none:', 'me', 'sesame', 't')"
      })
  void theLogHasNoPassword(String sql) throws IOException {
    logged(
        "--url",
        "jdbc:rollingmatch:h2:mem:;USER=me;PASSWORD=sesame",
        "--set",
        "api_token=sesame",
        "-c",
        sql);
    assertThat(log())
        .contains("Database: jdbc:rollingmatch:h2:mem:", sql.substring(0, 7), "***")
        .doesNotContain("same");
  }
}
