package org.rollingmatch.cli;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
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
    for (String name : List.of(URL, FILES, USER, FORMAT, OUTPUT, SQL)) {
      syntax.addOption(OptionSpec.builder(name).type(String.class).build());
    }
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
    for (String option : List.of(FILES, USER, FORMAT, OUTPUT)) {
      value(option).ifPresent(Arguments::refuseUrl);
    }
    // A statement may hold a URL in a string, so -c is refused only if it starts as a URL does.
    value(SQL).filter(sql -> URL_SCHEME.matcher(sql).lookingAt()).ifPresent(Arguments::refuseUrl);
  }

  private void checkCombination() {
    if (scripts.size() > 1) {
      throw usage("Give one script, not " + String.join(" and ", scripts));
    }
    if (has(URL) && has(FILES)) {
      throw usage("Give --url or --files, not both");
    }
    if (has(SQL) && !scripts.isEmpty()) {
      throw usage("Give a script or -c, not both, and put the SQL after -c in quotes");
    }
    if (!formatName().matches("(?i)table|csv")) {
      throw usage("--format is table or csv, not '" + formatName() + "'");
    }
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

  Format format() {
    return formatName().equalsIgnoreCase("csv") ? new CsvFormat() : new TableFormat();
  }

  private String formatName() {
    return value(FORMAT).orElse(has(OUTPUT) ? "csv" : "table");
  }

  /** The text of -c, or the script file, or else all of standard input. */
  Script script(InputStream in) throws IOException {
    Optional<String> sql = value(SQL);
    if (sql.isPresent()) {
      return new Script("", sql.get());
    }
    return scripts.isEmpty()
        ? Script.decode("standard input", in.readAllBytes())
        : Script.read(Path.of(scripts.get(0)));
  }

  Connection connect() throws SQLException {
    Optional<String> folder = value(FILES);
    String url =
        folder.isPresent()
            ? "jdbc:rollingmatch:files:" + folder.get()
            : value(URL).orElse(IN_MEMORY);
    Properties properties = new Properties();
    value(USER).ifPresent(user -> properties.put("user", user));
    String password = System.getenv("ROLLING_MATCH_PASSWORD");
    if (has(URL) && password != null) {
      properties.put("password", password);
    }
    Connection connection = new Driver().connect(url, properties);
    if (connection == null) {
      throw usage("--url must start with jdbc:rollingmatch:, as in jdbc:rollingmatch:h2:./study");
    }
    return connection;
  }
}
