package org.rollingmatch.testkit.around;

import java.util.List;
import org.rollingmatch.testkit.around.Engine.Ability;

/** Writes a whole statement with at least one match: a query, or a change to the table z. */
record Statements(Draft draft) {
  /** What a statement gives, and so how two are compared. */
  enum Effect {
    ROWS,
    SORTED_ROWS,
    CHANGES_Z,
    CREATES_Y
  }

  record Written(Draft.Sql sql, Effect effect) {}

  Written write() {
    int depth = draft.dice.pick(List.of(0, 1, 1, 2));
    if (!draft.oneIn(7, Ability.CHANGES)) {
      Queries.Query query = new Queries(draft).write(depth);
      return written(draft.with() + query.sql(), query.sorted() ? Effect.SORTED_ROWS : Effect.ROWS);
    } else if (draft.dice.oneIn(10)) {
      return written(
          "CREATE TABLE y AS " + draft.alone(() -> new Queries(draft).derived(depth, true)),
          Effect.CREATES_Y);
    }
    String change =
        draft.dice.oneIn(4)
            ? insert(depth)
            : draft.oneIn(2, Ability.POSTGRESQL_SQL) ? joinedChange(depth) : change(depth);
    return written(change, Effect.CHANGES_Z);
  }

  private Written written(String sql, Effect effect) {
    return new Written(draft.finish(sql), effect);
  }

  private String insert(int depth) {
    String query = new Queries(draft).derived(depth, true);
    return "INSERT INTO z " + draft.with() + query;
  }

  /** H2 takes no WITH before these. */
  private String change(int depth) {
    Relation target = Relation.table("z", "g", Tables.COLUMNS);
    Conditions conditions = new Conditions(draft);
    int kind = draft.dice.between(0, 2);
    if (kind == 0) {
      String query = new Queries(draft).derived(depth, true);
      return ("MERGE INTO z g USING (%sSELECT n, MAX(v) AS v FROM (%s) i GROUP BY n) u ON g.n = u.n"
              + " WHEN MATCHED THEN UPDATE SET v = u.v WHEN NOT MATCHED THEN INSERT (n, v)"
              + " VALUES (u.n, u.v)")
          .formatted(draft.with(), query);
    } else if (kind == 1) {
      return "DELETE FROM z g WHERE " + draft.alone(() -> conditions.subquery(target, depth, true));
    }
    Relation from = new FromItems(draft).write(depth, true);
    String value = from.pick(draft, "v").qualified(draft);
    String rest = conditions.correlated(target, from);
    return "UPDATE z g SET v = (%sSELECT MAX(%s)%s)".formatted(draft.with(), value, rest);
  }

  /** A change whose own FROM or USING holds the match. */
  private String joinedChange(int depth) {
    Relation from = new FromItems(draft).write(depth, true);
    Relation all = from.with(Relation.table("z", "g", Tables.COLUMNS), "");
    String on = "g.n = " + all.write(draft, from.pick(draft, "n"));
    String where = on + " AND " + new Conditions(draft).write(all, 0);
    String value = from.pick(draft, "v").qualified(draft);
    // MERGE takes one item, not a list.
    int kind = draft.dice.between(from.sql().matches("\\w+ \\w+, .*") ? 1 : 0, 2);
    return draft.with()
        + switch (kind) {
          case 0 ->
              "MERGE INTO z g USING %s ON %s WHEN NOT MATCHED THEN INSERT (v) VALUES (%s)"
                  .formatted(from.sql(), where, value);
          case 1 -> "DELETE FROM z g USING " + from.sql() + " WHERE " + where;
          default -> "UPDATE z g SET v = -1 FROM " + from.sql() + " WHERE " + where;
        };
  }
}
