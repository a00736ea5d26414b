package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import org.h2.engine.Session;
import org.h2.engine.SessionLocal;
import org.jspecify.annotations.Nullable;

/**
 * Moves through a lazy result at less cost. For each row, H2 notes its session in a thread-local
 * variable and then removes that, which costs more than a plain row does. A variable that has a
 * value is only set back.
 */
public final class LazyFetch {
  @SuppressWarnings("unchecked") // That is the field's declared type.
  private static final ThreadLocal<@Nullable Session> SESSION =
      (ThreadLocal<@Nullable Session>)
          requireNonNull(
              Internals.read(
                  Internals.field(SessionLocal.class, "THREAD_LOCAL_SESSION"), SessionLocal.class));

  private LazyFetch() {}

  /**
   * Does {@link ResultSet#next} on a result of the session. The thread keeps no hold on the
   * session.
   */
  public static boolean next(SessionLocal session, ResultSet rows) throws SQLException {
    Session before = SESSION.get();
    SESSION.set(session);
    try {
      return rows.next();
    } finally {
      SESSION.set(before);
    }
  }
}
