package org.rollingmatch.testkit.around;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Relation.Attribute;

/** Writes queries. Their rows never depend on the order in which a database finds them. */
record Queries(Draft draft) {
  /**
   * A whole query, without its WITH.
   *
   * @param sorted whether it fixes the order of its rows
   */
  record Query(String sql, boolean sorted) {}

  /** A FROM clause, and its text from the word FROM to the end of any WHERE. */
  private record Body(Relation from, String sql) {}

  private Body body(int depth, boolean matched) {
    Conditions conditions = new Conditions(draft);
    boolean inWhere = matched && depth > 0 && draft.dice.oneIn(8);
    Relation from = new FromItems(draft).write(depth, matched && !inWhere);
    String where =
        inWhere
            ? conditions.subquery(from, depth - 1, true)
            : draft.dice.oneIn(4) ? "" : conditions.write(from, depth);
    return new Body(from, " FROM " + from.sql() + (where.isEmpty() ? "" : " WHERE " + where));
  }

  /**
   * A query with the {@link Tables#COLUMNS}, whose keys and roll values are within their ranges.
   */
  String derived(int depth, boolean matched) {
    Dice dice = draft.dice;
    String first = derivedBlock(depth, matched);
    return switch (dice.between(0, 7)) {
      case 0 ->
          first
              + dice.pick(List.of(" UNION ALL ", " UNION ", " EXCEPT ", " INTERSECT "))
              + derivedBlock(0, dice.oneIn(2));
      case 1 -> first + order(Tables.COLUMNS.size()) + fetch();
      default -> first;
    };
  }

  private String derivedBlock(int depth, boolean matched) {
    Body body = body(depth, matched);
    Relation from = body.from;
    Attribute key = from.beside(from.pick(draft, "k"), "k");
    int shape = draft.dice.between(0, 7);
    List<String> grouped = List.of(key.qualified(draft), from.beside(key, "s").qualified(draft));
    StringJoiner items = new StringJoiner(", ", shape == 0 ? "SELECT DISTINCT " : "SELECT ", "");
    for (String name : Tables.COLUMNS) {
      String value = from.write(draft, from.pick(draft, name));
      if (name.equals("k") || name.equals("s")) {
        value = grouped.get(name.equals("k") ? 0 : 1);
      } else if (shape == 1) {
        value = "MAX(" + value + ")";
      } else if (shape == 2 && name.equals("v")) {
        value = "CAST(" + window(from) + " AS INT)";
      }
      items.add(value + " AS " + name);
    }
    return items + body.sql + (shape == 1 ? " GROUP BY " + String.join(", ", grouped) : "");
  }

  private String window(Relation from) {
    String function = draft.dice.pick(List.of("RANK()", "COUNT(*)", "SUM(%s)", "MAX(%s)"));
    return (function + " OVER (PARTITION BY %2$s ORDER BY %3$s NULLS FIRST)")
        .formatted(
            from.write(draft, from.pick(draft, "v")),
            from.write(draft, from.pick(draft, "k")),
            from.write(draft, from.pick(draft, "t")));
  }

  /** The outermost query of a statement. */
  Query write(int depth) {
    Dice dice = draft.dice;
    if (dice.oneIn(8)) {
      return new Query(derived(depth, true), false);
    }
    Body body = body(depth, true);
    Relation from = body.from;
    if (dice.oneIn(8) && !from.star().isEmpty()) {
      String listed = from.star().stream().map(Attribute::inJoin).collect(joining(", "));
      return new Query("SELECT " + draft.either("*", listed) + body.sql, false);
    }
    List<String> items = new ArrayList<>();
    String rest = dice.oneIn(3) ? summary(from, items) : detail(from, items, depth);
    String list =
        IntStream.range(0, items.size())
            .mapToObj(i -> items.get(i) + " AS c" + i)
            .collect(joining(", "));
    boolean sorted = dice.oneIn(3);
    return new Query(
        (dice.oneIn(8) ? "SELECT DISTINCT " : "SELECT ")
            + list
            + body.sql
            + rest
            + (sorted ? order(items.size()) + (dice.oneIn(2) ? fetch() : "") : ""),
        sorted);
  }

  /** Adds the items of a query with aggregates, and returns what follows its WHERE. */
  private String summary(Relation from, List<String> items) {
    Dice dice = draft.dice;
    IntStream.range(0, dice.between(0, 2))
        .forEach(i -> items.add(from.write(draft, from.pick(draft))));
    String groups = items.isEmpty() ? "" : " GROUP BY " + String.join(", ", items);
    if (!items.isEmpty() && draft.has(Ability.FILES_SQL) && dice.oneIn(2)) {
      groups = draft.either(items.size() == 1 ? " GROUP BY 1" : " GROUP BY 2, 1", groups);
    }
    items.add("COUNT(*)");
    for (int more = dice.between(0, 2); more > 0; more--) {
      String function =
          dice.pick(List.of("SUM(%s)", "MIN(%s)", "MAX(%s)", "COUNT(%s)", "COUNT(DISTINCT %s)"));
      items.add(
          function.formatted(
              from.write(draft, from.pick(draft, dice.pick(List.of("n", "k", "t", "v"))))));
    }
    return groups + (dice.oneIn(4) ? " HAVING COUNT(*) > 1" : "");
  }

  /** Adds the items of a query without aggregates, and returns what follows its WHERE. */
  private String detail(Relation from, List<String> items, int depth) {
    Conditions conditions = new Conditions(draft);
    for (int more = draft.dice.between(1, 5); more > 0; more--) {
      int kind = draft.dice.between(0, 15);
      if (kind == 0 && depth > 0) {
        Relation inner = new FromItems(draft).write(0, draft.dice.oneIn(2));
        items.add(
            "(SELECT MAX("
                + inner.pick(draft, "n").qualified(draft)
                + ")"
                + conditions.correlated(from, inner)
                + ")");
      } else if (kind == 1 && draft.has(Ability.POSTGRESQL_SQL)) {
        items.add(wholeRow(from));
      } else {
        items.add(
            kind == 2
                ? window(from)
                : kind <= 4 ? conditions.number(from) : from.write(draft, from.pick(draft)));
      }
    }
    return draft.oneIn(12, Ability.H2_SQL) ? " QUALIFY " + window(from) + " <= 2" : "";
  }

  /** The audit columns would be part of a master's row. */
  private String wholeRow(Relation from) {
    String alias = from.pick(draft).alias();
    String form = draft.dice.pick(List.of("to_jsonb(%s)", "num_nulls(%s.*)", "CAST(%s AS TEXT)"));
    return from.star().isEmpty() ? "0" : form.formatted(alias);
  }

  private String order(int columns) {
    String direction = draft.dice.pick(List.of(" NULLS FIRST", " DESC NULLS LAST"));
    return IntStream.rangeClosed(1, columns)
        .mapToObj(i -> i + direction)
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private String fetch() {
    String form =
        draft.engine == Engine.SPARK
            ? " LIMIT %2$d OFFSET %1$d"
            : " OFFSET %d ROWS FETCH FIRST %d ROWS ONLY";
    return form.formatted(draft.dice.between(0, 1), draft.dice.between(1, 6));
  }
}
