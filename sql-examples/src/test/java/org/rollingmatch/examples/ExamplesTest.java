package org.rollingmatch.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rollingmatch.cli.Main;

/** The command that each script names prints its .out file, warnings included. */
class ExamplesTest {
  private static final Pattern COMMAND = Pattern.compile("(?m)^-- Run: \\./rolling-match (.+)$");

  static List<Path> scripts() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("sql-examples"))) {
      return files.filter(file -> file.toString().endsWith(".sql")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("scripts")
  void printsItsExpectedOutput(Path script) throws IOException {
    Matcher command = COMMAND.matcher(Files.readString(script));
    assertThat(command.find()).as("a '-- Run:' line").isTrue();
    assertThat(command.group(1)).endsWith("/" + script.getFileName());
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of(command.group(1).split(" ")),
            InputStream.nullInputStream(),
            printed,
            new PrintStream(printed, true, UTF_8));
    String expected = Files.readString(Path.of(script.toString().replaceAll("sql$", "out")));
    assertThat(
            printed
                .toString(UTF_8)
                .replace(script.toString(), "sql-examples/" + script.getFileName()))
        .isEqualToNormalizingNewlines(expected);
    assertThat(status).isZero();
  }
}
