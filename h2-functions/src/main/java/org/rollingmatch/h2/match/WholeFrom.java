package org.rollingmatch.h2.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;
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
import org.rollingmatch.h2.lookup.LazyRow;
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

  /**
   * Reads an expression that is a column of whole numbers, without making H2's values. Empty for
   * any other.
   */
  public Optional<Longs> wholeNumbers(Expression expression) {
    if (!(expression instanceof ExpressionColumn named)
        || named.getColumn().getColumnId() < 0
        || !filters.contains(named.getTableFilter())) {
      return Optional.empty();
    }
    ColumnSource source =
        ((ColumnarTable) named.getColumn().getTable()).column(named.getColumn().getColumnId());
    int type = named.getType().getValueType();
    if (type == Value.INTEGER || type == Value.BIGINT) {
      return Optional.of(new Longs(source::pack));
    }
    return type == Value.NUMERIC && source.scale().equals(OptionalInt.of(0))
        ? Optional.of(new Longs(source::ticks))
        : Optional.empty();
  }

  /** The long that a column has for the current row. */
  public final class Longs {
    private final Predicate<ColumnSource.Batch> fetch;
    private final long[] ahead = new long[Math.min(AHEAD, rows)];
    private int from;
    private int to;
    private boolean fetched;

    private Longs(Predicate<ColumnSource.Batch> fetch) {
      this.fetch = fetch;
    }

    /** False if this row, or one near it, has a value that is no such long. */
    public boolean isKnown() {
      if (row >= to || row < from) {
        from = row;
        to = (int) Math.min(rows, (long) row + AHEAD);
        fetched = fetch.test(new ColumnSource.Batch(null, from, to, ahead, -from));
      }
      return fetched;
    }

    /** NULL is {@link CellType#NOT_PACKED}. */
    public long get() {
      return ahead[row - from];
    }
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

    /** Null once a value has failed to pack. */
    private @Nullable Longs packed;

    Reader(ColumnSource source, CellType type) {
      this.source = source;
      this.type = type;
      this.packed = type.packs() ? new Longs(source::pack) : null;
    }

    @Nullable Object get() {
      if (packed == null || !packed.isKnown()) {
        packed = null;
        return source.get(row);
      }
      return packed.get() == CellType.NOT_PACKED ? null : type.unpack(packed.get());
    }
  }
}
