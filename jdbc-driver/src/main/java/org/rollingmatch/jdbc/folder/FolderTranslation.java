package org.rollingmatch.jdbc.folder;

import java.sql.SQLException;
import java.util.Optional;
import org.h2.jdbc.JdbcException;
import org.h2.message.DbException;
import org.rollingmatch.core.Fault;
import org.rollingmatch.core.MatchException;
import org.rollingmatch.core.sql.TokenList;
import org.rollingmatch.jdbc.backend.SqlAction;
import org.rollingmatch.jdbc.backend.Translation;
import org.rollingmatch.jdbc.bind.InternalNames;

/**
 * One statement on a folder.
 *
 * @param text what the user wrote
 * @param withViews whether it may read a view that has a match
 */
record FolderTranslation(
    FolderDatabase database,
    Views views,
    TokenList text,
    Definitions.Steps steps,
    boolean withViews)
    implements Translation {
  @Override
  public String sql() {
    return steps.sql();
  }

  @Override
  public String passed() {
    return database.forH2(sql());
  }

  @Override
  public boolean isNeeded() {
    return withViews || steps.after().isPresent() || !passed().equals(text.sql());
  }

  /** H2 runs all steps of a prepared batch in one call, so a view's match would run only once. */
  @Override
  public void checkBatch() {
    if (views.changesInputs(text.sql())) {
      throw Fault.UNSUPPORTED.error(
          "A batch cannot name both a view with a match and a table that it reads. Execute the"
              + " statement once for each set of parameters.");
    }
  }

  @Override
  public <T> T around(SqlAction<T> execution) throws SQLException {
    try {
      T outcome = execution.run();
      if (steps.after().isPresent()) {
        steps.after().get().run();
      }
      return outcome;
    } finally {
      views.afterExecution();
    }
  }

  @Override
  public SQLException explain(SQLException e) {
    if (!(e instanceof JdbcException ofH2)) {
      // What H2 says of a match's inputs and expressions comes as our own error.
      return e.getCause() instanceof MatchException ours && ours.getCause() instanceof JdbcException
          ? Habits.advised(text, ours.reason())
              .map(reason -> ours.saying(reason).toSqlException())
              .orElse(e)
          : e;
    }
    for (Throwable carried : e.getSuppressed()) {
      if (carried instanceof MatchException ours) {
        return ours.toSqlException();
      }
    }
    String reason = InternalNames.hide(String.valueOf(asWritten(e, ofH2).getOriginalMessage()));
    Optional<String> advised = Habits.advised(text, reason);
    if (advised.isEmpty() && (ofH2.getSQL() == null || text.sql().equals(ofH2.getSQL()))) {
      return e;
    }
    return DbException.getJdbcSQLException(
        advised.orElse(reason), text.sql(), e.getSQLState(), e.getErrorCode(), e.getCause(), null);
  }

  /** A syntax error quotes the statement, so H2 is asked for the one in the user's own text. */
  private JdbcException asWritten(SQLException e, JdbcException ofH2) {
    if (ofH2.getSQL() != null
        && !text.sql().equals(ofH2.getSQL())
        && String.valueOf(ofH2.getOriginalMessage()).contains("[*]")) {
      try {
        database.connection().prepareStatement(text.sql()).close();
      } catch (SQLException own) {
        return own instanceof JdbcException same && own.getSQLState().equals(e.getSQLState())
            ? same
            : ofH2;
      }
    }
    return ofH2;
  }
}
