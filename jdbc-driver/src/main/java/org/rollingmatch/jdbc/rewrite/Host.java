package org.rollingmatch.jdbc.rewrite;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.rollingmatch.core.AccessPath;
import org.rollingmatch.core.sql.SqlMatch;

/** What the rewriter needs of the database that will run the statement. */
public interface Host {
  /**
   * A match that the database is ready to be served.
   *
   * @param from the text that stands for it in a FROM clause
   * @param readMasterBy takes the planner's choice
   */
  record Served(
      String from,
      double leftRows,
      double masterRows,
      boolean masterIndexed,
      Consumer<AccessPath> readMasterBy) {}

  /** Prepares a query without running it, and gives its columns' labels. Failing does no harm. */
  List<String> columnNames(String query) throws SQLException;

  /**
   * Prepares a match and checks its types. Its text, which later queries may use, must give one
   * table for each alias, with that alias's outputs, and one joined row for each output row.
   */
  Served serve(SqlMatch match, List<String> aliases) throws SQLException;
}
