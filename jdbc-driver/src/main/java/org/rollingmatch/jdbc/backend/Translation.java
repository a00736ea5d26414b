package org.rollingmatch.jdbc.backend;

import java.sql.SQLException;

/** A user's statement in the SQL that its database runs, and what must be done around it. */
public interface Translation {
  /** A statement that needs nothing. */
  record None(String sql) implements Translation {
    @Override
    public boolean isNeeded() {
      return false;
    }
  }

  /** The text in which to look for matches. */
  String sql();

  /** The text for the inner driver, if there is no match. */
  default String passed() {
    return sql();
  }

  /** Whether the inner driver could not simply run the user's text, as in a batch. */
  boolean isNeeded();

  /** Refuses to be executed as a prepared batch, if that would go wrong. */
  default void checkBatch() {}

  /** Makes one execution. */
  default <T> T around(SqlAction<T> execution) throws SQLException {
    return execution.run();
  }

  /** An error of preparing, executing or fetching, in the user's terms. */
  default SQLException explain(SQLException e) {
    return e;
  }
}
