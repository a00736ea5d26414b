package org.rollingmatch.testkit;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Checks roll values that are rows or texts. It takes a scenario on whole numbers, and writes each
 * number as a row or text in the same order, so that the nested loop's answer still holds.
 *
 * @param collation a format that gives a text the collation under test
 * @param letters eight that ascend under it
 * @param equalLetters eight that equal those under it
 */
public record OrderedCheck(Dialect dialect, String collation, String letters, String equalLetters) {
  private static final String DAYS = "TIMESTAMP '2020-01-01 00:00:00' + (%s) * INTERVAL '1' DAY";
  private static final List<String> NUMBERS =
      List.of(
          "%s", "CAST(%s AS BIGINT)", "CAST(%s AS DECIMAL(9, 2))", "CAST(%s AS DOUBLE PRECISION)");

  /** Text in the order of its characters' codes. */
  public static OrderedCheck plain(Dialect dialect) {
    return new OrderedCheck(dialect, "%s", "ABCZabcz", "ABCZabcz");
  }

  /** Text in the order of a dictionary. */
  public static OrderedCheck collated(Dialect dialect, String collation) {
    return new OrderedCheck(dialect, collation, "aBcDeFgH", "aBcDeFgH");
  }

  /** Text whose letter case is ignored. */
  public static OrderedCheck ignoringCase(Dialect dialect, String collation) {
    return new OrderedCheck(dialect, collation, "aBcDeFgH", "AbCdEfGh");
  }

  /** Checks so many scenarios in memory, and a quarter as many spilled. */
  public void run(Connection connection, int scenarios) throws SQLException {
    run(connection, 0, scenarios);
    TinyBudget.run(() -> run(connection, scenarios, scenarios + scenarios / 4));
  }

  private void run(Connection connection, int from, int to) throws SQLException {
    Set<Feature> features = dialect == Dialect.CALCITE ? Feature.calcite() : Feature.allBut();
    features.removeAll(Set.of(Feature.DISTANCES, Feature.THROUGH));
    for (int seed = from; seed < to; seed++) {
      Scenario scenario = Scenario.random(seed, features);
      Dice dice = new Dice(~seed, features);
      boolean asof = scenario.options().ends() == null && dice.oneIn(2);
      int form = dice.between(asof ? -2 : 0, 4);
      JdbcCheck.load(connection, dialect, scenario);
      JdbcCheck.clause(
          connection,
          scenario,
          new ScenarioSql(scenario, dialect)
              .ordered(value(form, dice, "l.t", "l.lid"), value(form, dice, "m.t", "m.mid"), asof));
    }
  }

  /**
   * A number in one of the forms. The two sides may draw different types, and any one field may be
   * the NULL.
   */
  private String value(int form, Dice dice, String number, String id) {
    String known = "COALESCE(" + number + ", 500)";
    boolean firstIsNull = dice.oneIn(2);
    String high = "%1$s - MOD(%1$s, 8)".formatted(firstIsNull ? number : known);
    String low = "MOD(%s, 8)".formatted(firstIsNull ? known : number);
    String letter =
        "SUBSTRING(CASE WHEN MOD(%s, 2) = 0 THEN '%s' ELSE '%s' END FROM %s + 1 FOR 1)"
            .formatted(id, letters, equalLetters, low);
    return switch (form) {
      case 0 ->
          "(%s, %s)"
              .formatted(dice.pick(NUMBERS).formatted(high), dice.pick(NUMBERS).formatted(low));
      case 1 ->
          "(%s, %s)"
              .formatted(
                  dice.pick(List.of("%s", "CAST(%s AS DATE)")).formatted(DAYS.formatted(high)),
                  low);
      case 2 -> "(%s, %s)".formatted(high, collation.formatted(letter));
      case 3 -> "ROW(%s, 'the same', %s)".formatted(high, DAYS.formatted(low));
      case 4 -> "(" + number + ", 0)";
      default ->
          collation.formatted("(CAST(%s + 1000 AS VARCHAR(4)) || %s)".formatted(high, letter));
    };
  }
}
