package org.rollingmatch.h2.internal;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.ResultSet;
import org.h2.result.LazyResult;
import org.h2.result.ResultInterface;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table function. H2 streams them, with their exact values, only if the declared type
 * is both of these; a plain {@code ResultSet} it copies whole, through JDBC types.
 */
public interface FunctionResult extends ResultSet, ResultInterface {
  /** H2's own rows under both types. H2 calls only the methods of {@link ResultInterface}. */
  static FunctionResult of(LazyResult rows) {
    InvocationHandler forward =
        (proxy, method, arguments) ->
            switch (method.getName()) {
              // These two are called for each row, so they avoid reflection.
              case "next" -> rows.next();
              case "currentRow" -> rows.currentRow();
              default -> call(rows, method, arguments);
            };
    return (FunctionResult)
        Proxy.newProxyInstance(
            FunctionResult.class.getClassLoader(), new Class<?>[] {FunctionResult.class}, forward);
  }

  private static @Nullable Object call(
      LazyResult rows, Method method, Object @Nullable [] arguments) throws Throwable {
    try {
      return LazyResult.class
          .getMethod(method.getName(), method.getParameterTypes())
          .invoke(rows, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
  }
}
