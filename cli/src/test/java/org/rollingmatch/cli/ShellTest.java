package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser.ParseContext;
import org.jline.reader.impl.completer.NullCompleter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.sql.SqlDialect.Family;

/** The shell, in a JVM of its own that is told that its input is a terminal. */
class ShellTest {
  @TempDir Path folder;

  @Test
  void goesOnAfterAnErrorAndKeepsItsHistory() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "t\n2024-03-10 02:30:00.123456789\n");
    assertThat(type("SELECT nope;\n!columns A\nSELECT t\nFROM a;\n!quit\n"))
        .containsSubsequence(
            "Error: Column \"NOPE\" not found", "TIMESTAMP", "2024-03-10 02:30:00.123456789")
        .doesNotContain("\tat ");
    assertThat(folder.resolve(".rolling-match/history")).content().contains("SELECT nope;");
  }

  @Test
  void addsToAnExistingHistoryWithoutAWarning() throws Exception {
    Path history = Files.createDirectory(folder.resolve(".rolling-match")).resolve("history");
    Files.writeString(history, "1700000000000:SELECT 'earlier';\n");
    assertThat(type("!history\n!history --help\n"))
        .contains("SELECT 'earlier';", "--clear")
        .doesNotContain("WARNING", "Exception");
    assertThat(history).content().containsSubsequence("earlier", "!history");
  }

  @Test
  void runsItsCommandsAndTheirAbbreviations() throws Exception {
    Files.writeString(folder.resolve("visits.csv"), "t\n1\n");
    Path script = Files.writeString(folder.resolve("my script.sql"), "SELECT 6 * 7");
    String keys = "!tab\n!run '%s';\n!h\n!nope\nhelp;\n!history\nexit;\nSELECT 'too' || 'late';\n";
    assertThat(type(keys.formatted(script)))
        .containsSubsequence(
            "visits",
            "42",
            "Ambiguous command: [help, history]",
            "Unknown command: nope",
            "list the tables",
            "  !nope")
        .doesNotContain("toolate");
  }

  @Test
  void saysHowManyRowsAStatementMade() throws Exception {
    String keys =
        "CREATE TABLE w AS VALUES 1, 2, 3;\nEXPORT (TABLE w LIMIT 1) TO '%s';\nDROP TABLE w;\n";
    assertThat(type(keys.formatted(folder.resolve("w.xpt"))))
        .containsSubsequence("OK, 3 rows", "OK, 1 row", "OK\n");
  }

  @Test
  void leavesBackslashesAndExclamationMarksInSqlAlone() throws Exception {
    assertThat(type("SELECT 1;\nSELECT UPPER('a\\b!!c;\nd') x;\n")).contains("A\\B!!C;\nD");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          SELECT 1            | semicolon
          SELECT 1; SELECT 2  | semicolon
          SELECT 1 -- done;   | semicolon
          SELECT 'a;          | quote
          SELECT $$a;         | quote
          SELECT "a;          | dquote
          SELECT 1; /* a;     | */
          SELECT (1;          | )
          """)
  void asksForWhatAStatementLacks(String sql, String lacking) {
    assertThatExceptionOfType(EOFError.class)
        .isThrownBy(() -> pressEnter(sql))
        .satisfies(error -> assertThat(error.getMissing()).endsWith(" " + lacking));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "-- it's", "SELECT '(';", "SELECT 1; -- it's", "!run it's", "quit"})
  void acceptsAFinishedEntry(String entry) {
    assertThat(pressEnter(entry).line()).isEqualTo(entry);
  }

  private static ParsedLine pressEnter(String entry) {
    return new ShellParser(Family.H2).parse(entry, entry.length(), ParseContext.ACCEPT_LINE);
  }

  /** Types into a shell on the folder's files, and returns all that it printed. */
  private String type(String keys) throws Exception {
    Path typed = Files.writeString(folder.resolve("typed"), keys);
    Process shell =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Drollingmatch.terminals=input",
                "-Duser.timezone=America/New_York",
                "-Duser.home=" + folder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "--files",
                folder.toString())
            .redirectInput(typed.toFile())
            .redirectErrorStream(true)
            .start();
    String printed = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(printed).isZero();
    return printed;
  }

  @Test
  void completesTheColumnsOfTheTablesNamed() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "dose\n1\n");
    Files.writeString(folder.resolve("b.csv"), "price\n1\n");
    String line = "SELECT * FROM a WHERE a.do";
    List<Candidate> candidates = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
      new NameCompleter(connection, NullCompleter.INSTANCE)
          .complete(
              null,
              new ShellParser(Family.H2).parse(line, line.length(), ParseContext.COMPLETE),
              candidates);
    }
    assertThat(candidates).extracting(Candidate::value).contains("a.dose");
    assertThat(candidates)
        .extracting(Candidate::displ)
        .contains("b", "NEAREST")
        .doesNotContain("price");
  }
}
