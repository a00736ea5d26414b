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
  private static final Pattern BARE_USING = Pattern.compile("USING \\([^)]*\\)(?! NULLS)");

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
          List<String> texts = new ArrayList<>();
          for (SQLWarning next = statement.getWarnings();
              next != null;
              next = next.getNextWarning()) {
            texts.add(String.valueOf(next.getMessage()));
          }
          boolean warned = texts.removeIf(text -> text.contains("NULLS DISTINCT"));
          boolean due = BARE_USING.matcher(query.sql()).find() && scenario.hasUnmatchedNullKey();
          if (warned != due) {
            throw new AssertionError((due ? "No" : "A") + " warning about NULL keys\n" + scenario);
          }
          return texts.isEmpty() ? null : texts.get(0);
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
        // The function has an order of its own, which a query need not ask for.
        if (query.sql().contains("ROLLING_MATCH")) {
          expected.verify(answers(result, scenario));
        } else {
          expected.verifyInAnyOrder(answers(result, scenario));
        }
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
    List<ColumnType> types = new ArrayList<>(List.of(ColumnType.INTEGER));
    scenario.options().window().measures().forEach(measure -> types.add(measure.type(scenario)));
    if (types.size() == 1) {
      types.add(ColumnType.INTEGER);
    }
    types.addAll(
        List.of(
            ColumnType.TEXT,
            floating ? ColumnType.DOUBLE : ColumnType.DECFLOAT,
            ColumnType.INTEGER,
            ColumnType.INTEGER));
    List<Answer> answers = new ArrayList<>();
    while (result.next()) {
      List<@Nullable Object> row = new ArrayList<>();
      for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
        row.add(read(result, column, types.get(column - 1)));
      }
      answers.add(Answer.of(scenario.options(), row));
    }
    return answers;
  }

  private static @Nullable Object read(ResultSet result, int column, ColumnType type)
      throws SQLException {
    Object value =
        switch (type) {
          case TEXT -> result.getString(column);
          case REAL -> Float.valueOf(result.getFloat(column));
          case DOUBLE -> Double.valueOf(result.getDouble(column));
          case INTEGER, BIGINT -> Long.valueOf(result.getLong(column));
          default -> result.getBigDecimal(column);
        };
    return result.wasNull() ? null : value;
  }

  /** A message without the statement, which H2 and Avatica quote and any pattern might find. */
  static String ownWords(SQLException e, String sql) {
    return String.valueOf(e.getMessage()).replace(sql, "").replaceAll("(?s); SQL statement:.*", "");
  }
}
