package org.rollingmatch.cli;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jline.builtins.Completers;
import org.jline.reader.Completer;
import org.jline.reader.History;
import org.jline.reader.LineReader;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;
import sqlline.AbstractCommandHandler;
import sqlline.BuiltInProperty;
import sqlline.CommandHandler;
import sqlline.DispatchCallback;
import sqlline.PromptHandler;
import sqlline.SqlLine;

/**
 * SQLLine, for its editing, history and completion.
 *
 * <p>Statements go to {@link ScriptRunner}, since SQLLine cuts rows to the terminal's width and
 * passes timestamps through the JVM's zone. It has no hook for that, so each line of SQL is turned
 * into the command {@code !sql}, which is ours.
 */
final class Shell extends SqlLine {
  private static final Set<String> KEPT_COMMANDS = Set.of("quit", "history");

  private interface Action {
    void run(String argument, DispatchCallback callback) throws IOException, SQLException;
  }

  private final Connection connection;
  private final ScriptRunner runner;
  private final PrintStream err;

  private Shell(Connection connection, ScriptRunner runner, PrintStream err) {
    this.connection = connection;
    this.runner = runner;
    this.err = err;
  }

  /**
   * Runs until the user leaves. Statements can hold private data, so the history's folder is too.
   */
  static void run(Connection connection, ScriptRunner runner, PrintStream err)
      throws IOException, SQLException {
    Path home = Files.createDirectories(Path.of(System.getProperty("user.home"), ".rolling-match"));
    if (home.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwx------"));
    }
    System.setProperty(SQLLINE_BASE_DIR, home.toString());
    new Shell(connection, runner, err).loop();
  }

  private void loop() throws IOException, SQLException {
    List<CommandHandler> commands = new ArrayList<>();
    for (CommandHandler command : getCommandHandlers()) {
      if (KEPT_COMMANDS.contains(command.getName()) || command.getName().equals("connect")) {
        commands.add(command);
      }
    }
    commands.add(
        command(
            "sql",
            List.of(),
            (sql, callback) -> runner.run(new Script("", sql), callback::trackSqlQuery, true)));
    commands.add(
        command(
            "run",
            List.of(new Completers.FileNameCompleter()),
            (file, callback) ->
                runner.run(Script.read(Path.of(bare(file))), callback::trackSqlQuery, false)));
    commands.add(
        command(
            "tables", List.of(), (unused, callback) -> runner.show(Catalog.tables(connection))));
    commands.add(
        command(
            "columns",
            List.of(),
            (table, callback) -> runner.show(Catalog.columns(connection, bare(table)))));
    commands.add(
        command(
            "help", List.of(), (unused, callback) -> err.print(Main.resource("shell-help.txt"))));
    updateCommandHandlers(commands);
    updatePromptHandler(
        new PromptHandler(this) {
          @Override
          public AttributedString getPrompt() {
            return new AttributedString("rolling-match> ");
          }
        });
    getOpts().set(BuiltInProperty.SILENT, true);
    err.println(
        Main.resource("version.txt").strip()
            + ". End a statement with a semicolon; !help lists the commands.");
    OpenConnection driver = new OpenConnection(connection);
    DriverManager.registerDriver(driver);
    try {
      String isolation = "--isolation=TRANSACTION_READ_COMMITTED";
      begin(new String[] {isolation, "-u", OpenConnection.URL, "-n", "", "-p", ""}, null, true);
    } finally {
      DriverManager.deregisterDriver(driver);
    }
  }

  /** A command's argument without the quotes or the semicolon that people add. */
  private static String bare(String argument) {
    return argument.replaceAll("^[\"']|[\"']?;?$", "");
  }

  private CommandHandler command(String name, List<Completer> completers, Action action) {
    return new AbstractCommandHandler(this, new String[] {name}, name, completers) {
      @Override
      public void execute(String line, DispatchCallback callback) {
        try {
          action.run(line.replaceFirst("^\\S*", "").strip(), callback);
        } catch (IOException | SQLException | RuntimeException e) {
          handleException(e);
        }
        // Ctrl-C at the prompt would cancel the statement again.
        callback.trackSqlQuery(null);
        callback.setToSuccess();
      }
    };
  }

  @Override
  public void handleException(Throwable failure) {
    err.println("Error: " + Failure.describe(failure));
  }

  @Override
  public LineReader getConsoleReader(@Nullable InputStream in, History history) throws IOException {
    LineReader reader = super.getConsoleReader(in, history);
    reader.setOpt(LineReader.Option.CASE_INSENSITIVE);
    reader.setOpt(LineReader.Option.AUTO_LIST);
    ((LineReaderImpl) reader).setCompleter(new NameCompleter(connection, getCommandCompleter()));
    return (LineReader)
        Proxy.newProxyInstance(
            LineReader.class.getClassLoader(),
            new Class<?>[] {LineReader.class},
            (proxy, method, arguments) -> {
              try {
                Object result = method.invoke(reader, arguments);
                return method.getName().equals("readLine") ? asCommand((String) result) : result;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  /** SQLLine needs !connect once, to start. After that, statements would not follow it. */
  private String asCommand(String line) {
    updateCommandHandlers(
        getCommandHandlers().stream()
            .filter(command -> !command.getName().equals("connect"))
            .toList());
    String typed = line.strip();
    if (typed.matches("(?i)(help|quit|exit);?")) {
      return "!" + bare(typed).toLowerCase(Locale.ROOT);
    }
    return typed.startsWith("!") ? typed : "!sql " + typed;
  }
}
