package org.rollingmatch.cli;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps the password of a URL out of messages, which end up in logs. */
final class Passwords {
  /** The environment variable that holds the password of {@code --user}. */
  static final String VARIABLE = "ROLLING_MATCH_PASSWORD";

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

  /**
   * A string after the word, as in CREATE USER or SET @password. H2 marks a syntax error with [*].
   */
  private static final Pattern IN_SQL =
      Pattern.compile(
          "(?is)((?:password|pwd|identified\\s++by)(?:[\\s\"=:]|\\[\\*\\])*+)(?:E'(?:[^'\\\\]|\\\\.|'')*+'?|(?:N|U&)?'(?:[^']|'')*+'?|(\\$\\w*+\\$).*?(?:\\2|$))");

  /** The arguments of H2's links to other databases, of which one is a password. */
  private static final Pattern LINK =
      Pattern.compile(
          "(?is)((?:LINKED\\s++TABLE[^(]{1,300}+|LINK_SCHEMA\\s*+)\\()(?:'[^']*+'|[^')])*+");

  private Passwords() {}

  static boolean mayBeIn(String argument) {
    return LEAD.matcher(argument).find();
  }

  /** Masks all that follows the {@link #LEAD}, since databases differ in where a password ends. */
  static String maskArgument(String argument) {
    Matcher lead = LEAD.matcher(argument);
    return lead.find() ? argument.substring(0, lead.end()) + MASK : argument;
  }

  /** Masks only the passwords in a message or a statement. */
  static String maskText(String text) {
    String given = System.getenv(VARIABLE);
    String masked =
        given == null || given.isEmpty()
            ? text
            : text.replaceAll("(?<!\\w)" + Pattern.quote(given) + "(?!\\w)", MASK);
    masked = IN_SQL.matcher(masked).replaceAll("$1'" + MASK + "'");
    masked = LINK.matcher(masked).replaceAll("$1" + MASK);
    return IN_TEXT.matcher(masked).replaceAll("$1$2" + MASK);
  }

  /** The value of {@code --set}, unless the name suggests a secret. */
  static String maskVariable(String name, String value) {
    return name.matches("(?i).*(passw|pwd|secret|token).*") ? MASK : value;
  }
}
