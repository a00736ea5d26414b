package org.rollingmatch.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CalciteUrlTest {
  @Test
  void calciteRunsTheMatchAndTheStatementCarriesItsWarning() throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:calcite:lex=JAVA");
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "SELECT val FROM (VALUES 5) a (t)"
                    + " ROLLING MATCH (VALUES (4, 'x'), (4, 'y'), (6, 'z')) b (t, val) ROLL t")) {
      assertThat(result.next()).isTrue();
      assertThat(result.getString("val")).isEqualTo("x");
      assertThat(statement.getWarnings().getMessage()).contains("b has 2 rows with t = 4");
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 6, streamed", "6, 4, in memory"})
  void explainAnalyzeGivesTheWorkOfEachMatch(int first, int second, String path)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:rollingmatch:calcite:");
        Statement statement = connection.createStatement();
        ResultSet result =
            statement.executeQuery(
                "explain analyze SELECT * FROM (VALUES 5, 7, 9) a (t) INNER ROLLING MATCH (VALUES %d, %d) \"it's €\" (t) ROLL t WITHIN 1"
                    .formatted(first, second))) {
      assertThat(result.next()).isTrue();
      assertThat(result.getString("PLAN"))
          .contains("EnumerableMergeScanMatch")
          .contains(
              "it's €: Ran(leftRows=[3], masterRows=[2], outputRows=[2], path=[" + path + "]");
    }
  }
}
