package org.rollingmatch.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.rollingmatch.cli.text.CsvFormat;
import org.rollingmatch.cli.text.Format;
import org.rollingmatch.cli.text.TableFormat;
import org.rollingmatch.jdbc.Driver;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.OverwrittenOptionException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** The command's arguments, checked: which database, which statements, and where the rows go. */
final class Arguments {
  private static final String URL = "--url";
  private static final String FILES = "--files";
  private static final String USER = "--user";
  private static final String FORMAT = "--format";
  private static final String OUTPUT = "--output";
  private static final String LIB = "--lib";
  private static final String SET = "--set";
  private static final String LOG = "--log";
  private static final String RAW = "--raw";
  private static final String SQL = "-c";
  private static final String HELP = "--help";
  private static final String VERSION = "--version";

  private static final String IN_MEMORY =
      "jdbc:rollingmatch:h2:mem:;NON_KEYWORDS=VALUE,KEY,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND"
          + ";INIT=RUNSCRIPT FROM 'classpath:rolling-match.sql'";

  /** A word and a colon, as in "jdbc:". No SQL statement starts so. */
  private static final Pattern URL_SCHEME = Pattern.compile("\\s*\\w+:");

  private final ParseResult parsed;
  private final List<String> scripts;

  private Arguments(ParseResult parsed) {
    this.parsed = parsed;
    this.scripts = parsed.unmatched();
  }

  /** Throws a {@link Failure} that names the mistake, if there is one. */
  static Arguments parse(List<String> words) {
    Arguments arguments;
    try {
      arguments = new Arguments(new CommandLine(syntax()).parseArgs(words.toArray(new String[0])));
    } catch (ParameterException mistake) {
      throw usage(describe(mistake));
    }
    arguments.checkEachWord();
    arguments.checkCombination();
    return arguments;
  }

  /** The options, declared by calls because picocli takes longer to read annotations. */
  static CommandSpec syntax() {
    CommandSpec syntax = CommandSpec.create();
    for (String name : List.of(URL, FILES, USER, FORMAT, OUTPUT, LOG, SQL)) {
      syntax.addOption(OptionSpec.builder(name).type(String.class).build());
    }
    for (String name : List.of(LIB, SET)) {
      syntax.addOption(
          OptionSpec.builder(name).type(List.class).auxiliaryTypes(String.class).build());
    }
    syntax.addOption(OptionSpec.builder(RAW).build());
    syntax.addOption(OptionSpec.builder(HELP, "-h").build());
    syntax.addOption(OptionSpec.builder(VERSION).build());
    syntax
        .parser()
        // "@name" is a script's name or an option's value, not a file of more arguments.
        .expandAtFiles(false)
        // "-hc" is not "-h -c".
        .posixClusteredShortOptionsAllowed(false)
        // The word after an option is its value, whatever it looks like: -c "-- a comment".
        .allowOptionsAsOptionParameters(true)
        // "--" has no special meaning. picocli needs some delimiter, and no argument holds a NUL.
        .endOfOptionsDelimiter("\0")
        // All other words are handed back: scripts, and unknown options for checkEachWord to
        // refuse.
        .unmatchedArgumentsAllowed(true);
    return syntax;
  }

  private static String describe(ParameterException mistake) {
    if (mistake instanceof MissingParameterException missing
        && missing.getMissing().get(0) instanceof OptionSpec option) {
      return option.longestName() + " needs a value";
    }
    if (mistake instanceof OverwrittenOptionException repeated
        && repeated.getOverwritten() instanceof OptionSpec option) {
      return option.longestName() + " is given twice";
    }
    // picocli's own messages quote the argument, which may hold a password.
    return Passwords.maskArgument(String.valueOf(mistake.getMessage()));
  }

  private void checkEachWord() {
    for (String script : scripts) {
      if (script.startsWith("-")) {
        String name = script.split("=", 2)[0];
        throw usage(Passwords.maskArgument(name) + " is not an option");
      }
      refuseUrl(script);
    }
    for (String option : List.of(FILES, USER, FORMAT, OUTPUT, LOG)) {
      value(option).ifPresent(Arguments::refuseUrl);
    }
    pairs(LIB).values().forEach(Arguments::refuseUrl);
    pairs(SET);
    // A statement may hold a URL in a string, so -c is refused only if it starts as a URL does.
    value(SQL).filter(sql -> URL_SCHEME.matcher(sql).lookingAt()).ifPresent(Arguments::refuseUrl);
  }

  private void checkCombination() {
    if (has(URL) && has(LIB)) {
      throw usage("--lib goes with --files or alone, not with --url");
    }
    value(LOG).ifPresent(this::checkLog);
    if (output()
        .filter(path -> scripts.stream().anyMatch(script -> isSame(path, Path.of(script))))
        .isPresent()) {
      throw usage("--output would replace the script. Name another file");
    }
    if (has(URL) && has(FILES)) {
      throw usage("Give --url or --files, not both");
    }
    if (has(SQL) && !scripts.isEmpty()) {
      throw usage("Give a script or -c, not both, and put the SQL after -c in quotes");
    }
    String format = value(FORMAT).orElse("table");
    if (!format.matches("(?i)table|csv")) {
      throw usage("--format is table or csv, not '" + format + "'");
    }
  }

  /**
   * The log is emptied before anything is read, so a slip here could cost a program or its data.
   */
  private void checkLog(String name) {
    boolean inUse =
        Stream.concat(scripts.stream().map(Path::of), output().stream())
            .anyMatch(path -> isSame(path, Path.of(name)));
    if (inUse
        || name.matches("(?is).*\\.(sql|csv|tsv|gz|xpt|sas7bdat|parquet|xlsx|json|ndjson|db)")) {
      throw usage("--log would replace " + name + ". Name a file for the log, such as run.log");
    }
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one.toAbsolutePath().normalize(), other.toAbsolutePath().normalize());
    } catch (IOException oneIsAbsent) {
      return false;
    }
  }

  /** The values of an option that takes NAME=VALUE, by their names. */
  private Map<String, String> pairs(String option) {
    Map<String, String> pairs = new LinkedHashMap<>();
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (String pair : parsed.matchedOptionValue(option, List.<String>of())) {
      String[] parts = pair.split("=", 2);
      String name = option.equals(SET) ? parts[0].replaceFirst("^@", "") : parts[0];
      if (parts.length < 2 || !name.matches("[A-Za-z_]\\w*")) {
        throw usage(
            option
                + " takes NAME="
                + (option.equals(SET) ? "VALUE" : "DIR")
                + ", with a name of letters, digits and _");
      } else if (!names.add(name)) {
        throw usage(option + " " + name + " is given twice");
      }
      pairs.put(name, parts[1]);
    }
    return pairs;
  }

  /**
   * Refuses a database's URL in the place of something else. If it were opened as a file or run as
   * SQL, the error would quote it, perhaps in pieces in which the password cannot be recognized.
   */
  private static void refuseUrl(String argument) {
    if (Passwords.mayBeIn(argument) && !new File(argument).exists()) {
      throw usage(
          Passwords.maskArgument(argument)
              + " looks like a database's URL, which goes after --url");
    }
  }

  private static Failure usage(String mistake) {
    return new Failure(mistake + ". See rolling-match --help.");
  }

  private boolean has(String option) {
    return parsed.hasMatchedOption(option);
  }

  private Optional<String> value(String option) {
    return has(option) ? Optional.of(parsed.matchedOptionValue(option, "")) : Optional.empty();
  }

  boolean asksForHelp() {
    return has(HELP);
  }

  boolean asksForVersion() {
    return has(VERSION);
  }

  /** Whether the statements come from -c or a script file, and not from standard input. */
  boolean hasSql() {
    return has(SQL) || !scripts.isEmpty();
  }

  Optional<Path> output() {
    return value(OUTPUT).map(Path::of);
  }

  Optional<Path> log() {
    return value(LOG).map(Path::of);
  }

  boolean isRaw() {
    return has(RAW);
  }

  /** The format of standard output. */
  Format format() {
    return formatOr("table");
  }

  /** The format of a text file whose extension does not settle it. */
  Format fileFormat() {
    return formatOr("csv");
  }

  private Format formatOr(String usual) {
    Format format =
        value(FORMAT).orElse(usual).equalsIgnoreCase("csv") ? CsvFormat.COMMAS : new TableFormat();
    return isRaw() ? format.raw() : format;
  }

  /** The text of -c, or the script files, or else all of standard input. */
  List<Script> scripts(InputStream in, RunLog log) throws IOException {
    List<Script> all = new ArrayList<>();
    value(SQL).ifPresent(sql -> all.add(new Script("", sql)));
    for (String script : scripts) {
      all.add(Script.read(Path.of(script), log));
    }
    return hasSql() ? all : List.of(Script.decode("standard input", in.readAllBytes(), log));
  }

  /** Connects, and sets the variables. */
  Session connect(RunLog log) throws SQLException {
    Session session = new Session(connection(log), log);
    try {
      for (Map.Entry<String, String> variable : pairs(SET).entrySet()) {
        log.line(
            "Set @"
                + variable.getKey()
                + " to "
                + Passwords.maskVariable(variable.getKey(), variable.getValue()));
        session.set(variable.getKey(), variable.getValue());
      }
      return session;
    } catch (SQLException | RuntimeException e) {
      session.close();
      throw e;
    }
  }

  private Connection connection(RunLog log) throws SQLException {
    String url =
        has(FILES) || has(LIB)
            ? "jdbc:rollingmatch:files:" + value(FILES).orElse("")
            : value(URL).orElse(IN_MEMORY);
    Properties properties = new Properties();
    value(FILES).ifPresent(folder -> log.line("Files: " + folder));
    pairs(LIB)
        .forEach(
            (name, folder) -> {
              properties.put("lib." + name, folder);
              log.line("Library " + name + ": " + folder);
            });
    value(USER).ifPresent(user -> properties.put("user", user));
    String password = System.getenv(Passwords.VARIABLE);
    if (has(URL) && password != null) {
      properties.put("password", password);
    }
    Connection connection = new Driver().connect(url, properties);
    if (connection == null) {
      throw usage("--url must start with jdbc:rollingmatch:, as in jdbc:rollingmatch:h2:./study");
    }
    if (has(URL) && log.isKept()) {
      // The driver takes the password out of these two kinds of URL.
      boolean clean = url.matches("(?s)jdbc:rollingmatch:(h2|postgresql):.*");
      log.line(
          "Database: "
              + (clean ? connection.getMetaData().getURL() : Passwords.maskArgument(url))
              + value(USER).map(", as "::concat).orElse(""));
    }
    return connection;
  }
}
