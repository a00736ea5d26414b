package org.rollingmatch.cli;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.rollingmatch.jdbc.Driver;

/** What the user asked for. */
record CommandLine(Map<Option, String> options, Optional<Path> scriptFile) {
  private static final String IN_MEMORY =
      "jdbc:rollingmatch:h2:mem:;NON_KEYWORDS=VALUE,KEY,YEAR,MONTH,DAY,HOUR,MINUTE,SECOND"
          + ";INIT=RUNSCRIPT FROM 'classpath:rolling-match.sql'";

  CommandLine {
    if (options.containsKey(Option.URL) && options.containsKey(Option.FILES)) {
      throw usage("Give --url or --files, not both");
    }
    if (options.containsKey(Option.SQL) && scriptFile.isPresent()) {
      throw usage("Give a script or -c, not both, and put the SQL after -c in quotes");
    }
    if (!options.getOrDefault(Option.FORMAT, "csv").matches("(?i)table|csv")) {
      throw usage("--format is table or csv, not '" + options.get(Option.FORMAT) + "'");
    }
  }

  static CommandLine parse(List<String> arguments) {
    Map<Option, String> options = new EnumMap<>(Option.class);
    List<String> scripts = new ArrayList<>();
    Deque<String> rest = new ArrayDeque<>(arguments);
    while (!rest.isEmpty()) {
      String argument = rest.pop();
      if (!argument.startsWith("-")) {
        refuseUrl(argument);
        scripts.add(argument);
        continue;
      }
      String[] parts = argument.split("=", 2);
      Option option = option(parts[0]);
      String value = parts.length > 1 ? parts[1] : option.takesValue() ? rest.poll() : "";
      if (value == null) {
        throw usage(option.flag + " needs a value");
      }
      if (option == Option.SQL ? value.matches("(?s)\\s*\\w+:.*") : option != Option.URL) {
        refuseUrl(value);
      }
      if (options.put(option, value) != null) {
        throw usage(option.flag + " is given twice");
      }
    }
    if (scripts.size() > 1) {
      throw usage("Give one script, not " + String.join(" and ", scripts));
    }
    return new CommandLine(options, scripts.stream().findFirst().map(Path::of));
  }

  private static Option option(String flag) {
    for (Option option : Option.values()) {
      if (option.flag.equals(flag.equals("-h") ? "--help" : flag)) {
        return option;
      }
    }
    throw usage(Passwords.maskArgument(flag) + " is not an option");
  }

  /** Taken for a file or for SQL, a URL would be quoted in an error, whole or in pieces. */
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

  boolean has(Option option) {
    return options.containsKey(option);
  }

  boolean hasSql() {
    return has(Option.SQL) || scriptFile.isPresent();
  }

  Path output() {
    return Path.of(requireNonNull(options.get(Option.OUTPUT)));
  }

  Format format() {
    String format = options.getOrDefault(Option.FORMAT, has(Option.OUTPUT) ? "csv" : "table");
    return format.equalsIgnoreCase("csv") ? new CsvFormat() : new TableFormat();
  }

  /** The text of -c, or the script file, or else all of the input. */
  Script script(InputStream in) throws IOException {
    String sql = options.get(Option.SQL);
    if (sql != null) {
      return new Script("", sql);
    }
    return scriptFile.isPresent()
        ? Script.read(scriptFile.get())
        : Script.decode("standard input", in.readAllBytes());
  }

  Connection connect() throws SQLException {
    String url =
        has(Option.FILES)
            ? "jdbc:rollingmatch:files:" + options.get(Option.FILES)
            : options.getOrDefault(Option.URL, IN_MEMORY);
    Properties properties = new Properties();
    Optional.ofNullable(options.get(Option.USER)).ifPresent(user -> properties.put("user", user));
    if (has(Option.URL)) {
      Optional.ofNullable(System.getenv("ROLLING_MATCH_PASSWORD"))
          .ifPresent(password -> properties.put("password", password));
    }
    Connection connection = new Driver().connect(url, properties);
    if (connection == null) {
      throw usage("--url must start with jdbc:rollingmatch:, as in jdbc:rollingmatch:h2:./study");
    }
    return connection;
  }
}
