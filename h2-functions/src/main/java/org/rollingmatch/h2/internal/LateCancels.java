package org.rollingmatch.h2.internal;

import java.lang.reflect.Field;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.h2.command.Command;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcStatement;
import org.h2.message.DbException;

/**
 * Keeps a cancel from outliving its statement on an embedded H2.
 *
 * <p>H2 marks the command, and clears the mark only when the command notices it. One that had
 * finished, or whose lazy result is then closed, stays marked in the session's cache, and fails the
 * next statement that has the same text.
 */
public final class LateCancels {
  private static final Field EXECUTING = Internals.field(JdbcStatement.class, "executingCommand");
  private static final Field MARK = Internals.field(Command.class, "cancel");

  private final SessionLocal session;
  private final List<Command> marked = new ArrayList<>();
  private boolean sessionMarked;

  public LateCancels(SessionLocal session) {
    this.session = session;
  }

  /** Stops the statement if it is running, or is still computing its result. */
  public synchronized void cancel(Statement statement) throws SQLException {
    try {
      if (Internals.read(EXECUTING, statement) instanceof Command command) {
        marked.add(command);
        command.cancel();
        statement.cancel();
      }
    } catch (SQLException e) {
      if (!statement.isClosed()) {
        throw e;
      }
    }
  }

  /** The subqueries of a lazy result do not look at their command, only at the session. */
  public synchronized void cancelSession() {
    sessionMarked = true;
    session.cancel();
  }

  /** Clears the marks, once any statement that is running has met its own. */
  public void forget() {
    synchronized (this) {
      if (marked.isEmpty() && !sessionMarked) {
        return;
      }
    }
    session.lock();
    try {
      clear();
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    } finally {
      session.unlock();
    }
  }

  private synchronized void clear() throws IllegalAccessException {
    for (Command command : marked) {
      MARK.setBoolean(command, false);
    }
    marked.clear();
    sessionMarked = false;
    try {
      session.checkCanceled();
    } catch (DbException e) {
      // Noticing the session's mark is the only way to clear it.
    }
  }
}
