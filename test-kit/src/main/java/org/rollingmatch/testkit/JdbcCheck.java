package org.rollingmatch.testkit;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.ScenarioSql.Query;

/**
 * Runs a scenario on a connection and compares rows, warning and error with the nested loop's. A
 * difference is an {@code AssertionError} that gives the SQL, the seed and the tables.
 */
public final class JdbcCheck {
  private static final Pattern ABOUT_DUPLICATES = Pattern.compile("(?i)unique|duplicate");

  /** Where a front end puts its warning. */
  private interface Warning {
    @Nullable String after(Statement statement) throws SQLException;
  }

  private JdbcCheck() {}

  /** Replaces the tables {@code lft} and {@code mst}, and checks the clause on them. */
  public static void clause(Connection connection, Dialect dialect, Scenario scenario)
      throws SQLException {
    load(connection, dialect, scenario);
    clause(connection, scenario, new ScenarioSql(scenario, dialect).clause());
  }

  /** Checks a clause over tables that the caller has made. */
  public static void clause(Connection connection, Scenario scenario, Query query) {
    check(
        connection,
        scenario,
        query,
        statement -> {
          SQLWarning warning = statement.getWarnings();
          boolean aboutNullKeys = warning != null && warning.toString().contains("NULLS DISTINCT");
          return warning == null || aboutNullKeys ? null : warning.getMessage();
        });
  }

  /** Replaces the tables on an H2 that has the functions, and checks ROLLING_MATCH on them. */
  public static void function(Connection connection, Scenario scenario) throws SQLException {
    load(connection, Dialect.H2, scenario);
    function(connection, scenario, new ScenarioSql(scenario, Dialect.H2).function());
  }

  /** Checks a call of ROLLING_MATCH over tables that the caller has made. */
  public static void function(Connection connection, Scenario scenario, Query query) {
    check(
        connection,
        scenario,
        query,
        unused -> {
          try (Statement statement = connection.createStatement();
              ResultSet result = statement.executeQuery("SELECT @ROLLING_MATCH_WARNING")) {
            return result.next() ? result.getString(1) : null;
          }
        });
  }

  /** Replaces the tables {@code lft} and {@code mst} with the scenario's. */
  public static void load(Connection connection, Dialect dialect, Scenario scenario)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : new ScenarioSql(scenario, dialect).tables()) {
        statement.execute(sql);
      }
    }
  }

  private static void check(
      Connection connection, Scenario scenario, Query query, Warning warning) {
    Expected expected = NestedLoop.solve(scenario);
    try (PreparedStatement statement = connection.prepareStatement(query.sql())) {
      for (int p = 0; p < query.parameters().size(); p++) {
        statement.setObject(p + 1, query.parameters().get(p));
      }
      try (ResultSet result = statement.executeQuery()) {
        expected.verify(answers(result, scenario));
      }
      verifyWarning(expected, warning.after(statement));
    } catch (SQLException e) {
      if (!expected.fails() || !ABOUT_DUPLICATES.matcher(ownWords(e, query.sql())).find()) {
        throw new AssertionError(query + "\n" + e + "\n" + scenario, e);
      }
    } catch (AssertionError e) {
      throw new AssertionError(query + "\n" + e.getMessage(), e);
    } catch (RuntimeException e) {
      throw new AssertionError(query + "\n" + e + "\n" + scenario, e);
    }
  }

  private static void verifyWarning(Expected expected, @Nullable String text) {
    int rows = expected.warnedRows();
    boolean counted = text != null && Pattern.compile("\\b" + rows + "\\b").matcher(text).find();
    if (rows == 0 ? text != null : !counted) {
      throw expected.failure(rows + " left rows need a warning, and the warning is: " + text);
    }
  }

  private static List<Answer> answers(ResultSet result, Scenario scenario) throws SQLException {
    boolean floating = scenario.leftRollType().isFloat() || scenario.masterRollType().isFloat();
    List<Answer> answers = new ArrayList<>();
    while (result.next()) {
      if (scenario.options().audit()) {
        Number distance = floating ? (Number) result.getDouble(4) : result.getBigDecimal(4);
        distance = result.wasNull() ? null : distance;
        answers.add(
            new Answer(
                result.getInt(1),
                integer(result, 2),
                result.getString(3),
                distance,
                integer(result, 5)));
      } else {
        answers.add(Answer.of(result.getInt(1), integer(result, 2)));
      }
    }
    return answers;
  }

  private static @Nullable Integer integer(ResultSet result, int column) throws SQLException {
    int value = result.getInt(column);
    return result.wasNull() ? null : value;
  }

  /** A message without the statement, which H2 and Avatica quote and any pattern might find. */
  static String ownWords(SQLException e, String sql) {
    return String.valueOf(e.getMessage()).replace(sql, "").replaceAll("(?s); SQL statement:.*", "");
  }
}
