package org.rollingmatch.testkit.around;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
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

/**
 * The data: the small tables a, b and c, and d, which is large enough for index probes to pay.
 *
 * <p>Each has a number n in stored order, a key k, the same key as text s, a roll value t, a number
 * v, a text w, and a number under a name that no other table has, such as xa. Where the engine has
 * such types, there is an array r and a struct p.
 */
public final class Tables {
  static final int KEYS = 3;
  static final int LAST_TIME = 7;
  static final int LAST_NUMBER = 5;
  static final List<String> WORDS = List.of("xa", "xb", "ya", "yb", "zz");

  /** The columns that every table, and every subquery in FROM, has. */
  static final List<String> COLUMNS = List.of("n", "k", "s", "t", "v", "w");

  private static final String TYPES = "n INT, k INT, s VARCHAR(5), t INT, v INT, w VARCHAR(5)";
  private static final List<String> INDEXES =
      List.of("k, t", "k, t DESC", "s, t", "t", "k, v", "v", "w, n", "k DESC, w");

  /** A row. */
  public record Row(
      int n, @Nullable Integer k, @Nullable Integer t, @Nullable Integer v, @Nullable String w) {
    /** The values of the columns up to the one with a name of its own. */
    public List<@Nullable Object> values() {
      return Arrays.asList(n, k, k == null ? null : "k" + k, t, v, w, n % 4);
    }
  }

  private final Engine engine;
  private final Map<String, List<Row>> rows = new TreeMap<>();
  private final List<String> indexes = new ArrayList<>();

  Tables(Engine engine, long seed) {
    Dice dice = new Dice(seed, Set.of());
    this.engine = engine;
    for (String table : List.of("a", "b", "c", "d")) {
      int count = table.equals("d") ? dice.between(150, 400) : dice.between(2, 9);
      rows.put(table, IntStream.rangeClosed(1, count).mapToObj(n -> row(n, dice)).toList());
      for (String columns : INDEXES) {
        if (dice.oneIn(3)) {
          indexes.add("CREATE INDEX i%d ON %s (%s)".formatted(indexes.size(), table, columns));
        }
      }
    }
  }

  /** The first row has no NULL, so that the columns of a file have their types. */
  private static Row row(int n, Dice dice) {
    return new Row(
        n,
        dice.oneIn(9) && n > 1 ? null : dice.between(1, KEYS),
        dice.oneIn(12) && n > 1 ? null : dice.between(0, LAST_TIME),
        dice.oneIn(7) && n > 1 ? null : dice.between(0, LAST_NUMBER),
        dice.oneIn(7) && n > 1 ? null : dice.pick(WORDS));
  }

  /** The rows of each table, by its name. */
  public Map<String, List<Row>> rows() {
    return rows;
  }

  List<Row> rows(String table) {
    return requireNonNull(rows.get(table));
  }

  /** The names of a table's columns. */
  public List<String> columns(String table) {
    List<String> names = new ArrayList<>(COLUMNS);
    names.add("x" + table);
    if (engine.has(Ability.ARRAYS)) {
      names.add("r");
    }
    if (engine.has(Ability.STRUCTS)) {
      names.add("p");
    }
    return names;
  }

  /** Writes a CSV file for each table. */
  public void writeFiles(Path folder) throws IOException {
    for (String table : rows.keySet()) {
      List<String> lines = new ArrayList<>(List.of(String.join(",", columns(table))));
      for (Row row : rows(table)) {
        lines.add(
            row.values().stream().map(value -> Objects.toString(value, "")).collect(joining(",")));
      }
      Files.write(folder.resolve(table + ".csv"), lines);
    }
  }

  /** The statements that make the tables and their indexes, on H2 or PostgreSQL. */
  public List<String> tableDefinitions() {
    boolean postgres = engine == Engine.POSTGRESQL;
    boolean nested = engine.has(Ability.STRUCTS);
    List<String> sql =
        new ArrayList<>(postgres ? List.of("CREATE TYPE pair AS (f INT, g INT)") : List.of());
    String more = nested ? ", r INT ARRAY, p " + (postgres ? "pair" : "ROW(f INT, g INT)") : "";
    for (String table : rows.keySet()) {
      sql.add("CREATE TABLE %s (%s, x%1$s INT%s)".formatted(table, TYPES, more));
      StringJoiner values = new StringJoiner(", ", "INSERT INTO " + table + " VALUES ", "");
      for (Row row : rows(table)) {
        String pair = row.n + ", " + Dialect.H2.typed(row.v, ColumnType.INTEGER);
        values.add(
            row.values().stream()
                .map(Dialect.H2::literal)
                .collect(
                    joining(", ", "(", nested ? ", ARRAY[%s], ROW(%1$s))".formatted(pair) : ")")));
      }
      sql.add(values.toString());
    }
    sql.addAll(indexes);
    return sql;
  }

  /** The statements that make the views, and the table z that statements change. */
  public List<String> otherDefinitions() {
    List<String> sql = new ArrayList<>();
    String view = engine == Engine.SPARK ? "CREATE OR REPLACE TEMPORARY VIEW " : "CREATE VIEW ";
    for (String table : engine.has(Ability.VIEWS) ? rows.keySet() : Set.<String>of()) {
      sql.add(view + "all_%s AS SELECT * FROM %1$s".formatted(table));
      sql.add(view + "back_%s AS SELECT * FROM %1$s ORDER BY n DESC".formatted(table));
    }
    if (engine.has(Ability.CHANGES)) {
      sql.add("CREATE TABLE z (" + TYPES + ")");
    }
    return sql;
  }
}
