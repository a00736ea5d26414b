package org.rollingmatch.cli;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import org.jline.builtins.Commands;
import org.jline.builtins.Options.HelpException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/**
 * The interactive shell. JLine edits the input and keeps its history. An entry is either a {@link
 * ShellCommand} or SQL, which runs as a script does, except that an error does not end the shell.
 */
final class Shell {
  private static final String PROMPT = "rolling-match> ";

  private final Connection connection;
  private final ScriptRunner runner;
  private final TextOutput screen;
  private final RunLog log;
  private final LineReader reader;
  private final PrintStream err;

  private boolean finished;

  private Shell(
      Connection connection,
      ScriptRunner runner,
      TextOutput screen,
      LineReader reader,
      PrintStream err,
      RunLog log) {
    this.screen = screen;
    this.log = log;
    this.connection = connection;
    this.runner = runner;
    this.reader = reader;
    this.err = err;
  }

  /** Runs until the user leaves. */
  static void run(
      Session session, ScriptRunner runner, TextOutput screen, PrintStream err, RunLog log)
      throws IOException, SQLException {
    Connection connection = session.connection();
    try (Terminal terminal = openTerminal()) {
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(new ShellParser(session.family()))
              .completer(new NameCompleter(connection, new CommandCompleter()))
              .variable(LineReader.HISTORY_FILE, historyFile())
              .option(LineReader.Option.CASE_INSENSITIVE, true)
              // Otherwise JLine treats "!" and "\" as bash does, and rewrites the SQL.
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .build();
      Shell shell = new Shell(connection, runner, screen, reader, err, log);
      // At the prompt JLine takes this signal over, and throws UserInterruptException.
      terminal.handle(Terminal.Signal.INT, signal -> shell.cancel());
      shell.loop();
    }
  }

  private static Terminal openTerminal() throws IOException {
    return TerminalBuilder.builder()
        // Where editing is not possible, read plain lines without a warning.
        .dumb(true)
        // JLine would ask the terminal how it draws emoji, and wait for an answer.
        .graphemeCluster(false)
        .build();
  }

  /** Statements can hold private data, so only the user may open the history. */
  private static Path historyFile() throws IOException {
    Path folder = Path.of(System.getProperty("user.home"), ".rolling-match");
    Path file = Files.createDirectories(folder).resolve("history");
    if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
      // JLine creates the file so, and prints a warning if it finds one with wider permissions.
      if (Files.exists(file)) {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
      }
    }
    return file;
  }

  private void loop() {
    String version = Main.resource("version.txt").strip();
    err.println(version + ". End a statement with a semicolon; !help lists the commands.");
    while (!finished) {
      try {
        execute(reader.readLine(PROMPT).strip());
      } catch (UserInterruptException ctrlC) {
        err.println("Command canceled.");
      } catch (EndOfFileException ctrlD) {
        finished = true;
      }
    }
  }

  private void execute(String entry) {
    try {
      if (entry.startsWith("!")) {
        executeCommand(entry.substring(1));
      } else if (ShellCommand.isPlainWord(entry)) {
        executeCommand(entry.toLowerCase(Locale.ROOT).startsWith("help") ? "help" : "quit");
      } else {
        runner.run(new Script("", entry), /* typed= */ true);
      }
    } catch (Exception | VirtualMachineError failure) {
      report(failure);
    }
  }

  /** Runs what follows the "!": a command's name or the start of one, and perhaps an argument. */
  private void executeCommand(String text) throws Exception {
    String[] nameAndArgument = text.split("\\s+", 2);
    String name = nameAndArgument[0];
    String argument = nameAndArgument.length > 1 ? nameAndArgument[1] : "";
    List<ShellCommand> matches = ShellCommand.startingWith(name);
    if (matches.isEmpty()) {
      err.println("Unknown command: " + Passwords.maskArgument(name));
      return;
    }
    if (matches.size() > 1) {
      err.println("Ambiguous command: " + matches.stream().map(ShellCommand::word).toList());
      return;
    }
    switch (matches.get(0)) {
      case COLUMNS -> screen.show(Catalog.describeColumns(connection, unquoted(argument)));
      case HELP -> err.print(Main.resource("shell-help.txt"));
      case HISTORY -> showHistory(argument);
      case QUIT -> finished = true;
      case RUN -> runner.run(Script.read(Path.of(unquoted(argument)), log), /* typed= */ false);
      case TABLES -> screen.show(Catalog.describeTables(connection));
    }
  }

  /** A command's argument without the quotes or the semicolon that people add. */
  private static String unquoted(String argument) {
    return argument.replaceAll("^[\"']|[\"']?;?$", "");
  }

  /** The options are those of JLine's own history command, whose -d shows each entry's time. */
  private void showHistory(String options) throws Exception {
    String[] words = options.isEmpty() ? new String[] {"-d"} : options.split("\\s+");
    Terminal terminal = reader.getTerminal();
    PrintStream out = new PrintStream(terminal.output(), true, terminal.encoding());
    try {
      Commands.history(reader, out, err, Path.of(""), words);
    } catch (HelpException help) {
      err.print(help.getMessage());
    }
  }

  private void cancel() {
    try {
      runner.cancel();
    } catch (SQLException failure) {
      report(failure);
    }
  }

  private void report(Throwable failure) {
    String error = "Error: " + Failure.describe(failure);
    err.println(error);
    log.line(error);
  }
}
