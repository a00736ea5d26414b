package org.rollingmatch.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the password of a URL out of messages, which end up in logs. */
final class Passwords {
  private static final String MASK = "***";

  /**
   * The text after which a password may come: "jdbc:h2:", "postgresql://" or "password=". A scheme
   * needs two letters, so that a Windows path such as "C://data" is not taken for a URL.
   */
  private static final Pattern LEAD =
      Pattern.compile(
          "(?i)jdbc:(?:rollingmatch:)?(?:\\w+:)?|\\b[a-z]\\w+://|(?:password|pwd)\\s*=");

  /** "password=secret", up to the next delimiter that has no backslash before it. */
  private static final String AS_SETTING = "((?:password|pwd)=)(?:\\\\.|[^\\s;&'\"])++";

  /** "://user:secret@". One slash is enough, since a URL that was taken for a path loses one. */
  private static final String BEFORE_HOST = "(://?[^\\s/:@]*:)[^\\s'\"]+(?=@)";

  /** Either form. The group in each is the text before the password, which is kept. */
  private static final Pattern IN_TEXT =
      Pattern.compile(AS_SETTING + "|" + BEFORE_HOST, Pattern.CASE_INSENSITIVE);

  private Passwords() {}

  static boolean mayBeIn(String argument) {
    return LEAD.matcher(argument).find();
  }

  /** Masks all that follows the {@link #LEAD}, since databases differ in where a password ends. */
  static String maskArgument(String argument) {
    Matcher lead = LEAD.matcher(argument);
    return lead.find() ? argument.substring(0, lead.end()) + MASK : argument;
  }

  /** Masks only the passwords in a message, which may quote a statement with a URL in it. */
  static String maskText(String message) {
    return IN_TEXT.matcher(message).replaceAll("$1$2" + MASK);
  }
}
