package org.rollingmatch.testkit.around;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.testkit.ColumnType;
import org.rollingmatch.testkit.Dialect;
import org.rollingmatch.testkit.Dice;
import org.rollingmatch.testkit.around.Engine.Ability;
import org.rollingmatch.testkit.around.Tables.Row;

/**
 * Which rows a match gives: its kind of join, and what it makes of its window. It also writes the
 * joins that give the same rows, by way of a table of VALUES.
 *
 * @param join LEFT, INNER, RIGHT, FULL, SEMI or ANTI
 * @param take null without TAKE; {@link #ALL}, or the count
 */
record Shape(
    String join, @Nullable Integer take, boolean withTies, boolean chooses, boolean measures) {
  private static final int ALL = Integer.MAX_VALUE;

  /** Each has the name, and the range of values, of one of the {@link Tables#COLUMNS}. */
  private static final String MEASURES =
      "COUNT(*) AS n, MAX(k) AS k, MAX(s) AS s, MIN(t) AS t, SUM(v) FILTER (WHERE n > 1) AS v,"
          + " CLOSEST(w) AS w";

  private static final Comparator<Row> CHOICE =
      Comparator.comparing(Row::w, Comparator.nullsLast(Comparator.<String>naturalOrder()))
          .thenComparing(Row::v, Comparator.nullsLast(Comparator.<Integer>reverseOrder()));

  /**
   * Draws one. Half take the closest row, under LEFT or INNER.
   *
   * @param wholeTable whether the master has all rows of its table, which a RIGHT JOIN of that
   *     table would give
   * @param small whether it has so few rows that a left row may get them all
   */
  static Shape random(Draft draft, boolean wholeTable, boolean small, boolean mayFilter) {
    Dice dice = draft.dice;
    int form = dice.between(0, 15);
    boolean inner = dice.oneIn(4);
    boolean measures = Set.of(12, 13, 14).contains(form);
    boolean chooses = Set.of(10, 11).contains(form);
    boolean takes = Set.of(8, 9).contains(form) || ((measures || chooses) && dice.oneIn(3));
    Integer take = takes ? dice.pick(List.of(1, 2, 3, small ? ALL : 2)) : null;
    boolean withTies = take != null && take != ALL && small && dice.oneIn(3);
    String join =
        join(draft, inner, form == 15 && mayFilter, form >= 6 && !measures && wholeTable && small);
    return new Shape(join, take, withTies, chooses, measures);
  }

  private static String join(Draft draft, boolean inner, boolean filters, boolean mayAddRows) {
    if (filters) {
      return draft.dice.pick(List.of("SEMI", "ANTI"));
    } else if (mayAddRows && draft.dice.oneIn(2)) {
      return draft.oneIn(2, Ability.FULL_JOIN) ? "FULL" : "RIGHT";
    }
    return inner ? "INNER" : "LEFT";
  }

  boolean addsUnusedRows() {
    return join.equals("RIGHT") || join.equals("FULL");
  }

  boolean onlyFilters() {
    return join.equals("SEMI") || join.equals("ANTI");
  }

  /** Whether a plain join on one winner will do. */
  boolean isPlain() {
    return take == null && !chooses && !measures && !addsUnusedRows() && !onlyFilters();
  }

  private String count() {
    return take == null ? "" : take == ALL ? "ALL" : take + (withTies ? " WITH TIES" : "");
  }

  /** The words after KEEP. */
  String clause() {
    return (take == null ? "" : " TAKE " + count())
        + (chooses ? " CHOOSE BY (w, v DESC)" : "")
        + (measures ? " MEASURES (" + MEASURES + ")" : "");
  }

  /** The same as options of the function. */
  List<String> options() {
    return List.of(
        "join=" + join,
        "take=" + count(),
        "choose_by=" + (chooses ? "w, v DESC" : ""),
        "measures=" + (measures ? MEASURES : ""));
  }

  /**
   * The joins that follow the left side.
   *
   * @param code gives a left row's number among the windows, or NULL
   */
  String joins(
      Map<Integer, List<Row>> windows, String code, String table, String alias, Engine engine) {
    Map<Integer, List<Row>> all = new TreeMap<>(windows);
    all.put(-1, List.of());
    all.replaceAll((number, rows) -> cut(rows));
    all.values()
        .removeIf(
            rows ->
                rows.isEmpty() ? join.equals("INNER") || join.equals("SEMI") : join.equals("ANTI"));
    StringJoiner values = new StringJoiner(", ", "(VALUES ", ")");
    values.add(measures ? measured(-2, List.of(), engine) : "(-2, -2)");
    all.forEach(
        (number, rows) -> {
          if (measures) {
            values.add(measured(number, rows, engine));
          } else if (onlyFilters()) {
            values.add("(" + number + ", 0)");
          } else {
            given(rows).forEach(row -> values.add("(" + number + ", " + row.n() + ")"));
          }
        });
    if (measures) {
      return "JOIN %s %s (code, n, k, s, t, v, w) ON %2$s.code = COALESCE(%s, -1)"
          .formatted(values, alias, code);
    }
    String pairs =
        "JOIN %s p%s (code, winner) ON p%2$s.code = COALESCE(%s, -1)"
            .formatted(values, alias, code);
    String outer = join.equals("LEFT") || join.equals("FULL") ? "LEFT " : "";
    return onlyFilters()
        ? pairs
        : "%s%s %s JOIN %s %s ON %5$s.n = p%5$s.winner".formatted(outer, pairs, join, table, alias);
  }

  private List<Row> cut(List<Row> rows) {
    if (take == null || take >= rows.size()) {
      return rows;
    }
    Integer last = rows.get(take - 1).t();
    return IntStream.range(0, rows.size())
        .filter(i -> i < take || (withTies && Objects.equals(rows.get(i).t(), last)))
        .mapToObj(rows::get)
        .toList();
  }

  private List<Row> given(List<Row> rows) {
    return (chooses ? rows.stream().sorted(CHOICE) : rows.stream())
        .limit(chooses || take == null ? 1 : ALL)
        .toList();
  }

  /**
   * Spark compares rows only of the very same types, so there the count and sum have the match's
   * own.
   */
  private static String measured(int code, List<Row> rows, Engine engine) {
    Integer key =
        rows.stream().map(Row::k).filter(Objects::nonNull).max(Integer::compare).orElse(null);
    Integer time =
        rows.stream().map(Row::t).filter(Objects::nonNull).min(Integer::compare).orElse(null);
    Integer sum =
        rows.stream()
            .filter(row -> row.n() > 1)
            .map(Row::v)
            .filter(Objects::nonNull)
            .reduce(Integer::sum)
            .orElse(null);
    String word = rows.stream().map(Row::w).filter(Objects::nonNull).findFirst().orElse(null);
    return "(%d, %s, %s, %s, %s, %s, %s)"
        .formatted(
            code,
            engine == Engine.SPARK ? Dialect.H2.typed(rows.size(), ColumnType.BIGINT) : rows.size(),
            Dialect.H2.typed(key, ColumnType.INTEGER),
            Dialect.H2.typed(key == null ? null : "k" + key, ColumnType.TEXT),
            Dialect.H2.typed(time, ColumnType.INTEGER),
            engine == Engine.SPARK
                ? "CAST(" + sum + " AS DECIMAL(29, 0))"
                : Dialect.H2.typed(sum, ColumnType.INTEGER),
            Dialect.H2.typed(word, ColumnType.TEXT));
  }
}
