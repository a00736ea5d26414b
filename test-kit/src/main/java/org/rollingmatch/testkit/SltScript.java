package org.rollingmatch.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * A script of SQL with its right results. Blank lines separate records, and {@code #} starts a
 * comment line. A record is a head and a statement:
 *
 * <ul>
 *   <li>{@code statement ok}
 *   <li>{@code statement error REGEX}, found in the message in any letter case
 *   <li>{@code query TYPES nosort|warns|quiet|refusable}; after the statement come {@code ----} and
 *       the rows in order, with tabs between values. {@code warns} needs an SQLWarning, {@code
 *       quiet} none. {@code refusable} may fail as not supported instead.
 * </ul>
 *
 * <p>This jar holds scripts in {@code cases/}: {@code seed}, {@code clause}, {@code asof}, {@code
 * around}, {@code window}, {@code spellings}, {@code function}, {@code window-function} and {@code
 * calcite}.
 */
public record SltScript(String name, String text) {
  private static final String ERROR = "statement error ";
  private static final String NOT_SUPPORTED = "0A000";

  /** Opens a database that no other script has used. */
  public interface Database {
    Connection open() throws SQLException;
  }

  /** One test for each script in a folder, or for one script, on the class path. */
  public static List<DynamicTest> onClasspath(String resource, Database database)
      throws IOException {
    URL url = SltScript.class.getClassLoader().getResource(resource);
    URI uri = URI.create(requireNonNull(url, resource + " is not on the class path").toString());
    if (!"jar".equals(uri.getScheme())) {
      return inFolder(Path.of(uri), database);
    }
    try (FileSystem jar = FileSystems.newFileSystem(uri, Map.of())) {
      return inFolder(jar.getPath(resource), database);
    }
  }

  /** One test for each script in or below a folder, which must hold at least one. */
  public static List<DynamicTest> inFolder(Path folder, Database database) throws IOException {
    List<DynamicTest> tests = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".slt")).sorted().toList()) {
        SltScript script = new SltScript(file.getFileName() + "", Files.readString(file));
        tests.add(
            DynamicTest.dynamicTest(
                script.name(),
                () -> {
                  try (Connection connection = database.open()) {
                    script.run(connection);
                  }
                }));
      }
    }
    assertTrue(!tests.isEmpty(), "no .slt file in " + folder);
    return tests;
  }

  /** Runs the records in order, and fails at the first that is wrong, naming its line. */
  public void run(Connection connection) {
    List<String> lines = (text + "\n\n").lines().toList();
    List<String> record = new ArrayList<>();
    int start = 0;
    for (int number = 1; number <= lines.size(); number++) {
      String line = lines.get(number - 1);
      if (line.isBlank() && !record.isEmpty()) {
        try (Statement statement = connection.createStatement()) {
          runRecord(statement, record);
        } catch (SQLException | AssertionError e) {
          throw new AssertionError(
              name + ":" + start + "\n" + String.join("\n", record) + "\n" + e.getMessage(), e);
        }
        record.clear();
      } else if (!line.isBlank() && !line.startsWith("#")) {
        start = record.isEmpty() ? number : start;
        record.add(line);
      }
    }
  }

  private static void runRecord(Statement statement, List<String> record) throws SQLException {
    String head = record.get(0);
    List<String> sqlLines = record.stream().skip(1).takeWhile(l -> !l.equals("----")).toList();
    String sql = String.join("\n", sqlLines);
    if (head.equals("statement ok")) {
      rows(statement, sql);
    } else if (head.startsWith(ERROR)) {
      String message =
          JdbcCheck.ownWords(assertThrows(SQLException.class, () -> rows(statement, sql)), sql);
      Pattern pattern = Pattern.compile("(?is)" + head.substring(ERROR.length()));
      assertTrue(pattern.matcher(message).find(), "another error: " + message);
    } else {
      assertTrue(
          head.matches("query \\w+ (nosort|warns|quiet|refusable)"), "unknown kind of record");
      try {
        assertEquals(record.stream().skip(sqlLines.size() + 2L).toList(), rows(statement, sql));
      } catch (SQLException e) {
        if (!head.endsWith(" refusable") || !NOT_SUPPORTED.equals(e.getSQLState())) {
          throw e;
        }
      }
      if (head.endsWith(" warns")) {
        assertNotNull(statement.getWarnings(), "warning");
      } else if (head.endsWith(" quiet")) {
        assertNull(statement.getWarnings(), "warning");
      }
    }
  }

  private static List<String> rows(Statement statement, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    if (statement.execute(sql)) {
      try (ResultSet result = statement.getResultSet()) {
        while (result.next()) {
          StringJoiner row = new StringJoiner("\t");
          for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
            row.add(requireNonNullElse(result.getString(column), "NULL"));
          }
          rows.add(row.toString());
        }
      }
    }
    return rows;
  }
}
