package org.rollingmatch.cli;

import java.util.Locale;

/** The process's three standard streams. */
enum StandardStream {
  INPUT,
  OUTPUT,
  ERROR;

  /**
   * Whether this stream is a terminal, and not a file or a pipe. Java can only tell whether input
   * and output both are, so the Unix launcher lists those that are, as in "input,error".
   */
  // From Java 22 to 24 there is a console even off a terminal, but Java 17 has no other test.
  @SuppressWarnings("SystemConsoleNull")
  boolean isTerminal() {
    String terminals = System.getProperty("rollingmatch.terminals");
    if (terminals == null) {
      return System.console() != null;
    }
    return terminals.contains(name().toLowerCase(Locale.ROOT));
  }
}
