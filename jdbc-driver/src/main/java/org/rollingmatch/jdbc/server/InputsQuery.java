package org.rollingmatch.jdbc.server;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchPlan;
import org.rollingmatch.core.RowSource;

/**
 * The one statement that reads both inputs, so that one snapshot covers them at any isolation
 * level. The left rows come first. Each side has columns of its own, so no type is changed.
 *
 * <pre>
 * SELECT 0, l.k, l.t, NULL, NULL FROM l UNION ALL SELECT 1, NULL, NULL, m.k, m.t FROM m
 * </pre>
 *
 * <p>Values that only the server can compare are replaced by their ranks, in an outer query.
 */
final class InputsQuery {
  private static final String NULL = "NULL";

  /** An input. Its ordinal is the first column of its rows. */
  enum Side {
    LEFT,
    MASTER
  }

  /** Reads both inputs, the left to its end first. */
  interface Reader<T> {
    T read(RowSource left, RowSource master) throws SQLException;
  }

  /**
   * A column.
   *
   * @param rankedIf if it gives ranks, the condition for having one, with %1$s for the value
   */
  private record Column(String left, String master, Optional<String> rankedIf) {}

  /** Carries an error of the inner driver through the operator. */
  private static final class ReadFailure extends RuntimeException {
    private final SQLException failure;

    ReadFailure(SQLException failure) {
      super(failure);
      this.failure = failure;
    }
  }

  private final List<Column> columns =
      new ArrayList<>(List.of(new Column("0", "1", Optional.empty())));

  private final List<String> pinned;

  /** Takes tables that the statement must name, without reading them. */
  InputsQuery(List<String> pinned) {
    this.pinned = pinned;
  }

  /** The number of a column that holds an expression of one side. */
  int column(Side side, String sql) {
    boolean left = side == Side.LEFT;
    return add(new Column(left ? sql : NULL, left ? NULL : sql, Optional.empty()));
  }

  /** The number of a column that ranks a master's value. */
  int ranks(String master) {
    return ranks(NULL, master, MatchPlan.NullKeys.MATCH);
  }

  /** The number of a column that ranks the values of both sides together. NULL stays NULL. */
  int ranks(String left, String master, MatchPlan.NullKeys nulls) {
    // An array or row that holds a NULL may be unequal to itself.
    String condition =
        nulls == MatchPlan.NullKeys.MATCH ? "%1$s IS DISTINCT FROM NULL" : "%1$s = %1$s";
    return add(new Column(left, master, Optional.of(condition)));
  }

  private int add(Column column) {
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return columns.indexOf(column) + 1;
  }

  String sql(InputRows left, InputRows master) {
    boolean ranked = columns.stream().anyMatch(column -> column.rankedIf.isPresent());
    List<String> names = Stream.generate(Select::newName).limit(columns.size() + 1L).toList();
    List<String> first = new ArrayList<>();
    List<String> second = new ArrayList<>();
    List<String> outer = new ArrayList<>();
    for (int c = 0; c < columns.size(); c++) {
      Column column = columns.get(c);
      first.add(column.left + " AS " + names.get(c));
      second.add(column.master);
      outer.add(
          column
              .rankedIf
              .map(test -> "CASE WHEN " + test + " THEN DENSE_RANK() OVER (ORDER BY %1$s) END")
              .orElse("%1$s")
              .formatted(names.get(c)));
    }
    String place = names.get(columns.size());
    if (ranked) {
      first.add("ROW_NUMBER() OVER () AS " + place);
      second.add("ROW_NUMBER() OVER ()");
    }
    StringJoiner union = new StringJoiner(" UNION ALL ");
    union.add(left.select().body(first, left.filters()));
    union.add(master.select().body(second, master.filters()));
    List<String> nulls = Collections.nCopies(first.size(), NULL);
    pinned.forEach(table -> union.add(new Select("", table).body(nulls, List.of("FALSE"))));
    String with = left.select().with();
    return !ranked
        ? with + union
        : new Select(with, "(" + union + ") AS " + Select.newName()).query(outer, List.of())
            + (" ORDER BY " + names.get(0) + ", " + place);
  }

  /** Runs the statement, and streams its rows to a reader. */
  <T> T read(Wire wire, InputRows left, InputRows master, Reader<T> reader) throws SQLException {
    return wire.query(
        sql(left, master),
        rows -> {
          Cursor cursor = new Cursor(rows);
          try {
            return reader.read(
                cells -> cursor.next(Side.LEFT, left, cells),
                cells -> cursor.next(Side.MASTER, master, cells));
          } catch (ReadFailure e) {
            throw e.failure;
          }
        });
  }

  private static final class Cursor {
    private final ResultSet rows;

    /** The side of the current row; past the last row, one more than the master's. */
    private int side;

    private boolean taken = true;

    Cursor(ResultSet rows) {
      this.rows = rows;
    }

    @SuppressWarnings("EnumOrdinal") // The statement tags its rows with it.
    boolean next(Side wanted, InputRows input, @Nullable Object[] cells) {
      try {
        if (taken) {
          side = rows.next() ? rows.getInt(1) : Side.values().length;
        }
        if (side < wanted.ordinal()) {
          throw new IllegalStateException("a left row came after a master row");
        }
        taken = side == wanted.ordinal();
        if (taken) {
          input.fill(rows, cells);
        }
        return taken;
      } catch (SQLException e) {
        throw new ReadFailure(e);
      }
    }
  }
}
