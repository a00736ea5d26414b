package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The metadata of parameters that are spread over several inner statements. */
public record SpreadParameters(int count, Map<Integer, Place> places) implements InvocationHandler {
  private record Place(ParameterMetaData metadata, int index) {}

  public static ParameterMetaData describe(
      SqlRunner runner, List<String> statements, int count, List<Statement> opened)
      throws SQLException {
    Map<Integer, Place> places = new HashMap<>();
    for (String sql : statements) {
      List<Integer> numbers = runner.sent(sql).parameters();
      if (numbers.stream().anyMatch(number -> number <= count && !places.containsKey(number))) {
        PreparedStatement statement =
            runner.prepare(sql, Connection::prepareStatement, (unset, index) -> {});
        opened.add(statement);
        ParameterMetaData metadata = statement.getParameterMetaData();
        for (int i = 0; i < numbers.size(); i++) {
          places.putIfAbsent(numbers.get(i), new Place(metadata, i + 1));
        }
      }
    }
    return (ParameterMetaData)
        Proxy.newProxyInstance(
            SpreadParameters.class.getClassLoader(),
            new Class<?>[] {ParameterMetaData.class},
            new SpreadParameters(count, places));
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // A proxy equals only itself.
  public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
    return switch (method.getName()) {
      case "getParameterCount" -> count;
      case "isWrapperFor" -> ((Class<?>) arguments[0]).isInstance(proxy);
      case "unwrap" -> {
        if (!((Class<?>) arguments[0]).isInstance(proxy)) {
          throw new SQLException("The metadata wraps no " + arguments[0] + ".", "HY024");
        }
        yield proxy;
      }
      case "equals" -> proxy == arguments[0];
      case "hashCode" -> System.identityHashCode(proxy);
      case "toString" -> count + " parameters";
      default -> ask(method, (Integer) arguments[0]);
    };
  }

  private Object ask(Method method, int number) throws Throwable {
    Place place = number <= count ? places.get(number) : null;
    if (place == null) {
      throw new SQLException(
          "There is no parameter " + number + ": the statement has " + count + ".", "07009");
    }
    try {
      return method.invoke(place.metadata, place.index);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
