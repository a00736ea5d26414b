package org.rollingmatch.cli;

/** The options of the command. */
enum Option {
  URL("--url"),
  FILES("--files"),
  USER("--user"),
  FORMAT("--format"),
  OUTPUT("--output"),
  SQL("-c"),
  HELP("--help"),
  VERSION("--version");

  final String flag;

  Option(String flag) {
    this.flag = flag;
  }

  boolean takesValue() {
    return this != HELP && this != VERSION;
  }
}
