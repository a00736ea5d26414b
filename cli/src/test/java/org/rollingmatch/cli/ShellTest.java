package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.jline.reader.Candidate;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.completer.NullCompleter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shell, in a JVM of its own that is told that its input is a terminal. */
class ShellTest {
  @TempDir Path folder;

  @Test
  void goesOnAfterAnErrorAndKeepsItsHistory() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "t\n2024-03-10 02:30:00.123456789\n");
    Path typed =
        Files.writeString(
            folder.resolve("typed"), "SELECT nope;\n!columns A\nSELECT t\nFROM a;\n!quit\n");
    Process shell =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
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
    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8))
        .containsSubsequence(
            "Error: Column \"NOPE\" not found", "TIMESTAMP", "2024-03-10 02:30:00.123456789")
        .doesNotContain("\tat ");
    assertThat(shell.waitFor()).isZero();
    assertThat(folder.resolve(".rolling-match/history")).content().contains("SELECT nope;");
  }

  @Test
  void completesTheColumnsOfTheTablesNamed() throws Exception {
    Files.writeString(folder.resolve("a.csv"), "dose\n1\n");
    Files.writeString(folder.resolve("b.csv"), "price\n1\n");
    String line = "SELECT * FROM a WHERE a.do";
    List<Candidate> candidates = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:files:" + folder)) {
      new NameCompleter(connection, NullCompleter.INSTANCE)
          .complete(null, new DefaultParser().parse(line, line.length()), candidates);
    }
    assertThat(candidates).extracting(Candidate::value).contains("a.dose");
    assertThat(candidates)
        .extracting(Candidate::displ)
        .contains("b", "NEAREST")
        .doesNotContain("price");
  }
}
