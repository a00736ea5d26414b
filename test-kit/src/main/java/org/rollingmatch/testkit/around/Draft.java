package org.rollingmatch.testkit.around;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine.Ability;

/**
 * One writing of a statement. All writings from one seed make the same choices, so a choice may
 * never depend on the form or on a parameter's value.
 */
final class Draft {
  private static final Pattern MARK = Pattern.compile("\\?(\\d+)");

  /** How the matches are written. */
  enum Form {
    MATCH,
    /**
     * With literals for the parameters, so that no fault of a database's own with those reaches it.
     */
    JOIN,
    JOIN_WITH_PARAMETERS
  }

  /** A value, and the literal or parameter that stands for it. */
  record Constant<T>(T value, String sql) {}

  /** A finished statement, and the definitions of the views that it reads. */
  record Sql(String text, List<Object> parameters, List<String> views) {
    boolean names(Pattern name) {
      return name.matcher(text + " " + String.join(" ", views)).find();
    }
  }

  final Engine engine;
  final Tables tables;
  final Dice dice;
  private final Form form;
  private final Dice parameterDice;
  private final List<Object> parameters = new ArrayList<>();
  private final List<String> ctes = new ArrayList<>();
  private final List<String> views = new ArrayList<>();
  private final long seed;
  private int names;
  private boolean alone;

  /** Rounds differ only in their parameters' values. */
  Draft(Engine engine, Tables tables, long seed, Form form, int round) {
    this.engine = engine;
    this.tables = tables;
    this.form = form;
    this.seed = seed;
    this.dice = new Dice(seed, Set.of());
    this.parameterDice = new Dice(~seed * 31 + round, Set.of());
  }

  boolean has(Ability ability) {
    return engine.has(ability);
  }

  boolean oneIn(int times, Ability ability) {
    return dice.oneIn(times) && has(ability);
  }

  /** The text for this writing's form. */
  String either(String asMatch, String asJoin) {
    return isJoin() ? asJoin : asMatch;
  }

  boolean isJoin() {
    return form != Form.MATCH;
  }

  String newName(String prefix) {
    return prefix + ++names;
  }

  /** Writes a part that has no parameter and names no CTE. */
  <T> T alone(Supplier<T> part) {
    boolean outer = alone;
    alone = true;
    T written = part.get();
    alone = outer;
    return written;
  }

  boolean isAlone() {
    return alone;
  }

  /** Adds a CTE to the statement, and returns its name. */
  String cte(String query) {
    String name = newName("q");
    ctes.add(name + " AS (" + query + ")");
    return name;
  }

  /** Defines a view before the statement, and returns its name. */
  String view(Supplier<String> query) {
    String text = alone(query);
    String name = newName("q" + either("m", "j") + seed + "_");
    views.add("CREATE OR REPLACE VIEW " + name + " AS " + text);
    return name;
  }

  /** The WITH clause for the CTEs so far, or nothing. */
  String with() {
    return ctes.isEmpty() ? "" : "WITH " + String.join(", ", ctes) + " ";
  }

  <T> Constant<T> constant(Function<Dice, T> choice) {
    if (alone || !oneIn(2, Ability.PARAMETERS)) {
      T value = choice.apply(dice);
      return new Constant<>(value, Dialect.H2.literal(value));
    }
    T value = choice.apply(parameterDice);
    parameters.add(value);
    return new Constant<>(
        value, form == Form.JOIN ? Dialect.H2.literal(value) : "?" + (parameters.size() - 1));
  }

  /** Puts the parameters in the order in which the text has them. */
  Sql finish(String text) {
    List<Object> ordered =
        MARK.matcher(text)
            .results()
            .map(mark -> parameters.get(Integer.parseInt(mark.group(1))))
            .toList();
    return new Sql(MARK.matcher(text).replaceAll("?"), ordered, List.copyOf(views));
  }
}
