package org.rollingmatch.jdbc;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The inner driver's metadata, with our connection and URL, and tables under JDBC's usual type. */
record MatchMetaData(MatchConnection connection, DatabaseMetaData inner)
    implements InvocationHandler {
  static DatabaseMetaData around(MatchConnection connection, DatabaseMetaData inner) {
    return (DatabaseMetaData)
        Proxy.newProxyInstance(
            MatchMetaData.class.getClassLoader(),
            new Class<?>[] {DatabaseMetaData.class},
            new MatchMetaData(connection, inner));
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    String name = method.getName();
    if (name.equals("getConnection")) {
      return connection;
    } else if (name.equals("getURL")) {
      return Driver.PREFIX + connection.database().url();
    } else if (name.equals("unwrap") && ((Class<?>) arguments[0]).isInstance(proxy)) {
      return proxy;
    } else if (name.equals("isWrapperFor") && ((Class<?>) arguments[0]).isInstance(proxy)) {
      return true;
    } else if (name.equals("equals")) {
      return arguments[0] instanceof Proxy other && equals(Proxy.getInvocationHandler(other));
    }
    connection.database().beforeMetadata(name, arguments);
    try {
      Object result = method.invoke(inner, arguments);
      boolean listsTypes = name.equals("getTables") || name.equals("getTableTypes");
      if (result instanceof ResultSet rows) {
        return listsTypes ? new TableList(rows) : new MatchResultSet(null, rows);
      }
      return result;
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /** H2 says BASE TABLE, and tools that look for TABLE then list nothing. */
  private static final class TableList extends MatchResultSet {
    TableList(ResultSet inner) {
      super(null, inner);
    }

    private boolean isBaseTable(int column) throws SQLException {
      return column == findColumn("TABLE_TYPE") && "BASE TABLE".equals(inner().getString(column));
    }

    @Override
    public String getString(int column) throws SQLException {
      return isBaseTable(column) ? "TABLE" : inner().getString(column);
    }

    @Override
    public String getString(String label) throws SQLException {
      return getString(findColumn(label));
    }

    @Override
    public <T> T getObject(int column, Class<T> type) throws SQLException {
      return type.isAssignableFrom(String.class) && isBaseTable(column)
          ? type.cast("TABLE")
          : inner().getObject(column, type);
    }

    @Override
    public <T> T getObject(String label, Class<T> type) throws SQLException {
      return getObject(findColumn(label), type);
    }

    @Override
    public Object getObject(int column) throws SQLException {
      return isBaseTable(column) ? "TABLE" : inner().getObject(column);
    }

    @Override
    public Object getObject(String label) throws SQLException {
      return getObject(findColumn(label));
    }
  }
}
