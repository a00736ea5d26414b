package org.rollingmatch.jdbc.server;

import java.sql.SQLException;
import java.util.List;
import org.rollingmatch.core.sql.SqlMatch;

/** The transaction around one execution. Its methods are called in this order. */
public interface Transaction {
  /** Whether all of the execution's statements see the same rows. */
  boolean hasOneSnapshot();

  /** Makes the transaction usable again after a query for names or types has failed. */
  default void recover() throws SQLException {}

  /**
   * Called before a match's inputs are first touched.
   *
   * @return tables that a statement must name for its snapshot to cover all that the inputs read
   */
  default List<String> pin(SqlRunner runner, SqlMatch match) throws SQLException {
    return List.of();
  }

  /** Called before the user's statement, whose failure is then the database's own affair. */
  default void beforeStatement() throws SQLException {}

  /** The fetch size with which the result outlives {@link #end}, given the one asked for. */
  int fetchSize(int wanted);

  /** Leaves the connection as it was found. It ends no transaction of the caller's. */
  void end(boolean succeeded) throws SQLException;
}
