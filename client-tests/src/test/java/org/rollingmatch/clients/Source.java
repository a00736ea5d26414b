package org.rollingmatch.clients;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The kinds of URL, each with the same tables: {@code visits} and {@code labs}. */
enum Source {
  H2,
  H2_SERVER,
  FILES,
  POSTGRESQL;

  static final String MATCH =
      "SELECT labs.result FROM visits ROLLING MATCH labs USING (subject) ROLL studyday"
          + " ORDER BY subject, studyday";

  /** The results of {@link #MATCH}, with a dash for NULL. */
  static final String ANSWER = "- low high normal";

  /** An H2 server on loopback that lasts as long as the tests. Its class is in the built jar. */
  private static final class H2Server {
    static final Object PORT = start();

    private static Object start() {
      try {
        Class<?> type = Class.forName("org.h2.tools.Server");
        Object arguments = new String[] {"-tcpPort", "0", "-tcpDaemon", "-ifNotExists"};
        Object server = type.getMethod("createTcpServer", String[].class).invoke(null, arguments);
        type.getMethod("start").invoke(server);
        return type.getMethod("getPort").invoke(server);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Makes the tables, and returns a URL that needs no user or password beside it. */
  String create(Path folder) throws IOException, SQLException {
    return create(
        folder,
        List.of("1,1", "1,5", "1,30", "2,9"),
        List.of("1,20,high", "1,3,low", "2,9,normal"));
  }

  /** Takes rows of subject and day, and of subject, day and result. */
  String create(Path folder, List<String> visits, List<String> labs)
      throws IOException, SQLException {
    String url = "jdbc:rollingmatch:" + inner(folder);
    if (this == FILES) {
      Files.writeString(
          folder.resolve("visits.csv"), "subject,studyday\n" + String.join("\n", visits));
      Files.writeString(
          folder.resolve("labs.csv"), "subject,studyday,result\n" + String.join("\n", labs));
      return url;
    }
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      if (this == POSTGRESQL) {
        statement.execute("DROP SCHEMA IF EXISTS clients CASCADE; CREATE SCHEMA clients");
      }
      statement.execute("CREATE TABLE visits (subject INT, studyday INT)");
      statement.execute("CREATE TABLE labs (subject INT, studyday INT, result VARCHAR(9))");
      statement.execute(insert("visits", visits));
      statement.execute(insert("labs", labs));
    }
    return url;
  }

  private static String insert(String table, List<String> rows) {
    return rows.stream()
        .map(row -> row.replaceAll("[a-z]\\w*", "'$0'"))
        .collect(joining("), (", "INSERT INTO " + table + " VALUES (", ")"));
  }

  private String inner(Path folder) {
    return switch (this) {
      case H2 -> "h2:" + folder.resolve("study");
      case H2_SERVER -> "h2:tcp://127.0.0.1:" + H2Server.PORT + "/" + folder.resolve("study");
      case FILES -> "files:" + folder;
      case POSTGRESQL -> {
        String url =
            requireNonNull(System.getenv("POSTGRESQL_URL"), "Run this under .ci/with-postgresql.");
        yield url.substring("jdbc:".length())
            + (url.contains("?") ? "&" : "?")
            + "currentSchema=clients";
      }
    };
  }
}
