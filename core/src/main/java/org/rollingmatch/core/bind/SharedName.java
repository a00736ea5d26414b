package org.rollingmatch.core.bind;

import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;

/**
 * The two places where one bare name stands for a column of each side. Each side must have exactly
 * one such column. From there on, the bare name means the left's, and the master's needs its alias.
 */
public enum SharedName {
  /**
   * A name in USING. The two columns are equal where they match, so {@code *} gives the left's
   * only.
   */
  USING,
  /** The name in a ROLL without TO. The two columns may differ, so {@code *} gives both. */
  ROLL;

  boolean starGivesMasterColumn() {
    return switch (this) {
      case USING -> false;
      case ROLL -> true;
    };
  }

  /** The error for anything but a bare name in this place. */
  public MatchException notBare(String written) {
    String fix =
        switch (this) {
          case USING -> "ON";
          case ROLL -> "ROLL left_value TO master_value";
        };
    return Fault.SYNTAX.error(
        "%s %s must be a bare column name that both sides have. Otherwise write %s.",
        this, written, fix);
  }
}
