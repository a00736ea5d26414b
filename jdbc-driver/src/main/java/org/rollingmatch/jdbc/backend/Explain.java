package org.rollingmatch.jdbc.backend;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** The result of EXPLAIN, as one of the inner driver's own. */
public final class Explain {
  private Explain() {}

  /** A statement, ready to execute, that gives the plan in one row. */
  public static PreparedStatement prepare(
      Connection connection, Database.Preparer preparer, String plan) throws SQLException {
    PreparedStatement statement = preparer.prepare(connection, "SELECT CAST(? AS VARCHAR) AS PLAN");
    statement.setString(1, plan);
    return statement;
  }
}
