package org.rollingmatch.testkit.around;

import java.util.List;
import java.util.Optional;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Relation.Attribute;

/** Writes FROM clauses: tables, subqueries, joins and matches, in any order. */
record FromItems(Draft draft) {
  private record Rows(String sql, List<String> columns) {}

  /**
   * A FROM clause.
   *
   * @param depth how many more levels of subqueries there may be
   * @param matched whether it must hold a match
   */
  Relation write(int depth, boolean matched) {
    Dice dice = draft.dice;
    if (!matched) {
      return dice.oneIn(4) ? join(table(0, false), table(0, false)) : table(0, false);
    }
    Relation from = depth > 0 && dice.oneIn(4) ? table(depth, true) : match(depth);
    return switch (dice.between(0, 11)) {
      case 0, 1 -> join(from, table(depth, dice.oneIn(3)));
      case 2 -> join(table(0, false), draft.has(Ability.CLAUSE) ? bracketed(from) : from);
      case 3 -> {
        Relation other = table(0, false);
        // In Calcite, a comma binds as tightly as a join.
        Relation second = draft.engine == Engine.CALCITE ? bracketed(from) : from;
        yield other.with(from, other.sql() + ", " + second.sql());
      }
      case 4, 5 ->
          draft.has(Ability.CLAUSE)
              ? new Matches(draft).clause(dice.oneIn(3) ? join(from, table(0, false)) : from)
              : join(from, match(0));
      case 6 -> using(from);
      default -> from;
    };
  }

  /** Brackets may hold a join, but not a table alone. */
  private Relation bracketed(Relation from) {
    String outside = from.sql();
    while (outside.contains("(")) {
      outside = outside.replaceAll("\\([^()]*\\)", "");
    }
    boolean several = outside.contains(" JOIN ") || outside.contains(" MATCH ");
    return several ? new Relation("(" + from.sql() + ")", from.attributes(), from.star()) : from;
  }

  private Relation match(int depth) {
    if (!draft.has(Ability.CLAUSE)) {
      Rows left = draft.alone(() -> source(depth, draft.dice.oneIn(3)));
      return new Matches(draft).function(left.sql, left.columns);
    }
    Relation left = table(depth, draft.dice.oneIn(3));
    if (draft.dice.oneIn(5)) {
      left = join(left, table(0, false));
    } else if (draft.oneIn(6, Ability.LATERAL)) {
      left = lateral(left);
    }
    return new Matches(draft).clause(left);
  }

  private Relation table(int depth, boolean matched) {
    Rows source = source(depth, matched);
    Relation table = Relation.table(source.sql, draft.newName("l"), source.columns);
    if (!source.sql.startsWith("q") || !draft.dice.oneIn(3)) {
      return table;
    }
    Relation twice = join(table, Relation.table(source.sql, draft.newName("l"), source.columns));
    return bracketed(twice);
  }

  private Rows source(int depth, boolean matched) {
    Dice dice = draft.dice;
    if (depth > 0 && matched && draft.has(Ability.FILES_SQL) && dice.oneIn(4)) {
      return new Rows(
          draft.view(() -> new Queries(draft).derived(depth - 1, true)), Tables.COLUMNS);
    } else if (depth > 0 && (matched || dice.oneIn(4))) {
      String query = new Queries(draft).derived(depth - 1, matched);
      return new Rows(
          dice.oneIn(2) && !draft.isAlone() ? draft.cte(query) : "(" + query + ")", Tables.COLUMNS);
    } else if (draft.oneIn(10, Ability.CHANGES)) {
      return new Rows("z", Tables.COLUMNS);
    }
    String table = dice.pick(List.of("a", "a", "b", "c"));
    String view = draft.oneIn(5, Ability.VIEWS) ? dice.pick(List.of("all_", "back_")) : "";
    return new Rows(view + table, draft.tables.columns(table));
  }

  private Relation join(Relation left, Relation right) {
    Dice dice = draft.dice;
    String kind =
        draft.oneIn(6, Ability.FULL_JOIN)
            ? "FULL"
            : dice.pick(List.of("INNER", "INNER", "LEFT", "LEFT", "RIGHT"));
    String on = equality(left, right, dice.pick(List.of("k", "k", "n", "s", "t", "v")));
    if (dice.oneIn(4)) {
      on += " AND " + equality(left, right, dice.pick(List.of("k", "t", "w")));
    } else if (dice.oneIn(4)) {
      Relation none = new Relation("", List.of(), List.of());
      on += " AND " + new Conditions(draft).plain(none, left.with(right, "").pick(draft));
    }
    return dice.oneIn(15)
        ? left.with(right, left.sql() + " CROSS JOIN " + right.sql())
        : left.with(right, "%s %s JOIN %s ON %s".formatted(left.sql(), kind, right.sql(), on));
  }

  private String equality(Relation left, Relation right, String role) {
    return left.pick(draft, role).qualified(draft)
        + " = "
        + right.pick(draft, role).qualified(draft);
  }

  /** A join by USING after a match, where one column is called k. */
  private Relation using(Relation left) {
    Relation right = table(0, false);
    Optional<Attribute> key = left.named("k");
    if (key.isEmpty() || (key.get().isMerged() && draft.engine == Engine.CALCITE)) {
      return left;
    }
    String on = " ON " + key.get().inJoin() + " = " + right.pick(draft, "k").inJoin();
    String sql =
        left.sql()
            + draft.dice.pick(List.of(" JOIN ", " LEFT JOIN "))
            + right.sql()
            + draft.either(" USING (k)", on);
    // H2 and Calcite find the bare name ambiguous.
    boolean ambiguous =
        (draft.has(Ability.H2_SQL) && !draft.has(Ability.FILES_SQL))
            || draft.engine == Engine.CALCITE;
    return left.with(right.hiding(ambiguous ? List.of() : List.of("k")), sql).withStar(List.of());
  }

  private Relation lateral(Relation left) {
    String query =
        "LATERAL (SELECT i.n, i.k, i.s, i.t, i.v, i.w FROM c i WHERE i.k = %s)"
            .formatted(left.pick(draft, "k").qualified(draft));
    Relation right = Relation.table(query, draft.newName("l"), Tables.COLUMNS);
    String form = draft.dice.pick(List.of("%s CROSS JOIN %s", "%s LEFT JOIN %s ON TRUE"));
    return left.with(right, form.formatted(left.sql(), right.sql()));
  }
}
