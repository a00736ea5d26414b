package org.rollingmatch.testkit.around;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Tables.Row;

/** Writes the master of a match: one table's rows, or some of them, in many disguises. */
record Masters(Draft draft) {
  /**
   * A master.
   *
   * @param source what stands before its alias
   * @param table the table whose columns and rows it has
   * @param ordered whether it is certain to deliver the rows in this order
   * @param whole whether it is certain to have all rows of the table
   */
  record Master(String source, String table, List<Row> rows, boolean ordered, boolean whole) {
    Master(String source, String table, List<Row> rows, boolean ordered) {
      this(source, table, rows, ordered, true);
    }
  }

  Master write() {
    Master master = disguised(draft.dice.pick(List.of("a", "b", "b", "c", "d")));
    boolean named = draft.dice.oneIn(3) && master.source.startsWith("(") && !draft.isAlone();
    String source =
        named ? draft.cte(master.source.substring(1, master.source.length() - 1)) : master.source;
    return new Master(
        source,
        master.table,
        master.rows,
        master.ordered && draft.has(Ability.STORED_ORDER),
        master.whole);
  }

  private Master disguised(String table) {
    List<Row> rows = draft.tables.rows(table);
    List<Row> backwards = rows.stream().sorted(Comparator.comparing(Row::n).reversed()).toList();
    String all = "(SELECT * FROM " + table;
    boolean views = draft.has(Ability.VIEWS);
    return switch (draft.dice.between(0, 13)) {
      case 0 -> new Master(views ? "all_" + table : all + ")", table, rows, true);
      case 1 ->
          new Master(views ? "back_" + table : all + " ORDER BY n DESC)", table, backwards, true);
      case 2 -> new Master(all + " ORDER BY n DESC)", table, backwards, true);
      case 3 -> {
        Draft.Constant<Integer> least = draft.constant(dice -> dice.between(0, 3));
        List<Row> kept = where(rows, row -> row.v() != null && row.v() >= least.value());
        yield new Master(
            all + " WHERE v >= " + least.sql() + " ORDER BY n)", table, kept, true, false);
      }
      case 4 ->
          new Master(
              all + " WHERE n > 2 UNION ALL SELECT * FROM " + table + " WHERE n <= 2)",
              table,
              rows,
              false);
      case 5 ->
          new Master(all + firstFive(), table, where(rows, row -> row.n() <= 5), false, false);
      case 6 -> new Master(matched(table), table, rows, false);
      default -> new Master(table, table, rows, true);
    };
  }

  private static List<Row> where(List<Row> rows, Predicate<Row> test) {
    return rows.stream().filter(test).toList();
  }

  /** Each of these gives other rows if a filter is moved into it. */
  private String firstFive() {
    List<String> ways = new ArrayList<>(List.of(" ORDER BY n LIMIT 5)"));
    if (draft.has(Ability.H2_SQL)) {
      ways.add(" QUALIFY ROW_NUMBER() OVER (ORDER BY n) <= 5)");
      ways.add(" WHERE ROWNUM() <= 5)");
    }
    return draft.dice.pick(ways);
  }

  /** The table's rows, each once, after a match of their own. */
  private String matched(String table) {
    String columns = String.join(", ", draft.tables.columns(table));
    return draft.has(Ability.CLAUSE)
        ? "(SELECT i.* FROM %s i ROLLING MATCH c j USING (k) ROLL t)".formatted(table)
        : "(SELECT %s FROM %s i)"
            .formatted(
                columns,
                Matches.call(draft, table, "c", "k", List.of("'keep=FIRST'", "'keep_by=n'")));
  }
}
