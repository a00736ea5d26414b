package org.rollingmatch.jdbc.bind;

import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/**
 * Makes names for the rewritten SQL that cannot clash with the user's, such as {@code $rm7$TIME},
 * and takes the prefix off again in labels and messages.
 */
public final class InternalNames {
  private static final Pattern MARK = Pattern.compile("\\$rm\\d+\\$");
  private static final int MOST_CHARS = 200;
  private static final AtomicLong COUNT = new AtomicLong();

  private InternalNames() {}

  /** A new name that {@link #hide} turns back into the given one. */
  public static String from(String name) {
    return "$rm"
        + COUNT.incrementAndGet()
        + "$"
        + name.substring(0, Math.min(name.length(), MOST_CHARS));
  }

  /** A text with each internal name in it turned back into the name that it was made from. */
  public static String hide(String text) {
    return MARK.matcher(text).replaceAll("");
  }
}
