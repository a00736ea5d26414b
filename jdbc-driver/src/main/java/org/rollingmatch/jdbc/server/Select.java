package org.rollingmatch.jdbc.server;

import java.util.List;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.bind.InternalNames;

/**
 * The rows that expressions are computed over.
 *
 * @param with the common table expressions that the SQL needs, as a prefix; or empty
 * @param from what follows FROM; empty for constants
 */
public record Select(String with, String from) {

  /** A whole query. */
  public String query(List<String> items, List<String> conditions) {
    return with + body(items, conditions);
  }

  /** A query without its WITH. */
  public String body(List<String> items, List<String> conditions) {
    return "SELECT "
        + String.join(", ", items)
        + (from.isEmpty() ? "" : " FROM " + from)
        + (conditions.isEmpty() ? "" : " WHERE (" + String.join(") AND (", conditions) + ")");
  }

  /** A quoted name that no user has. */
  public static String newName() {
    return SqlDialect.quote(InternalNames.from(""));
  }
}
