package org.rollingmatch.testkit.around;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Relation.Attribute;

/** Writes conditions, of each kind that a database turns into something faster. */
record Conditions(Draft draft) {
  /**
   * A condition on a FROM clause.
   *
   * @param depth how many more levels of subqueries there may be
   */
  String write(Relation from, int depth) {
    return switch (draft.dice.between(0, 11)) {
      case 0, 1, 2 ->
          write(from, depth)
              + " AND "
              + plain(from, from.pick(draft, draft.dice.pick(List.of("k", "s", "t", "v"))));
      case 3 -> "(" + write(from, depth) + " OR " + plain(from, from.pick(draft)) + ")";
      case 4 -> draft.dice.oneIn(2) ? "NOT (" + write(from, depth) + ")" : twoColumns(from);
      case 5, 6 -> depth > 0 ? subquery(from, depth - 1, draft.dice.oneIn(2)) : twoColumns(from);
      case 7, 8 -> plain(from, from.named("k").orElse(from.pick(draft, "k")));
      default -> plain(from, from.pick(draft));
    };
  }

  private String value(Attribute column) {
    return draft
        .<Object>constant(
            dice ->
                switch (column.role()) {
                  case "k" -> dice.between(1, Tables.KEYS);
                  case "s" -> "k" + dice.between(1, Tables.KEYS);
                  case "w" -> dice.pick(Tables.WORDS);
                  default -> dice.between(0, Tables.LAST_NUMBER);
                })
        .sql();
  }

  private String values(Attribute column) {
    return IntStream.range(0, draft.dice.between(1, 7))
        .mapToObj(i -> value(column))
        .collect(joining(", "));
  }

  /** A test of one column against constants. */
  String plain(Relation from, Attribute column) {
    Dice dice = draft.dice;
    String name = from.write(draft, column);
    if (column.isText() && dice.oneIn(2)) {
      return pattern(name);
    }
    boolean any = draft.has(Ability.H2_SQL) || draft.has(Ability.POSTGRESQL_SQL);
    return switch (dice.between(0, 11)) {
      case 0, 1, 2 -> name + " IN (" + values(column) + ")";
      case 3 -> name + " NOT IN (" + value(column) + ", " + value(column) + ")";
      case 4 ->
          name
              + (any ? " = ANY(ARRAY[%s, %s])" : " IN (%s, %s)")
                  .formatted(draft.alone(() -> value(column)), values(column));
      case 5 -> "(%s = %s OR %1$s = %s)".formatted(name, value(column), value(column));
      case 6 -> name + " BETWEEN " + value(column) + " AND " + value(column);
      case 7 -> name + dice.pick(List.of(" IS NULL", " IS NOT NULL", " IS NOT NULL"));
      case 8 ->
          name + dice.pick(List.of(" < ", " >= ", " <> ", " IS DISTINCT FROM ")) + value(column);
      default -> name + " = " + value(column);
    };
  }

  private String pattern(String name) {
    if (draft.oneIn(4, Ability.H2_SQL)) {
      return name
          + " REGEXP "
          + draft.constant(dice -> dice.pick(List.of("^x", "a$", "[12]"))).sql();
    }
    return name
        + draft.dice.pick(List.of(" LIKE ", " LIKE ", " NOT LIKE "))
        + draft.constant(dice -> dice.pick(List.of("x%", "y%", "%a", "k_", "k1", "zz", "%"))).sql();
  }

  private String twoColumns(Relation from) {
    Attribute first = from.pick(draft);
    Attribute second = from.pick(draft, first.role());
    String a = from.write(draft, first);
    String b = from.write(draft, second);
    // H2 fails on a row that names one indexed column twice.
    return switch (draft.dice.between(first.equals(second) ? 1 : 0, 4)) {
      case 0 ->
          draft.alone(
              () ->
                  "(%s, %s) IN ((%s, %s), (%s, %s))"
                      .formatted(a, b, value(first), value(second), value(first), value(second)));
      case 1 -> "%s IN (%s, %s)".formatted(a, b, value(first));
      case 2 -> number(from) + draft.dice.pick(List.of(" > ", " <= ")) + draft.dice.between(0, 3);
      default -> a + draft.dice.pick(List.of(" = ", " < ", " <> ", " IS NOT DISTINCT FROM ")) + b;
    };
  }

  /** A computed whole number, which may come from inside an array or struct. */
  String number(Relation from) {
    List<Attribute> nested = from.attributes().stream().filter(Attribute::isNested).toList();
    if (draft.dice.oneIn(2) && !nested.isEmpty()) {
      Attribute column = draft.dice.pick(nested);
      String name = from.write(draft, column);
      return column.role().equals("r")
          ? name + "[1]"
          : "(" + name + ")." + draft.dice.pick(List.of("f", "g"));
    }
    String a = from.write(draft, from.pick(draft, "v"));
    String b = from.write(draft, from.pick(draft, "t"));
    if (draft.has(Ability.FILES_SQL) && draft.dice.oneIn(4)) {
      return draft.either("CAST(%s / 4 * 4 AS INT)", "%s").formatted(a);
    }
    return draft
        .dice
        .pick(
            List.of(
                "%s + %s",
                "COALESCE(%s, %s)", "COALESCE(%s, %s, 9)", "CASE WHEN %s > 2 THEN %s END"))
        .formatted(a, b);
  }

  /** A condition with a subquery, which holds a match if it must. */
  String subquery(Relation from, int depth, boolean matched) {
    Attribute outer = from.pick(draft);
    Relation inner = new FromItems(draft).write(depth, matched);
    String name = from.write(draft, outer);
    String item = inner.write(draft, inner.pick(draft, outer.role()));
    String rest = " FROM " + inner.sql() + (draft.dice.oneIn(2) ? " WHERE " + write(inner, 0) : "");
    return switch (draft.dice.between(0, 7)) {
      case 0, 1, 2 -> name + " IN (SELECT " + item + rest + ")";
      case 3 -> name + " NOT IN (SELECT " + item + rest + ")";
      case 4 ->
          name
              + (draft.engine == Engine.SPARK
                  ? " IN"
                  : draft.dice.pick(List.of(" = ANY", " >= ALL")))
              + " (SELECT "
              + item
              + rest
              + ")";
      case 5 -> name + " >= (SELECT MAX(" + item + ")" + rest + ")";
      default ->
          draft.dice.pick(List.of("", "NOT ")) + "EXISTS (SELECT 1" + correlated(from, inner) + ")";
    };
  }

  /** The FROM and WHERE of a subquery that depends on the outer row. */
  String correlated(Relation outer, Relation inner) {
    Attribute column = outer.pick(draft);
    return " FROM "
        + inner.sql()
        + " WHERE "
        + inner.write(draft, inner.pick(draft, column.role()))
        + " = "
        + column.qualified(draft)
        + (draft.dice.oneIn(3) ? " AND " + write(inner, 0) : "");
  }
}
