package org.rollingmatch.cli;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The shell's own commands, each typed after a "!". shell-help.txt describes them. */
enum ShellCommand {
  COLUMNS,
  HELP,
  HISTORY,
  QUIT,
  RUN,
  TABLES;

  /** The commands that an abbreviation may mean: "q" is enough for "quit". */
  static List<ShellCommand> startingWith(String abbreviation) {
    return Stream.of(values()).filter(command -> command.word().startsWith(abbreviation)).toList();
  }

  /** Whether this is one of the words that people try in any shell, and that need no "!". */
  static boolean isPlainWord(String entry) {
    return entry.matches("(?i)(help|quit|exit);?");
  }

  String word() {
    return name().toLowerCase(Locale.ROOT);
  }
}
