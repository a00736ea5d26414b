import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes, for each JDBC interface that the driver wraps, one whose methods all forward to the inner
 * driver's object. The wrappers override only what differs, and a call costs no reflection.
 */
final class GenerateForwarding {
  private GenerateForwarding() {}

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createDirectories(Path.of(arguments[0], "org/rollingmatch/jdbc"));
    write(folder, Connection.class, "inner");
    write(folder, Statement.class, "inner");
    write(folder, PreparedStatement.class, "innerPrepared");
    write(folder, CallableStatement.class, "innerCallable");
    write(folder, ResultSet.class, "inner");
    write(folder, ResultSetMetaData.class, "inner");
  }

  private static void write(Path folder, Class<?> type, String target) throws IOException {
    String name = "Forwarding" + type.getSimpleName();
    String methods =
        Stream.of(type.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(method -> method(method, target))
            .sorted()
            .collect(Collectors.joining());
    String setter =
        type == PreparedStatement.class
            ? """
                void set(int index, org.rollingmatch.jdbc.backend.Parameters.Setter setter) throws java.sql.SQLException;
                <T> java.util.function.Supplier<T> keep(T value, long length) throws java.sql.SQLException;
              """
            : "";
    String source =
        """
        package org.rollingmatch.jdbc;

        @org.jspecify.annotations.NullUnmarked
        @SuppressWarnings("deprecation")
        interface %s extends %s {
          %2$s %s();
        %s%s}
        """
            .formatted(name, type.getName(), target, setter, methods);
    Path file = folder.resolve(name + ".java");
    // An untouched file spares the module a new compilation.
    if (!Files.exists(file) || !Files.readString(file).equals(source)) {
      Files.writeString(file, source);
    }
  }

  private static String method(Method method, String target) {
    List<String> declared = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Type type : method.getGenericParameterTypes()) {
      names.add("p" + names.size());
      declared.add(type.getTypeName() + " p" + declared.size());
    }
    String call = method.getName() + "(" + String.join(", ", names) + ")";
    String body = (method.getReturnType() == void.class ? "" : "return ") + target + "()." + call;
    if (method.getDeclaringClass() == PreparedStatement.class && call.startsWith("set")) {
      Class<?>[] types = method.getParameterTypes();
      boolean stream = types[1] == InputStream.class || types[1] == Reader.class;
      String length = stream && types.length == 3 ? "p2" : "-1";
      String replay = call.replace("(p0, p1", "(index, value.get()");
      body =
          "var value = keep(p1, %s); set(p0, (target, index) -> target.%s)"
              .formatted(length, replay);
    }
    return "  @Override default %s%s %s(%s) throws %s { %s; }\n"
        .formatted(
            method.getTypeParameters().length == 0 ? "" : "<T> ",
            method.getGenericReturnType().getTypeName(),
            method.getName(),
            String.join(", ", declared),
            method.getExceptionTypes()[0].getName(),
            body);
  }
}
