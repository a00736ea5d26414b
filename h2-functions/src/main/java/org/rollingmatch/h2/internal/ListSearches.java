package org.rollingmatch.h2.internal;

import java.util.regex.Pattern;
import org.h2.command.Prepared;
import org.h2.util.HasSQL;

/**
 * Finds the statements that H2 may get wrong when it executes them a second time.
 *
 * <p>H2 runs IN, ANY and some ORs as one search of an index for each value. If it stops early, as
 * for FETCH FIRST, it keeps the unfinished search, and the next execution begins with those rows.
 */
public final class ListSearches {
  private static final Pattern LIST = Pattern.compile(" IN ?\\(|= ANY ?\\(");

  private ListSearches() {}

  /** Whether a statement may make such a search, also within its views. */
  public static boolean mayBeIn(Prepared statement) {
    String plan = statement.getPlanSQL(HasSQL.ADD_PLAN_INFORMATION);
    return plan == null || LIST.matcher(plan).find();
  }
}
