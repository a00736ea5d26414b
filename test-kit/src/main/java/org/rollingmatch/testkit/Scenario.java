package org.rollingmatch.testkit;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Two small tables and a valid match between them. {@link ColumnType} names the class of each
 * value. Rows are listed in stored order, and a row's id is its position.
 *
 * @param storedOrder whether the front end has a stored order to settle duplicates with
 */
public record Scenario(
    long seed,
    List<KeyPair> keys,
    ColumnType leftRollType,
    ColumnType masterRollType,
    ColumnType endType,
    List<LeftRow> left,
    List<MasterRow> master,
    Options options,
    boolean storedOrder) {

  /** A pair of key columns, compared by IS NOT DISTINCT FROM if null-safe and else by {@code =}. */
  public record KeyPair(ColumnType leftType, ColumnType masterType, boolean nullSafe) {}

  /** A left row, with the limits that hold for it; null where there is none. */
  public record LeftRow(
      int id,
      List<@Nullable Object> keys,
      @Nullable Object roll,
      @Nullable Object backLimit,
      @Nullable Object forwardLimit,
      @Nullable Integer x) {}

  /** A master row. Its end is for THROUGH. */
  public record MasterRow(
      int id,
      List<@Nullable Object> keys,
      @Nullable Object roll,
      @Nullable Object end,
      @Nullable Integer grade,
      @Nullable String tag,
      @Nullable Integer x) {
    public @Nullable Object get(Options.SortColumn column) {
      return switch (column) {
        case GRADE -> grade;
        case TAG -> tag;
        case MID -> id;
        case T_END -> end;
      };
    }
  }

  /** A named column. */
  public record Column(String name, ColumnType type) {}

  /** One side as a plain table, under the names that {@link ScenarioSql} uses. */
  public record Table(String name, List<Column> columns, List<List<@Nullable Object>> rows) {}

  public Scenario {
    keys = List.copyOf(keys);
    left = List.copyOf(left);
    master = List.copyOf(master);
  }

  /** The same seed and features always give the same scenario. */
  public static Scenario random(long seed, Set<Feature> features) {
    return new ScenarioGenerator(seed, features).generate();
  }

  /** Whether a left row has a NULL in a key that is compared by {@code =}. */
  boolean hasUnmatchedNullKey() {
    return IntStream.range(0, keys.size())
        .filter(k -> !keys.get(k).nullSafe())
        .anyMatch(k -> left.stream().anyMatch(row -> row.keys().get(k) == null));
  }

  /** {@code lft(lid, k1.., t, x [, back_limit] [, forward_limit])}. */
  public Table leftTable() {
    List<Column> columns = new ArrayList<>(List.of(new Column("lid", ColumnType.INTEGER)));
    for (int k = 0; k < keys.size(); k++) {
      columns.add(new Column("k" + (k + 1), keys.get(k).leftType()));
    }
    columns.add(new Column("t", leftRollType));
    columns.add(new Column("x", ColumnType.INTEGER));
    boolean back = addLimit(columns, "back_limit", options.backLimit());
    boolean forward = addLimit(columns, "forward_limit", options.forwardLimit());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (LeftRow row : left) {
      List<@Nullable Object> cells = cells(row.id(), row.keys(), row.roll(), row.x());
      if (back) {
        cells.add(row.backLimit());
      }
      if (forward) {
        cells.add(row.forwardLimit());
      }
      rows.add(cells);
    }
    return new Table("lft", columns, rows);
  }

  /** {@code mst(mid, k1.., t, x, t_end, grade, tag)}. */
  public Table masterTable() {
    List<Column> columns = new ArrayList<>(List.of(new Column("mid", ColumnType.INTEGER)));
    for (int k = 0; k < keys.size(); k++) {
      columns.add(new Column("k" + (k + 1), keys.get(k).masterType()));
    }
    columns.add(new Column("t", masterRollType));
    columns.add(new Column("x", ColumnType.INTEGER));
    columns.add(new Column("t_end", endType));
    columns.add(new Column("grade", ColumnType.INTEGER));
    columns.add(new Column("tag", ColumnType.TEXT));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (MasterRow row : master) {
      rows.add(cells(row.id(), row.keys(), row.roll(), row.x(), row.end(), row.grade(), row.tag()));
    }
    return new Table("mst", columns, rows);
  }

  private static boolean addLimit(
      List<Column> columns, String name, Options.@Nullable Limit limit) {
    return limit != null
        && limit.source() == Options.Source.LEFT_COLUMN
        && columns.add(new Column(name, limit.type()));
  }

  private static List<@Nullable Object> cells(
      int id, List<@Nullable Object> keys, @Nullable Object... rest) {
    List<@Nullable Object> cells = new ArrayList<>();
    cells.add(id);
    cells.addAll(keys);
    cells.addAll(Arrays.asList(rest));
    return cells;
  }

  /** The seed, the options and every row, for a failure message. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder("seed " + seed + "\n" + options + "\n" + keys);
    for (Table table : List.of(leftTable(), masterTable())) {
      text.append('\n').append(table.name());
      table.columns().forEach(column -> text.append(" | " + column.name() + " " + column.type()));
      table.rows().forEach(row -> text.append("\n  ").append(row));
    }
    return text.toString();
  }
}
