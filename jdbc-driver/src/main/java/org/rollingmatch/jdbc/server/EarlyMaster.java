package org.rollingmatch.jdbc.server;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.row.HeldRows;
import org.rollingmatch.core.row.RowSource;

/**
 * The master of a later match in a chain, where each statement has a snapshot of its own. It is
 * read along with the first match's inputs, so that the whole chain is of one moment, and then
 * waits.
 *
 * <p>A key that only the server can compare is carried. It goes back to be ranked along with the
 * left keys, once those are known.
 */
final class EarlyMaster implements AutoCloseable {
  /**
   * A key that is ranked late.
   *
   * @param carried the master's cell that holds its value
   * @param cell the master's cell that gets its rank
   * @param column where the left's query has that rank
   */
  private record LateKey(ResultUpload.Slot slot, String name, int carried, int cell, int column) {}

  /** The keys are the second input of the left's query. */
  private static final int KEYS_INPUT = 1;

  private final SqlRunner runner;
  private final InputRows master;
  private final UnionReader leftQuery;
  private final String alias = Select.newName();
  private final List<LateKey> keys = new ArrayList<>();
  private ResultUpload.@Nullable Layout layout;
  private @Nullable HeldRows rows;
  private ServerDialect.@Nullable Filling sentKeys;

  EarlyMaster(SqlRunner runner, InputRows master, UnionReader leftQuery) {
    this.runner = runner;
    this.master = master;
    this.leftQuery = leftQuery;
  }

  /**
   * Has a key ranked late, and returns the column of the left's query that gives the ranks.
   *
   * @param cell the master's cell for the rank, which until then holds only the key's text
   */
  int rank(ServerDialect.KeyRanks key, int cell, boolean nullsMatch) throws SQLException {
    ColumnType type =
        runner.server().describe(runner, master.select(), List.of(key.master())).get(0);
    String name = Select.newName();
    int column = leftQuery.ranks(Map.of(0, key.left(), KEYS_INPUT, alias + "." + name), nullsMatch);
    ResultUpload.Slot slot = new ResultUpload.Slot(runner.server().newSlot(runner), type);
    keys.add(new LateKey(slot, name, master.cell(type.carried(key.master())), cell, column));
    return column;
  }

  /** Called when all keys are known. */
  void addKeysToLeftQuery() {
    if (!keys.isEmpty()) {
      List<ResultUpload.OutputColumn> columns =
          keys.stream()
              .map(
                  key ->
                      new ResultUpload.OutputColumn(
                          key.name, Optional.of(key.slot), Optional.empty(), "", List.of()))
              .toList();
      layout =
          new ResultUpload.Layout(
              runner.server().newSlot(runner),
              Select.newName(),
              keys.stream().map(LateKey::slot).toList(),
              List.of(new ResultUpload.Table(alias, columns, Optional.empty())));
      leftQuery.input(new Select(master.select().with(), runner.server().from(layout)), List.of());
    }
  }

  /** Takes the rows from the first match's query. */
  void hold(UnionReader.Cursor cursor, MatchContext context) {
    rows = new HeldRows(master.types(), master.rows(cursor), context);
  }

  /** Called before the left's query runs. */
  void sendKeys() throws SQLException {
    if (layout == null) {
      return;
    }
    sentKeys = runner.server().fill(runner, layout, requireNonNull(rows).size());
    @Nullable Object[] cells = new Object[master.types().size()];
    for (RowSource all = rows.open(); all.next(cells); ) {
      for (int k = 0; k < keys.size(); k++) {
        sentKeys.add(k, cells[keys.get(k).carried]);
      }
    }
    sentKeys.finish();
  }

  /** The rows, with the ranks that the left's query gives in the same order. */
  RowSource rows(UnionReader.Cursor leftCursor) {
    RowSource held = requireNonNull(rows).open();
    RowSource ranks =
        leftCursor.rows(
            KEYS_INPUT,
            (row, cells) -> {
              for (LateKey key : keys) {
                cells[key.cell] =
                    RankCell.read(
                        row, key.column, RankCell.TYPE.text(requireNonNull(cells[key.cell])));
              }
            });
    return keys.isEmpty() ? held : cells -> held.next(cells) && ranks.next(cells);
  }

  @Override
  public void close() {
    if (sentKeys != null) {
      sentKeys.close();
    }
    if (rows != null) {
      rows.close();
    }
  }
}
