package org.rollingmatch.jdbc.server;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.RowSource;

/**
 * The one statement that reads several inputs, so that one snapshot covers them at any isolation
 * level. They come one after the other, each with its number. Each has columns of its own, so no
 * type is changed.
 *
 * <pre>
 * SELECT 0, l.k, l.t, NULL, NULL FROM l UNION ALL SELECT 1, NULL, NULL, m.k, m.t FROM m
 * </pre>
 *
 * <p>Values that only the server can compare are replaced by their ranks, in an outer query.
 */
final class UnionReader {
  private static final String NULL = "NULL";

  /** Takes what it needs from the inputs, in their order, reading each to its end. */
  interface Reader<T> {
    T read(Cursor cursor) throws SQLException;
  }

  /** Sets the cells of a row from the current row of the result. */
  interface Filler {
    void fill(ResultSet row, @Nullable Object[] cells) throws SQLException;
  }

  /** The rows of a select that meet some conditions, to which more may yet be added. */
  private record Input(Select select, List<String> filters) {}

  /**
   * A column.
   *
   * @param values its expression, by the number of the input; it is NULL for the others
   * @param rankedIf if it gives ranks, the condition for having one, with %1$s for the value
   */
  private record UnionColumn(Map<Integer, String> values, Optional<String> rankedIf) {}

  /** Carries an error of the inner driver through the operator. */
  private static final class ReadFailure extends RuntimeException {
    private final SQLException failure;

    ReadFailure(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  private final List<Input> inputs = new ArrayList<>();
  private final List<UnionColumn> columns = new ArrayList<>();
  private final Set<String> pinned = new LinkedHashSet<>();
  private @Nullable Probes probes;

  /** Adds an input, and returns its number. Its WITH must have the CTEs of the earlier ones. */
  int input(Select select, List<String> filters) {
    inputs.add(new Input(select, filters));
    return inputs.size() - 1;
  }

  /** Has the second input read only where the rows of the first need it. */
  void narrow(Probes by) {
    probes = by;
  }

  /** Adds tables that the statement must name, without reading them. */
  void pin(List<String> tables) {
    pinned.addAll(tables);
  }

  /** The number of a column that holds an expression of one input. */
  int column(int input, String sql) {
    return add(new UnionColumn(Map.of(input, sql), Optional.empty()));
  }

  /** The number of a column that ranks the values of some inputs together. NULL stays NULL. */
  int ranks(Map<Integer, String> values, boolean nullsMatch) {
    // An array or row that holds a NULL may be unequal to itself.
    return add(
        new UnionColumn(
            values, Optional.of(nullsMatch ? "%1$s IS DISTINCT FROM NULL" : "%1$s = %1$s")));
  }

  /** The first column is the input's number. */
  private int add(UnionColumn column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column) + 2;
  }

  String sql() {
    boolean ranked = columns.stream().anyMatch(column -> column.rankedIf.isPresent());
    String number = Select.newName();
    String place = Select.newName();
    List<String> names = Stream.generate(Select::newName).limit(columns.size()).toList();
    StringBuilder union = new StringBuilder();
    List<Probes.Branch> probed = new ArrayList<>();
    int width = 0;
    for (int i = 0; i < inputs.size(); i++) {
      int widthBefore = width;
      width = widthFor(Math.max(i, 1));
      List<String> items = new ArrayList<>(List.of(i + " AS " + number));
      if (ranked) {
        items.add(0, "ROW_NUMBER() OVER () AS " + place);
      }
      if (probes != null && i <= 1) {
        probed.add(branch(i, items, names.subList(0, width)));
        union.append(i == 0 ? "" : probes.sql(probed.get(0), probed.get(1)));
        continue;
      }
      for (int c = 0; c < width; c++) {
        items.add(columns.get(c).values.getOrDefault(i, NULL) + " AS " + names.get(c));
      }
      if (i > 1) {
        // PostgreSQL takes a column that is NULL in two branches for text, so those are added late.
        String table = Select.newName();
        String more =
            names.subList(widthBefore, width).stream()
                .map(name -> ", NULL AS " + name)
                .collect(joining());
        union.insert(0, "SELECT " + table + ".*" + more + " FROM (").append(") AS ").append(table);
      }
      union
          .append(i == 0 ? "" : " UNION ALL ")
          .append(inputs.get(i).select.body(items, inputs.get(i).filters));
    }
    List<String> nulls = Collections.nCopies(width + (ranked ? 2 : 1), NULL);
    pinned.forEach(
        table ->
            union
                .append(" UNION ALL ")
                .append(new Select("", table).body(nulls, List.of("FALSE"))));
    String with = inputs.get(inputs.size() - 1).select.with();
    return !ranked
        ? with + union
        : new Select(with, "(" + union + ") AS " + Select.newName())
                .query(rankedItems(number, names), List.of())
            + (" ORDER BY " + number + ", " + place);
  }

  private Probes.Branch branch(int input, List<String> firstItems, List<String> names) {
    Map<String, String> values = new LinkedHashMap<>();
    List<String> items = new ArrayList<>(firstItems);
    for (int c = 0; c < names.size(); c++) {
      String value = columns.get(c).values.get(input);
      if (value != null) {
        values.put(names.get(c), value);
      }
      items.add((value == null ? NULL + " AS " : "") + names.get(c));
    }
    return new Probes.Branch(inputs.get(input).select, inputs.get(input).filters, values, items);
  }

  /** How many columns the inputs up to one have. Those of later inputs were added later. */
  private int widthFor(int lastInput) {
    return (int)
        columns.stream()
            .filter(column -> Collections.min(column.values.keySet()) <= lastInput)
            .count();
  }

  private List<String> rankedItems(String number, List<String> names) {
    List<String> items = new ArrayList<>(List.of(number));
    for (int c = 0; c < names.size(); c++) {
      items.add(
          columns
              .get(c)
              .rankedIf
              .map(test -> "CASE WHEN " + test + " THEN DENSE_RANK() OVER (ORDER BY %1$s) END")
              .orElse("%1$s")
              .formatted(names.get(c)));
    }
    return items;
  }

  /** Runs the statement, and streams its rows to a reader. */
  <T> T read(SqlRunner runner, Reader<T> reader) throws SQLException {
    return runner.query(
        runner.server().withFastSearches(runner, sql()),
        rows -> {
          try {
            return reader.read(new Cursor(rows));
          } catch (ReadFailure e) {
            throw e.failure;
          }
        });
  }

  /** The rows of the statement, which are handed out input by input. */
  static final class Cursor {
    private final ResultSet rows;

    /** The input of the current row; past the last row, a higher number than any has. */
    private int current;

    private boolean taken = true;

    private Cursor(ResultSet rows) {
      this.rows = rows;
    }

    RowSource rows(int input, Filler filler) {
      return cells -> {
        try {
          if (taken) {
            current = rows.next() ? rows.getInt(1) : Integer.MAX_VALUE;
          }
          if (current < input) {
            throw new IllegalStateException("the inputs came out of order");
          }
          taken = current == input;
          if (taken) {
            filler.fill(rows, cells);
          }
          return taken;
        } catch (SQLException e) {
          throw new ReadFailure(e);
        }
      };
    }
  }
}
