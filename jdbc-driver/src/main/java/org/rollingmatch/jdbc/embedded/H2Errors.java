package org.rollingmatch.jdbc.embedded;

import java.sql.SQLException;
import org.h2.jdbc.JdbcException;
import org.h2.message.DbException;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/** Rewords the errors of H2, embedded or on a server. */
public final class H2Errors {
  private H2Errors() {}

  /** An error of H2 about our SQL, as one about the user's. */
  public static SQLException reword(ParsedStatement text, SQLException e) {
    for (Throwable carried : e.getSuppressed()) {
      if (carried instanceof MatchException ours) {
        return ours.toSqlException();
      }
    }
    return e instanceof JdbcException
        ? DbException.getJdbcSQLException(
            text.messageOf(e), text.sql(), e.getSQLState(), e.getErrorCode(), e.getCause(), null)
        : e;
  }
}
