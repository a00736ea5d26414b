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
import java.sql.Connection;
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
    } else if (arguments.output().isPresent()) {
      runScriptToFile(arguments, in, arguments.output().get(), err);
    } else if (arguments.hasSql() || !StandardStream.INPUT.isTerminal()) {
      runScript(arguments, in, out, err);
    } else {
      try (Connection connection = arguments.connect()) {
        Shell.run(connection, new ScriptRunner(connection, arguments.format(), out, err), err);
      }
    }
  }

  private static void runScriptToFile(
      Arguments arguments, InputStream in, Path path, PrintStream err)
      throws SQLException, IOException {
    try (OutputFile file = new OutputFile(path)) {
      int results = runScript(arguments, in, file.writer(), err);
      if (results == 0) {
        throw new Failure("No statement gave rows, so " + path + " was not written.");
      }
      file.commit();
      if (results > 1) {
        err.println(
            "Warning: "
                + path
                + " holds "
                + results
                + " results, with an empty line between them.");
      }
    }
  }

  /** Returns the number of result sets written. */
  private static int runScript(Arguments arguments, InputStream in, Writer out, PrintStream err)
      throws SQLException, IOException {
    Script script = arguments.script(in);
    try (Connection connection = arguments.connect()) {
      ScriptRunner runner = new ScriptRunner(connection, arguments.format(), out, err);
      runner.run(script, statement -> {}, /* typed= */ false);
      return runner.results();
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
