package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.OrderedCheck;
import org.rollingmatch.testkit.Results;

/** Rows and texts as roll values, against the nested loop and under each kind of collation. */
class OrderedValuesTest {
  private static final int SCENARIOS = Integer.getInteger("scenarios", 100);

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onH2(boolean onServer) throws SQLException {
    int scenarios = onServer ? SCENARIOS / 4 : SCENARIOS;
    try (Db db = Db.open(onServer ? Servers.newH2Url() : Db.newUrl())) {
      OrderedCheck.plain(Dialect.H2).run(db.connection(), scenarios);
      OrderedCheck.ignoringCase(Dialect.H2, "CAST(%s AS VARCHAR_IGNORECASE)")
          .run(db.connection(), scenarios);
    }
    try (Db db = Db.open(onServer ? Servers.newH2Url() : Db.newUrl())) {
      db.run("SET COLLATION ENGLISH STRENGTH IDENTICAL");
      OrderedCheck.collated(Dialect.H2, "%s").run(db.connection(), scenarios);
    }
  }

  @Test
  void onFiles(@TempDir Path folder) throws SQLException {
    try (Db db = Db.open("jdbc:rollingmatch:files:" + folder)) {
      OrderedCheck.plain(Dialect.H2).run(db.connection(), SCENARIOS / 2);
    }
  }

  @Test
  @EnabledIfEnvironmentVariable(named = "POSTGRESQL_URL", matches = ".+")
  void onPostgreSql() throws SQLException {
    try (Db db = Db.open(Servers.newPostgreSqlUrl())) {
      db.run(
          "CREATE COLLATION any_case (provider = icu, locale = 'und-u-ks-level2', deterministic ="
              + " false)");
      OrderedCheck.plain(Dialect.POSTGRESQL).run(db.connection(), SCENARIOS / 4);
      OrderedCheck.collated(Dialect.POSTGRESQL, "%s COLLATE \"en-x-icu\"")
          .run(db.connection(), SCENARIOS / 4);
      OrderedCheck.ignoringCase(Dialect.POSTGRESQL, "%s COLLATE any_case")
          .run(db.connection(), SCENARIOS / 4);
    }
  }

  /** In the user's own transaction, the later master of a chain is read early and ranked late. */
  @ParameterizedTest(name = "{index}")
  @MethodSource("org.rollingmatch.jdbc.WindowsTest#urls")
  void aChainTakesParameters(String url) throws SQLException {
    String sql =
        "SELECT p.val, q.val FROM a ROLLING MATCH b p USING (id) ROLL (a.time, CAST(? AS VARCHAR))"
            + " TO (p.time, p.val) LEFT ASOF JOIN b q MATCH_CONDITION (p.val > q.val) LEFT ASOF"
            + " JOIN b r MATCH_CONDITION (r.time <= ?) KEEP FIRST WHERE a.id = 1 AND a.time = 10"
            + " AND r.time = 6";
    try (Db db = Db.withTables(url);
        PreparedStatement statement = db.connection().prepareStatement(sql)) {
      db.connection().setAutoCommit(false);
      statement.setInt(2, 6);
      for (String letter : List.of("A", "Z")) {
        statement.setString(1, letter);
        assertThat(Results.rows(statement.executeQuery()))
            .containsExactly(letter.equals("A") ? "C B" : "D C");
      }
      db.connection().rollback();
    }
  }
}
