package org.rollingmatch.jdbc.bind;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Consumer;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.sql.SqlMatch;

/** What the rewriter needs of the database that will run the statement. */
public interface MatchTarget {
  /**
   * What replaces a match in the user's statement, and what the planner needs to know of its
   * inputs.
   *
   * @param from the text to put in the FROM clause
   * @param leftRows an estimate, as is {@code masterRows}; NaN if there is none
   * @param masterIndexed whether an index can find the master rows next to a left row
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

  /** On H2: whether it gives each query and each view the detours around H2's faults by itself. */
  default boolean addsDetours() {
    return false;
  }

  /** On H2: whether a query reads a view that keeps or numbers rows by their count. */
  boolean readsCountingView(String query) throws SQLException;

  /** Whether a query calls a function that may give another value each time. */
  default boolean isVolatile(String query) throws SQLException {
    return false;
  }

  /** The columns by which a table may be grouped while its others are selected; or none. */
  default List<String> primaryKey(String table) throws SQLException {
    return List.of();
  }

  /**
   * Prepares a match, checks its types, and returns its stand-in. The stand-in's text, which later
   * queries may use, must give one table for each alias, with that alias's outputs, and one joined
   * row for each output row.
   *
   * @param aliases those of the left's tables and then the master's
   * @param chained whether its left input is the match that was prepared last, and nothing more
   */
  StandIn standIn(SqlMatch match, List<String> aliases, boolean chained) throws SQLException;
}
