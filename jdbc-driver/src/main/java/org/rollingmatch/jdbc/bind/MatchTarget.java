package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.sql.SqlMatch;

/** What the rewriter needs of the database that will run the statement. */
public interface MatchTarget {
  /**
   * A match that the database is ready to be served.
   *
   * @param from the text that stands for it in a FROM clause
   * @param readMasterBy takes the planner's choice
   */
  record StandIn(
      String from,
      double leftRows,
      double masterRows,
      boolean masterIndexed,
      Consumer<AccessPath> readMasterBy) {}

  /** Prepares a query without running it, and gives its columns' labels. Failing does no harm. */
  List<String> columnNames(String query) throws SQLException;

  /** Whether a query calls a function that may give another value each time. */
  default boolean isVolatile(String query) throws SQLException {
    return false;
  }

  /** The columns by which a table may be grouped while its others are selected; or none. */
  default List<String> primaryKey(String table) throws SQLException {
    return List.of();
  }

  /**
   * Prepares a match and checks its types. Its text, which later queries may use, must give one
   * table for each alias, with that alias's outputs, and one joined row for each output row.
   *
   * @param chained whether its left input is the match that was served last, and nothing more
   */
  StandIn serve(SqlMatch match, List<String> aliases, boolean chained) throws SQLException;
}
