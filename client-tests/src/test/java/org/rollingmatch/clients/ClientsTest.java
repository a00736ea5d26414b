package org.rollingmatch.clients;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.zaxxer.hikari.HikariDataSource;
import java.awt.image.RenderedImage;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import net.sf.jasperreports.engine.JRPrintText;
import net.sf.jasperreports.engine.JasperCompileManager;
import net.sf.jasperreports.engine.JasperExportManager;
import net.sf.jasperreports.engine.JasperFillManager;
import net.sf.jasperreports.engine.JasperPrint;
import net.sf.jasperreports.engine.JasperPrintManager;
import net.sf.jasperreports.engine.JasperReport;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each client, on each kind of URL, through the jar that users get. */
@Timeout(300)
class ClientsTest {
  private static final Path JAR = Path.of(System.getProperty("driver.jar"));

  @TempDir Path folder;

  private String run(String... command) throws IOException, InterruptedException {
    Path output = Files.createTempFile(folder, "output", ".log");
    Process process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor()).as(Files.readString(output)).isZero();
      return Files.readString(output);
    } finally {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }

  private String java(String... arguments) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Stream<String> start =
        Stream.of(java, "-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path"));
    return run(Stream.concat(start, Stream.of(arguments)).toArray(String[]::new));
  }

  private static URL[] jars() throws IOException {
    URL postgresql =
        org.postgresql.Driver.class.getProtectionDomain().getCodeSource().getLocation();
    return new URL[] {JAR.toRealPath().toUri().toURL(), postgresql};
  }

  private static Path resource(String name) throws URISyntaxException {
    return Path.of(ClientsTest.class.getResource("/" + name).toURI());
  }

  /** As DBeaver and Tableau load a driver. */
  @ParameterizedTest
  @EnumSource
  void isolatedClassLoader(Source source) throws Exception {
    String url = source.create(folder);
    Thread thread = Thread.currentThread();
    ClassLoader context = thread.getContextClassLoader();
    thread.setContextClassLoader(null);
    try (URLClassLoader loader = new URLClassLoader(jars(), ClassLoader.getPlatformClassLoader())) {
      Object driver =
          loader.loadClass("org.rollingmatch.jdbc.Driver").getConstructor().newInstance();
      try (Connection connection = ((java.sql.Driver) driver).connect(url, new Properties());
          ResultSet rows = connection.createStatement().executeQuery(Source.MATCH)) {
        StringJoiner results = new StringJoiner(" ");
        while (rows.next()) {
          results.add(Objects.toString(rows.getString(1), "-"));
        }
        assertThat(results).hasToString(Source.ANSWER);
        assertThat(rows.getClass().getClassLoader()).isSameAs(loader);
      }
    } finally {
      thread.setContextClassLoader(context);
    }
  }

  @ParameterizedTest
  @EnumSource
  void sqlLine(Source source) throws Exception {
    String url = source.create(folder);
    Path script =
        Files.writeString(folder.resolve("script.sql"), "!tables\n" + Source.MATCH + ";\n");
    String output =
        java(
            "-Dx.sqlline.basedir=" + folder,
            "sqlline.SqlLine",
            "-u",
            url,
            "-n",
            "",
            "-p",
            "",
            "--outputformat=csv",
            "--nullValue=-",
            "--run=" + script);
    assertThat(output).containsIgnoringCase("'visits','TABLE'").doesNotContain("Error");
    assertThat(output.replace("'", "").replaceAll("\\s+", " ")).contains(Source.ANSWER);
  }

  @ParameterizedTest
  @EnumSource
  void schemaCrawler(Source source) throws Exception {
    String output =
        java(
            "schemacrawler.Main",
            "--url=" + source.create(folder),
            "--schemas=.*(PUBLIC|FILES|clients)",
            "--info-level=maximum",
            "--command=schema");
    assertThat(output)
        .containsPattern("(?i)visits\"? +\\[table]")
        .containsPattern("(?i)labs\"? +\\[table]")
        .containsPattern("(?i)studyday\"? +(int|bigint)");
  }

  @ParameterizedTest
  @EnumSource
  void jooqOverHikari(Source source) throws Exception {
    try (HikariDataSource pool = new HikariDataSource()) {
      pool.setJdbcUrl(source.create(folder));
      pool.setMaximumPoolSize(1);
      pool.setAutoCommit(false);
      try (Connection connection = pool.getConnection()) {
        // jOOQ tells the dialect by the URL, and does not know files:.
        DSLContext jooq =
            source == Source.FILES ? DSL.using(connection, SQLDialect.H2) : DSL.using(connection);
        assertThat(jooq.family())
            .isEqualTo(source == Source.POSTGRESQL ? SQLDialect.POSTGRES : SQLDialect.H2);
        String match = "visits ROLLING MATCH labs USING (subject) ROLL studyday WITHIN {0}";
        assertThat(
                jooq.select(DSL.field("result", String.class))
                    .from(DSL.table(match, DSL.val(5)))
                    .where(DSL.field("studyday", Integer.class).gt(1))
                    .orderBy(DSL.field("subject"), DSL.field("studyday"))
                    .limit(2)
                    .fetch(0, String.class))
            .containsExactly("low", null);
        assertThat(jooq.meta().getTables().stream().map(Table::getName))
            .anyMatch("labs"::equalsIgnoreCase);
      }
    }
  }

  /** Leaves each report in the build folder, to be looked at. */
  @ParameterizedTest
  @EnumSource
  void jasperReports(Source source) throws Exception {
    JasperReport report = JasperCompileManager.compileReport(resource("visits.jrxml").toString());
    try (Connection connection = DriverManager.getConnection(source.create(folder))) {
      JasperPrint print =
          JasperFillManager.fillReport(report, new HashMap<>(Map.of("reach", 5)), connection);
      assertThat(
              print.getPages().get(0).getElements().stream()
                  .filter(JRPrintText.class::isInstance)
                  .map(text -> ((JRPrintText) text).getFullText())
                  .collect(joining("|")))
          .endsWith(
              "Status|1|1||NO_CANDIDATE|1|5|low|MATCHED|1|30||OUT_OF_LIMIT|2|9|normal|MATCHED");
      JasperExportManager.exportReportToPdfFile(print, "target/" + source + ".pdf");
      RenderedImage page = (RenderedImage) JasperPrintManager.printPageToImage(print, 0, 2f);
      ImageIO.write(page, "png", new File("target/" + source + ".png"));
    }
  }

  /** The manual's recipe in a language, on a source's URL and with the jars that it needs. */
  private String recipe(String language, Source source) throws Exception {
    Matcher block =
        Pattern.compile("(?s)```" + language + "\n(.*?)```")
            .matcher(Files.readString(Path.of("../docs/tools.md")));
    assertThat(block.find()).isTrue();
    String jars = Stream.of(jars()).map(jar -> '"' + jar.getPath() + '"').collect(joining(", "));
    return block
        .group(1)
        .replace(
            "\"rolling-match-jdbc.jar\"",
            language.equals("r") ? "c(" + jars + ")" : jars + ", '/usr/share/java/org.jpype.jar'")
        .replace("jdbc:rollingmatch:files:study", source.create(folder));
  }

  @ParameterizedTest
  @EnumSource
  void python(Source source) throws Exception {
    String print =
        "print(*matched.rename(columns=str.lower).sort_values('subject',"
            + " kind='stable').result.fillna('-'))";
    assertThat(run("/usr/bin/python3", "-c", recipe("python", source) + print))
        .contains(Source.ANSWER);
  }

  /** RJDBC is not in Debian, so this runs where R finds it. */
  @ParameterizedTest
  @EnumSource
  void r(Source source) throws Exception {
    assumeTrue(
        run("Rscript", "-e", "cat(requireNamespace('RJDBC', quietly = TRUE))").contains("TRUE"));
    String print = "result <- matched[[ncol(matched)]]; cat(ifelse(is.na(result), '-', result))";
    assertThat(
            run(
                "Rscript",
                Files.writeString(folder.resolve("recipe.R"), recipe("r", source) + print)
                    .toString()))
        .contains(Source.ANSWER);
  }

  @ParameterizedTest
  @EnumSource
  void libreOfficeBase(Source source) throws Exception {
    Files.writeString(
        folder.resolve("matched.view.sql"),
        Source.MATCH.replace("labs.result", "labs.result, subject, studyday"));
    // LibreOffice's bindings are installed for the system's Python alone.
    String output =
        run(
            "/usr/bin/python3",
            resource("base.py").toString(),
            folder.resolve("profile").toString(),
            Stream.of(jars()).map(jar -> "file://" + jar.getPath()).collect(joining(" ")),
            source.create(folder),
            Source.MATCH);
    assertThat(output).contains("visits: 1 1 1 2", "match: " + Source.ANSWER);
    if (source == Source.FILES) {
      assertThat(output).contains("view: " + Source.ANSWER, "parsed: low high normal");
    }
  }
}
