package org.rollingmatch.core;

import com.google.errorprone.annotations.FormatMethod;
import java.util.Locale;

/** The kinds of failure that a user can cause or mend, each with its SQLState. */
public enum Fault {
  SYNTAX("42601"),
  INVALID_OPTION("42000"),
  UNKNOWN_COLUMN("42703"),
  AMBIGUOUS_NAME("42702"),
  WRONG_TYPE("42804"),
  UNSUPPORTED("0A000"),
  INVALID_VALUE("22023"),
  BAD_FILE("22000"),
  DUPLICATE_MASTER_ROW("21000"),
  TOO_LARGE("54000"),
  CANCELED("57014"),
  IO("58030");

  private final String sqlState;

  Fault(String sqlState) {
    this.sqlState = sqlState;
  }

  public String sqlState() {
    return sqlState;
  }

  /** An error of this kind. The message names the cause and the fix. */
  @FormatMethod
  public MatchException error(String format, Object... arguments) {
    return new MatchException(this, String.format(Locale.ROOT, format, arguments), null, null);
  }
}
