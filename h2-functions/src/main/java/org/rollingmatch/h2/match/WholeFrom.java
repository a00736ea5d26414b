package org.rollingmatch.h2.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.h2.command.query.Select;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.table.Column;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.Shortcut;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.h2.internal.Filters;
import org.rollingmatch.h2.type.H2Cell;

/**
 * Steps through all rows of a FROM clause that is one {@link ColumnarTable}, or one match. It puts
 * H2's filters on each row as a scan would, but without a search for each of the match's tables.
 */
public final class WholeFrom {
  /**
   * Packed values are fetched for so many rows at once, so that the processor waits for them
   * together.
   */
  private static final int AHEAD = 512;

  private final Select select;
  private final List<TableFilter> filters;
  private final ColumnarTable first;
  private final CurrentRow[] current;
  private int rows = -1;
  private int row = -1;

  private WholeFrom(Select select, List<TableFilter> filters) {
    this.select = select;
    this.filters = filters;
    this.first = (ColumnarTable) filters.get(0).getTable();
    this.current =
        filters.stream()
            .map(filter -> new CurrentRow(filter.getTable()))
            .toArray(CurrentRow[]::new);
  }

  /** Empty for any other FROM, and where H2's own scan may read less. It reads nothing yet. */
  public static Optional<WholeFrom> of(Select select) {
    List<TableFilter> filters = filters(select);
    return filters.isEmpty()
            || !Filters.conditions(filters.get(0)).isEmpty()
            || ((ColumnarTable) filters.get(0).getTable()).loadsInParts()
        ? Optional.empty()
        : Optional.of(new WholeFrom(select, filters));
  }

  /** The filters of such a FROM clause, or else none. */
  static List<TableFilter> filters(Select select) {
    List<TableFilter> filters = new ArrayList<>();
    select.getTopTableFilter().visit(filters::add);
    Table top = filters.get(0).getTable();
    boolean whole =
        top instanceof MatchOutput output
            ? output.isAllOf(filters.stream().map(TableFilter::getTable).toList())
            : top instanceof ColumnarTable && filters.size() == 1;
    return whole && Shortcut.WHOLE_COLUMNS.isOn() ? filters : List.of();
  }

  /**
   * Starts, or starts again. Returns false if the rows turn out not to be in columns, and must be
   * left to H2.
   */
  public boolean start() {
    if (first instanceof MatchOutput output && !output.hasColumns()) {
      return false;
    }
    rows = first.rows();
    row = -1;
    for (int i = 0; i < current.length; i++) {
      filters.get(i).set(current[i]);
    }
    return true;
  }

  public boolean next() {
    current[0].setKey(row + 2L);
    return row < rows && ++row < rows;
  }

  /** The rows of the select list, if that is only columns and there is no WHERE. */
  public Optional<RowSource.Columns> columns() {
    List<Column> read = new ArrayList<>();
    for (Expression item : select.getExpressions()) {
      if (!(item.getNonAliasExpression() instanceof ExpressionColumn named)
          || named.getColumn().getColumnId() < 0
          || select.getCondition() != null) {
        return Optional.empty();
      }
      read.add(named.getColumn());
    }
    return Optional.of(
        new RowSource.Columns(
            rows,
            read.stream()
                .map(column -> ((ColumnarTable) column.getTable()).column(column.getColumnId()))
                .toList()));
  }

  private final class CurrentRow extends LazyRow {
    private final Table table;
    private final @Nullable Reader[] readers;

    CurrentRow(Table table) {
      this.table = table;
      this.readers = new Reader[table.getColumns().length];
    }

    @Override
    public int getColumnCount() {
      return readers.length;
    }

    @Override
    public Value getValue(int column) {
      Reader reader = readers[column];
      if (reader == null) {
        reader =
            new Reader(
                ((ColumnarTable) table).column(column),
                new H2Cell(select.getSession(), table.getColumn(column).getType()));
        readers[column] = reader;
      }
      return H2Cell.value(reader.get());
    }
  }

  private final class Reader {
    private final ColumnSource source;
    private final CellType type;
    private long @Nullable [] ahead;
    private int from;
    private int to;

    Reader(ColumnSource source, CellType type) {
      this.source = source;
      this.type = type;
      this.ahead = type.packs() ? new long[Math.min(AHEAD, rows)] : null;
    }

    @Nullable Object get() {
      if (ahead != null && (row >= to || row < from)) {
        from = row;
        to = (int) Math.min(rows, (long) row + AHEAD);
        ahead = source.pack(new ColumnSource.Batch(null, from, to, ahead, -from)) ? ahead : null;
      }
      if (ahead == null) {
        return source.get(row);
      }
      return ahead[row - from] == CellType.NOT_PACKED ? null : type.unpack(ahead[row - from]);
    }
  }
}
