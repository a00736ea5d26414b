package org.rollingmatch.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.regex.Pattern;
import org.rollingmatch.core.MatchException;

/** A failure whose message is all that the user needs to see. */
final class Failure extends RuntimeException {
  /** What H2 appends to a message: the whole statement, and "[error code-build number]". */
  private static final Pattern H2_SUFFIX =
      Pattern.compile("(?s)(; SQL statement:\n.*)? \\[\\d+-\\d+\\]$");

  Failure(String message) {
    super(message);
  }

  /** Any failure in words, without a stack trace or a password. */
  static String describe(Throwable failure) {
    return Passwords.maskText(words(failure));
  }

  private static String words(Throwable failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
      return "Java ran out of memory. Give it more, as in JAVA_OPTS=-Xmx8g.";
    }
    if (failure instanceof NoSuchFileException) {
      return message + " does not exist.";
    }
    if (failure instanceof AccessDeniedException) {
      return "Permission is denied for " + message + ".";
    }
    boolean expected =
        failure instanceof Failure
            || failure instanceof MatchException
            || failure instanceof SQLException
            || failure instanceof IOException
            || failure instanceof InvalidPathException;
    return expected ? H2_SUFFIX.matcher(message).replaceFirst("") : failure.toString();
  }
}
