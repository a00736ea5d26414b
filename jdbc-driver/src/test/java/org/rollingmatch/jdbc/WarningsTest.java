package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.rollingmatch.testkit.Results;

/** What {@code getWarnings} says of duplicates, on an embedded H2 and on a server. */
class WarningsTest {
  private static final String MATCH = "SELECT val FROM a ROLLING MATCH b USING (id) ROLL time";

  static Stream<String> urls() {
    return Stream.of(Db.newUrl(), Servers.newH2Url());
  }

  @ParameterizedTest
  @MethodSource("urls")
  void theFunctionWarnsAsTheClauseDoes(String url) throws SQLException {
    try (Db db = Db.withTables(url)) {
      db.run("RUNSCRIPT FROM 'classpath:rolling-match.sql'");
      assertThat(warnings(db, "SELECT * FROM ROLLING_MATCH('a', 'b', 'id', 'time')"))
          .singleElement()
          .asString()
          .contains("has 2 rows");
      assertThat(warnings(db, "SELECT * FROM ROLLING_MATCH('a', 'b', 'id', 'time', 'keep=LAST')"))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @MethodSource("urls")
  void theSameWarningComesOnce(String url) throws SQLException {
    try (Db db = Db.withTables(url)) {
      assertThat(warnings(db, MATCH + " UNION ALL " + MATCH)).hasSize(1);
    }
  }

  @ParameterizedTest
  @MethodSource("urls")
  void duplicatesAreCountedUnderATermOnBothRows(String url) throws SQLException {
    try (Db db = Db.withTables(url)) {
      db.run("INSERT INTO b VALUES (2, 10, 'I')");
      String sql =
          "SELECT val FROM a ROLLING MATCH b ON a.id = b.id AND a.id + b.time > 0 ROLL time";
      assertThat(warnings(db, sql)).singleElement().asString().contains("has 3 rows");
    }
  }

  private static List<String> warnings(Db db, String sql) throws SQLException {
    try (Statement statement = db.connection().createStatement()) {
      Results.rows(statement.executeQuery(sql));
      List<String> messages = new ArrayList<>();
      for (SQLWarning each = statement.getWarnings(); each != null; each = each.getNextWarning()) {
        messages.add(each.getMessage());
      }
      return messages;
    }
  }
}
