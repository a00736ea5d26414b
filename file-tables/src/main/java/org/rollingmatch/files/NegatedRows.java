package org.rollingmatch.files;

import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Fault;
import org.rollingmatch.h2.match.H2Queries;

/**
 * The SQL function that guards {@code (a, b) NOT IN (...)}. H2 makes that unknown if any field on
 * either side is NULL, even where another field settles it, and so would silently drop rows.
 */
public final class NegatedRows {
  /** It takes the result of such an IN. */
  public static final String FUNCTION = "PUBLIC.\"$KNOWN\"";

  private NegatedRows() {}

  static String definition() {
    return "CREATE ALIAS %s DETERMINISTIC FOR '%s.known'"
        .formatted(FUNCTION, NegatedRows.class.getName());
  }

  /** Called by H2. */
  public static boolean known(@Nullable Boolean result) {
    if (result == null) {
      throw H2Queries.carry(
          Fault.UNSUPPORTED.error(
              "NOT IN on several columns met a NULL, for which H2 would drop rows that differ."
                  + " Write NOT EXISTS (SELECT 1 FROM u WHERE u.a = t.a AND u.b = t.b), where u may"
                  + " be a VALUES list."));
    }
    return result;
  }
}
