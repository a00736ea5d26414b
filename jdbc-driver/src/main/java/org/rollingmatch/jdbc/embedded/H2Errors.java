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
    if (!(e instanceof JdbcException)) {
      return e;
    }
    MatchException error = text.errorOf(e);
    Throwable cause = error.place().isPresent() ? error : e.getCause();
    return DbException.getJdbcSQLException(
        error.getMessage(), text.sql(), e.getSQLState(), e.getErrorCode(), cause, null);
  }
}
