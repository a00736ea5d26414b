package org.rollingmatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;

/** The {@code rolling-match} command. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    // Every option's value is text. This spares picocli loading its converters for dates and JDBC.
    System.setProperty("picocli.converters.excludes", ".*");
    // System.out hides a failed write, and a result that was cut short must not look complete.
    OutputStream out = new FileOutputStream(FileDescriptor.out);
    PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
    System.exit(run(List.of(args), System.in, out, err));
  }

  /** Runs the command on the given streams, and returns its exit status. */
  public static int run(List<String> arguments, InputStream in, OutputStream out, PrintStream err) {
    try {
      Writer writer = new BufferedWriter(new OutputStreamWriter(out, UTF_8), 1 << 16);
      run(Arguments.parse(arguments), in, writer, err);
      writer.flush();
      return 0;
    } catch (SQLException | IOException | RuntimeException | OutOfMemoryError e) {
      err.println("Error: " + Failure.describe(e));
      return 1;
    }
  }

  private static void run(Arguments arguments, InputStream in, Writer out, PrintStream err)
      throws SQLException, IOException {
    if (arguments.asksForHelp()) {
      out.write(resource("help.txt"));
    } else if (arguments.asksForVersion()) {
      out.write(resource("version.txt"));
    } else {
      try (RunLog log =
          arguments.log().isPresent() ? RunLog.open(arguments.log().get()) : RunLog.NONE) {
        try {
          runStatements(arguments, in, out, err, log);
          log.end(true);
        } catch (SQLException | IOException | RuntimeException | OutOfMemoryError e) {
          log.line("Error: " + Failure.describe(e));
          log.end(false);
          throw e;
        }
      }
    }
  }

  private static void runStatements(
      Arguments arguments, InputStream in, Writer out, PrintStream err, RunLog log)
      throws SQLException, IOException {
    if (arguments.output().isPresent()) {
      runScriptsToFile(arguments, in, arguments.output().get(), err, log);
    } else if (arguments.hasSql() || !StandardStream.INPUT.isTerminal()) {
      runScripts(arguments, in, new TextOutput(arguments.format(), out, true, "\n"), err, log);
    } else {
      try (Session session = arguments.connect(log)) {
        TextOutput screen = new TextOutput(arguments.format(), out, true, "");
        Shell.run(
            session, new ScriptRunner(session, arguments, screen, err, log), screen, err, log);
      }
    }
  }

  private static void runScriptsToFile(
      Arguments arguments, InputStream in, Path path, PrintStream err, RunLog log)
      throws SQLException, IOException {
    try (OutputFile file =
        new OutputFile(path, new OutputFile.Options(arguments.fileFormat(), arguments.isRaw()))) {
      runScripts(arguments, in, file, err, log);
      if (file.results() == 0) {
        throw new Failure("No statement gave rows, so " + path + " was not written.");
      }
      file.commit(log);
      if (file.results() > 1) {
        String warning =
            "Warning: "
                + path
                + " holds "
                + file.results()
                + " results, with an empty line between them.";
        err.println(warning);
        log.line(warning);
      }
    }
  }

  /** All scripts are read first, so that none runs if one is missing. */
  private static void runScripts(
      Arguments arguments, InputStream in, Destination results, PrintStream err, RunLog log)
      throws SQLException, IOException {
    List<Script> scripts = arguments.scripts(in, log);
    try (Session session = arguments.connect(log)) {
      ScriptRunner runner = new ScriptRunner(session, arguments, results, err, log);
      for (Script script : scripts) {
        runner.run(script, /* typed= */ false);
      }
    }
  }

  static String resource(String name) {
    try (InputStream in = requireNonNull(Main.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
