package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.jdbc.backend.OtherDatabase;
import org.rollingmatch.jdbc.rewrite.ParsedStatement;

/**
 * Only a real clause is taken for one. Everything else reaches the inner driver as it was typed.
 */
class PassThroughTest {
  private static final String CLAUSE = " FROM a ROLLING MATCH b USING (id) ROLL time ";
  private static final SqlDialect H2 =
      new SqlDialect(SqlDialect.Family.H2, SqlDialect.Fold.UPPER, false);

  /** The SQL that an inner connection is given. */
  private static String received(String sql) throws SQLException {
    AtomicReference<String> received = new AtomicReference<>();
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      InvocationHandler recorder =
          (proxy, method, arguments) -> {
            if (method.getName().equals("prepareStatement")) {
              received.set((String) arguments[0]);
              return h2.prepareStatement("SELECT 1");
            }
            return method.invoke(h2, arguments);
          };
      Class<?>[] type = {Connection.class};
      Connection inner =
          (Connection)
              Proxy.newProxyInstance(PassThroughTest.class.getClassLoader(), type, recorder);
      new MatchConnection(new OtherDatabase(inner)).prepareStatement(sql).close();
    }
    return received.get();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT rolling match FROM t",
        "SELECT * FROM rolling match",
        "SELECT * FROM t AS rolling JOIN u ON roll = 1",
        "SELECT * FROM t rolling JOIN u USING (k)",
        "SELECT rolling.roll FROM t rolling JOIN u ON roll = 1",
        "SELECT * FROM asof JOIN u ON TRUE",
        "SELECT * FROM t AS asof LEFT JOIN u ON TRUE",
        "SELECT asof.k FROM t asof LEFT JOIN u ON TRUE",
        "SELECT * FROM t JOIN u ON t.d = u.asof JOIN v ON t.d = asof LEFT JOIN w ON TRUE",
        "SELECT * FROM s.asof JOIN u ON TRUE",
        "CREATE TABLE t (k INT REFERENCES rolling MATCH FULL)",
        "SELECT ((( rolling match",
        "SELECT ?, ?? , {fn x} FROM rolling_match('a', 'b', '', 't') -- ROLLING MATCH\n;;",
        ""
      })
  void otherStatementsPassThrough(String sql) throws SQLException {
    assertThat(ParsedStatement.find(sql, H2)).isEmpty();
    assertThat(received(sql)).isSameAs(sql);
  }

  /** H2 itself is the judge: it runs each of these, so no clause stands outside their quotes. */
  @Test
  void noStringCommentOrQuotedNameIsTakenForTheClause() throws SQLException {
    List<String> pieces =
        List.of(
            "'",
            "\"",
            "`",
            "$",
            "--",
            "//",
            "/*",
            "*/",
            "\\",
            "\n",
            ")",
            CLAUSE,
            " FROM a ASOF JOIN b ");
    Random random = new Random(1);
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:")) {
      for (int run = 0; run < 1_000; run++) {
        StringBuilder sql = new StringBuilder("SELECT 1");
        for (int item = 0; item < 3; item++) {
          String text =
              random.ints(4, 0, pieces.size()).mapToObj(pieces::get).collect(Collectors.joining());
          sql.append(hidden(text, random.nextInt(7)));
        }
        h2.prepareStatement(sql.toString()).close();
        assertThat(ParsedStatement.find(sql.toString(), H2)).as("%s", sql).isEmpty();
        assertThat(ParsedStatement.find(sql + CLAUSE, H2)).as("%s", sql).isPresent();
      }
    }
  }

  private static String hidden(String text, int way) {
    return switch (way) {
      case 0 -> ", '" + text.replace("'", "''") + "'";
      case 1 -> ", 1 \"" + text.replace("\"", "\"\"") + "\"";
      case 2 -> ", 1 `" + text.replace("`", "``") + "`";
      case 3 -> ", $$" + text.replace("$", "$ ") + "$$";
      case 4 -> " --" + text.replace("\n", "") + "\n";
      case 5 -> " //" + text.replace("\n", "") + "\r";
      default -> " /* /* " + text.replace("*", "") + " */" + CLAUSE + "*/";
    };
  }

  @Test
  void statementsPastTheLimitsAreRefused() throws SQLException {
    String match = "SELECT val" + CLAUSE;
    try (Db db = Db.withTables(Db.newUrl())) {
      assertThat(db.rows("SELECT * FROM (".repeat(8) + match + ")".repeat(8))).hasSize(8);
      assertThat(db.rows(match + "WHERE " + "(".repeat(99) + "id = 1" + ")".repeat(99))).hasSize(4);
      assertThat(db.rows(match + "WITHIN 0" + " + id".repeat(1_000))).hasSize(8);
      assertThat(db.rows(match + "WHERE FALSE" + " OR id + 0 = 1".repeat(1_500))).hasSize(4);
      String chain =
          IntStream.range(0, 25)
              .mapToObj(i -> " ROLLING MATCH b m" + i + " USING (id) ROLL time")
              .collect(Collectors.joining());
      assertThat(db.rows("SELECT m0.val || m24.val FROM a" + chain)).endsWith("GG");
      for (String sql :
          List.of(
              "SELECT 1 FROM a" + chain.repeat(5),
              "SELECT * FROM (".repeat(50_000) + match + ")".repeat(50_000),
              match + " ".repeat(2_000_000),
              match + "WITHIN 1" + " + time".repeat(100_000),
              match + "WHERE 0 < 1" + " + time".repeat(100_000),
              match
                  + "WITHIN "
                  + "CASE WHEN TRUE THEN ".repeat(20_000)
                  + "1"
                  + " END".repeat(20_000),
              match + "CROSS JOIN a ".repeat(50_000),
              match + "WITHIN ?99999999999")) {
        assertThatThrownBy(() -> db.rows(sql)).hasFieldOrPropertyWithValue("SQLState", "54000");
      }
    }
  }
}
