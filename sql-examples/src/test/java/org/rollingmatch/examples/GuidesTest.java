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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rollingmatch.cli.Main;

/** The command of each guide writes the files that were worked out by hand from its data. */
class GuidesTest {
  @TempDir Path out;

  private static String run(String... arguments) {
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    int status =
        Main.run(
            List.of(arguments),
            InputStream.nullInputStream(),
            printed,
            new PrintStream(printed, true, UTF_8));
    assertThat(status).as(printed.toString(UTF_8)).isZero();
    return printed.toString(UTF_8);
  }

  /** Runs a guide's command, with its output in the temporary folder, and returns the guide. */
  private String follow(String page) throws IOException {
    String guide = Files.readString(Path.of("docs", page));
    Matcher command = Pattern.compile("(?s)```sh\\s+\\./rolling-match (.*?)\\s+```").matcher(guide);
    assertThat(command.find()).isTrue();
    assertThat(
            run(
                Stream.of(command.group(1).split("[\\s\\\\]+"))
                    .map(
                        word ->
                            word.equals("out=.")
                                ? "out=" + out
                                : word.endsWith(".log") ? out.resolve(word).toString() : word)
                    .toArray(String[]::new)))
        .isEmpty();
    return guide;
  }

  private String query(String sql) {
    return run("--files", out.toString(), "--format", "csv", "-c", sql);
  }

  @Test
  void clinical() throws IOException {
    String guide = follow("clinical-guide.md");
    assertThat(query("SELECT aeterm, astdt, astdtf, astdy, doseon, trtemfl FROM adae"))
        .isEqualTo(
            """
            AETERM,ASTDT,ASTDTF,ASTDY,DOSEON,TRTEMFL
            HEADACHE,2024-01-05,,-3,,
            NAUSEA,2024-01-22,,15,20,Y
            RASH,2024-03-10,,63,,Y
            DIZZINESS,2024-02-05,D,1,10,Y
            FATIGUE,2024-05-20,,106,,
            """);
    assertThat(query("SELECT ady, aval, avisit, base, chg, ablfl, anl01fl FROM adlb"))
        .isEqualTo(
            """
            ADY,AVAL,AVISIT,BASE,CHG,ABLFL,ANL01FL
            -11,31,,28,,,
            1,28,,28,,Y,
            12,35,Week 2,28,7,,
            15,44,Week 2,28,16,,Y
            30,52,Week 4,28,24,,Y
            -6,19,,19,,Y,
            1,,,19,,,
            12,23,Week 2,19,4,,Y
            16,25,Week 2,19,6,,
            ,140,,,,,
            """);
    assertThat(
            query(
                "SELECT COUNT(*) n, COUNT(remarks) labelled FROM information_schema.columns WHERE"
                    + " table_schema = 'FILES'"))
        .isEqualTo("N,LABELLED\n24,24\n");
    assertThat(guide)
        .contains(
            Files.readAllLines(out.resolve("study.log")).stream()
                .filter(line -> line.startsWith("Match with EX"))
                .findFirst()
                .orElseThrow());
  }

  @Test
  void tradeCosts() throws IOException {
    follow("trade-costs-guide.md");
    assertThat(query("SELECT id, mid, cost, markout_5s, vwap_1m FROM costs"))
        .isEqualTo(
            """
            id,MID,COST,MARKOUT_5S,VWAP_1M
            1,50.020,3.000,0.030,50.05
            2,12.320,8.000,0.020,12.3
            3,50.100,6.000,-0.020,50.0725
            4,,,0.030,51
            5,51.030,4.500,0.010,51.045
            """);
  }
}
