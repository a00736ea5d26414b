package org.rollingmatch.jdbc.server;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.operator.MatchResult;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.scan.ComputedColumn;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.sql.SqlDialect;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlMatch.Origin;

/**
 * Hands a match's result back to the server as arrays, with one element for each output row.
 *
 * <p>Where one snapshot covers the user's statement too, a table's values stay on the server: an
 * array holds its row ids. Any other input's named columns are carried out and back.
 */
public final class ResultUpload {

  /** One array of the result, and the parameter or variable that stands for it in SQL. */
  public record Slot(String sql, ColumnType type) {}

  /**
   * A column.
   *
   * @param slot its values; or empty, if it is fetched by row id
   * @param otherwise if it is merged, its values where the slot has NULL
   * @param sql its expression over its input
   * @param fields if it is a row without a named type, the columns that it is made of again. The
   *     slot then tells only whether it is NULL
   */
  public record OutputColumn(
      String name, Optional<Slot> slot, Optional<Slot> otherwise, String sql, List<String> fields) {
    /** Its value in SQL, given that of a slot; empty if it is fetched by row id. */
    public Optional<String> value(Function<Slot, String> element) {
      return slot.map(element)
          .map(
              first ->
                  otherwise
                      .map(second -> "COALESCE(" + first + ", " + element.apply(second) + ")")
                      .orElse(first));
    }
  }

  /** The way to a table's rows: those of {@code from} whose {@code id} is in the slot. */
  public record Lookup(String from, String id, Slot ids) {}

  /** What an alias of the user's statement stands for. All names are quoted. */
  public record Table(String alias, List<OutputColumn> columns, Optional<Lookup> lookup) {}

  /**
   * All that a server needs to write the FROM text.
   *
   * @param count the slot for the number of rows
   * @param number a column that must number the rows from 1
   */
  public record Layout(String count, String number, List<Slot> slots, List<Table> tables) {}

  /** How a slot gets its element for an output row, and for a pair of rows that is to be tested. */
  private record ElementReader(
      Function<MatchCursor, @Nullable Object> ofRow,
      Function<BatchedPairTest.Pair, @Nullable Object> ofPair) {}

  private final SqlRunner runner;
  private final List<Slot> slots = new ArrayList<>();
  private final List<ElementReader> readers = new ArrayList<>();
  private final Layout layout;
  private final String from;
  private ServerDialect.@Nullable Filling sent;

  /** Adds the cells that it needs to the inputs. */
  ResultUpload(
      SqlRunner runner,
      SqlMatch match,
      List<String> aliases,
      InputRows left,
      InputRows master,
      RollDomain domain) {
    this.runner = runner;
    ColumnType leftRoll = left.expression(match.leftRoll().sql()).type();
    ColumnType masterRoll = master.expression(match.masterRoll().sql()).type();
    List<Table> tables = new ArrayList<>();
    for (String alias : aliases) {
      List<SqlMatch.Output> outputs =
          match.outputs().stream().filter(output -> output.alias().equals(alias)).toList();
      boolean ofLeft = outputs.stream().anyMatch(output -> output.origin() == Origin.LEFT);
      Origin side = ofLeft ? Origin.LEFT : Origin.MASTER;
      InputRows input = ofLeft ? left : master;
      Optional<Lookup> lookup = lookup(input, side, outputs);
      List<OutputColumn> columns = new ArrayList<>();
      for (SqlMatch.Output output : outputs) {
        Optional<Slot> slot = Optional.empty();
        Optional<Slot> otherwise = Optional.empty();
        boolean anonymous =
            !output.fields().isEmpty() && input.expression(output.sql()).type().isAnonymousRow();
        if (output.computed().isPresent()) {
          ComputedColumn column = output.computed().get();
          Optional<ColumnType> argument =
              match.argumentOf(column).map(sql -> master.expression(sql).type());
          ColumnType type =
              runner.server().computedType(column.kind(), domain, leftRoll, masterRoll, argument);
          slot = Optional.of(slot(column, type));
        } else if (output.origin() == Origin.MERGED) {
          slot = Optional.of(carried(Origin.LEFT, left, output.sql()));
          otherwise = Optional.of(carried(Origin.MASTER, master, output.masterSql().orElseThrow()));
        } else if (lookup.isEmpty()) {
          slot = Optional.of(carried(side, input, output.sql()));
        }
        columns.add(
            new OutputColumn(
                SqlDialect.quote(output.name()),
                slot,
                otherwise,
                output.sql(),
                anonymous ? output.fields() : List.of()));
      }
      tables.add(new Table(SqlDialect.quote(alias), columns, lookup));
    }
    this.layout = new Layout(runner.server().newSlot(runner), Select.newName(), slots, tables);
    this.from = runner.server().from(layout);
  }

  private Optional<Lookup> lookup(InputRows input, Origin side, List<SqlMatch.Output> outputs) {
    List<String> wanted =
        outputs.stream().filter(o -> o.origin() == side).map(SqlMatch.Output::sql).toList();
    // What is read anyway, and one further integer, cost what a row id would and spare the server
    // the lookups.
    List<String> further = wanted.stream().filter(sql -> !input.reads(input.carried(sql))).toList();
    boolean small =
        further.size() <= 1
            && further.stream().allMatch(sql -> input.expression(sql).type().isInteger());
    return input
        .stored()
        .flatMap(ServerDialect.Stored::id)
        .filter(id -> !small && runner.transaction().hasOneSnapshot())
        .map(
            id -> {
              Slot ids = slot(side, input.cell(id.type().carried(id.sql())), id.type());
              return new Lookup(input.select().from(), id.sql(), ids);
            });
  }

  private Slot carried(Origin side, InputRows input, String sql) {
    return slot(side, input.cell(input.carried(sql)), input.expression(sql).type());
  }

  private Slot slot(Origin side, int cell, ColumnType type) {
    return slot(
        side == Origin.LEFT
            ? new ElementReader(row -> row.left(cell), pair -> pair.left()[cell])
            : new ElementReader(row -> row.master(cell), pair -> pair.master()[cell]),
        type);
  }

  private Slot slot(ComputedColumn column, ColumnType type) {
    UnaryOperator<Object> carry =
        column.kind() == ComputedColumn.Kind.CELL ? UnaryOperator.identity() : type::carry;
    return slot(
        new ElementReader(
            row -> Optional.ofNullable(column.read(row)).map(carry).orElse(null), pair -> null),
        type);
  }

  private Slot slot(ElementReader reader, ColumnType type) {
    Slot slot = new Slot(runner.server().newSlot(runner), type);
    slots.add(slot);
    readers.add(reader);
    return slot;
  }

  String from() {
    return from;
  }

  /** An expression over {@link #from} that numbers its rows from 1. */
  String rowNumber() {
    return layout.number();
  }

  void send(MatchResult result) throws SQLException {
    ServerDialect.Filling arrays = fill(result.size());
    for (MatchCursor cursor = result.open(); cursor.next(); ) {
      runner.cancellation().check();
      for (int s = 0; s < readers.size(); s++) {
        arrays.add(s, readers.get(s).ofRow.apply(cursor));
      }
    }
    arrays.finish();
  }

  /** Sends pairs of rows in place of a result. Their computed columns are NULL. */
  void send(List<BatchedPairTest.Pair> pairs) throws SQLException {
    ServerDialect.Filling arrays = fill(pairs.size());
    for (BatchedPairTest.Pair pair : pairs) {
      for (int s = 0; s < readers.size(); s++) {
        arrays.add(s, readers.get(s).ofPair.apply(pair));
      }
    }
    arrays.finish();
  }

  private ServerDialect.Filling fill(long rows) {
    release();
    sent = runner.server().fill(runner, layout, rows);
    return sent;
  }

  /** Frees what was last sent. No statement may read it again. */
  void release() {
    if (sent != null) {
      sent.close();
      sent = null;
    }
  }
}
