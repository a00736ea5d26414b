package org.rollingmatch.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the password of a URL out of messages, which end up in logs. */
final class Passwords {
  private static final String MASK = "***";

  /** What a password may follow: a URL's scheme, or its own name. A drive letter is no scheme. */
  private static final Pattern LEAD =
      Pattern.compile(
          "(?i)jdbc:(?:rollingmatch:)?(?:\\w+:)?|\\b[a-z]\\w+://|(?:password|pwd)\\s*=");

  /** A path shows a URL's two slashes as one. */
  private static final Pattern IN_TEXT =
      Pattern.compile(
          "(?i)((?:password|pwd)=)(?:\\\\.|[^\\s;&'\"])++|(://?[^\\s/:@]*:)[^\\s'\"]+(?=@)");

  private Passwords() {}

  static boolean mayBeIn(String argument) {
    return LEAD.matcher(argument).find();
  }

  /** Databases differ in where a password ends, so this masks all that follows its lead. */
  static String maskArgument(String argument) {
    Matcher lead = LEAD.matcher(argument);
    return lead.find() ? argument.substring(0, lead.end()) + MASK : argument;
  }

  /** For a message that may quote a statement, with a URL in it. */
  static String maskText(String message) {
    return IN_TEXT.matcher(message).replaceAll("$1$2" + MASK);
  }
}
