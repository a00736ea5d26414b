package org.rollingmatch.jdbc.server.postgresql;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls PostgreSQL's JDBC driver beyond JDBC. It is the user's to supply, so we are not compiled
 * against it.
 */
final class PostgreSqlDriver {
  private PostgreSqlDriver() {}

  static @Nullable Object call(Connection connection, String method, Object... arguments)
      throws SQLException {
    Class<?>[] types = Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new);
    try {
      return connection.getClass().getMethod(method, types).invoke(connection, arguments);
    } catch (ReflectiveOperationException e) {
      if (e.getCause() instanceof SQLException failure) {
        throw failure;
      }
      throw new IllegalStateException(e);
    }
  }

  /** Stops the driver from setting savepoints of its own, and returns the setting to restore. */
  static Object suspendAutosave(Connection connection) throws SQLException {
    Object setting = requireNonNull(call(connection, "getAutosave"));
    for (Object each : setting.getClass().getEnumConstants()) {
      if (each.toString().equals("NEVER")) {
        call(connection, "setAutosave", each);
      }
    }
    return setting;
  }

  /** A clone, if the value's class offers one, as the driver's PGobject does. */
  @SuppressWarnings("unchecked") // A clone has its original's class.
  static <T extends Cloneable> T copy(T value) {
    try {
      return (T) value.getClass().getMethod("clone").invoke(value);
    } catch (ReflectiveOperationException notOffered) {
      return value;
    }
  }
}
