package org.rollingmatch.h2.match;

import static java.util.Objects.requireNonNull;
import static org.rollingmatch.core.Fault.INVALID_VALUE;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleSupplier;
import org.h2.command.query.Query;
import org.h2.command.query.Select;
import org.h2.engine.SessionLocal;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.index.Index;
import org.h2.message.DbException;
import org.h2.mvstore.db.MVDelegateIndex;
import org.h2.table.Table;
import org.h2.table.TableFilter;
import org.h2.table.TableView;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.h2.value.ValueNull;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.row.ColumnSource;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.core.sql.SqlPlanner;
import org.rollingmatch.core.type.ValueKind;
import org.rollingmatch.h2.internal.Dependencies;
import org.rollingmatch.h2.internal.SharedViews;
import org.rollingmatch.h2.type.H2Cell;

/** The query that reads one input, and how its columns become the cells of the operator's rows. */
final class InputQuery implements SqlPlanner.Cells, AutoCloseable {

  /**
   * A cell.
   *
   * @param key the type that it is converted to as a key, if it is one
   * @param nullsDistinct whether a NULL inside an array or row makes the key equal to nothing
   */
  private record Cell(int column, @Nullable TypeInfo key, boolean nullsDistinct) {}

  private static final double MOST_ESTIMATED = 1e9;

  private final SessionLocal session;
  private final H2Queries queries;
  private final String with;
  private final SqlMatch.Input input;
  private final Select described;
  private final Map<String, Integer> columnOfSql = new HashMap<>();
  private final List<String> columns = new ArrayList<>();
  private final List<Expression> expressions = new ArrayList<>();
  private final List<Cell> cells = new ArrayList<>();
  private final List<String> filters;
  private final DoubleSupplier estimate;
  private @Nullable Query query;
  private QueryRunner.@Nullable Running open;

  /** Learns the types of the expressions, any of which may then be made a cell. */
  InputQuery(H2Queries queries, String with, SqlMatch.Input input, List<String> wanted) {
    this.session = queries.session();
    this.queries = queries;
    this.with = with;
    this.input = input;
    this.filters = new ArrayList<>(input.filters());
    this.described = (Select) queries.prepare(select(wanted, filters));
    if (described.isGroupQuery() || described.isWindowQuery()) {
      throw SqlPlanner.aggregateInInput(input);
    }
    // H2 multiplies costs along a join, so along a chain of matches they would soon overflow.
    this.estimate =
        described.getTopTableFilter().getTable() instanceof MatchOutput earlier
            ? earlier.rowEstimate()
            : this::costedRows;
    Map<String, Integer> columnOfMeaning = new HashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      Expression expression = described.getExpressions().get(i).getNonAliasExpression();
      String sql = wanted.get(i);
      String meaning = expression instanceof ExpressionColumn ? expression.getSQL(0) : sql;
      if (columnOfMeaning.putIfAbsent(meaning, columns.size()) == null) {
        columns.add(sql);
        expressions.add(expression);
      }
      columnOfSql.put(sql, columnOfMeaning.get(meaning));
    }
  }

  /** A query for some expressions of the rows that meet some conditions. */
  String select(List<String> items, List<String> conditions) {
    return with
        + "SELECT "
        + String.join(", ", items)
        + " FROM "
        + input.from()
        + (conditions.isEmpty() ? "" : " WHERE (" + String.join(") AND (", conditions) + ")");
  }

  Expression expression(String sql) {
    return expressions.get(column(sql));
  }

  private int column(String sql) {
    return requireNonNull(columnOfSql.get(sql), sql);
  }

  /** The index of a cell that holds an expression as it is. */
  @Override
  public int cell(String sql) {
    return add(new Cell(column(sql), null, false));
  }

  /** The index of a cell that holds an expression as a key of the given type. */
  int keyCell(String sql, TypeInfo type, boolean nullsDistinct) {
    int code = type.getValueType();
    boolean nested = code == Value.ARRAY || code == Value.ROW;
    if (!nested && code != Value.ENUM && expression(sql).getType().getValueType() == code) {
      return cell(sql);
    }
    return add(new Cell(column(sql), type, nested && nullsDistinct));
  }

  private int add(Cell cell) {
    if (!cells.contains(cell)) {
      cells.add(cell);
    }
    return cells.indexOf(cell);
  }

  void addFilter(String condition) {
    filters.add(condition);
  }

  /** Keeps the filters from changing the order of the rows, which settles who wins. */
  void keepFiltersOutOfViews() {
    if (storedTable().isEmpty()) {
      filters.clear();
      filters.addAll(input.fixedFilters());
    }
  }

  /** H2 moves a filter into a view, even into one that counts rows. */
  boolean readsViewThatFiltersChange() {
    return isFiltered()
        && Dependencies.of(List.of(described)).stream()
            .anyMatch(
                table ->
                    table instanceof TableView view && H2Queries.countsRows(view.getQuerySQL()));
  }

  boolean isFiltered() {
    return !input.filters().isEmpty();
  }

  @Override
  public List<H2Cell> types() {
    return cells.stream()
        .map(c -> new H2Cell(session, c.key != null ? c.key : expressions.get(c.column).getType()))
        .toList();
  }

  @Override
  public ValueKind kind(String sql) {
    return new H2Cell(session, expression(sql).getType()).kind();
  }

  /** The expressions that a query must select for {@link #fill}. */
  List<String> selectList() {
    return cells.stream().map(cell -> columns.get(cell.column)).toList();
  }

  /** The table, if the input is one table that has row ids. */
  Optional<TableFilter> storedTable() {
    TableFilter top = described.getTopTableFilter();
    boolean alone = top.getJoin() == null && top.getNestedJoin() == null;
    return Optional.of(top).filter(filter -> alone && filter.getTable().getRowIdColumn() != null);
  }

  /** The query, which gives a table's rows in stored order. */
  Query query() {
    if (query == null) {
      String sql = select(selectList(), filters);
      Select plain = (Select) queries.prepare(sql);
      Index index = plain.getTopTableFilter().getIndex();
      boolean scans = index.isRowIdIndex() && !(index instanceof MVDelegateIndex);
      // Asked to order by the bare row id, H2 can switch to the primary index but keep the bounds
      // that it meant for another, and then loses rows. With no condition there are no bounds.
      String order = filters.isEmpty() ? " ORDER BY _ROWID_" : " ORDER BY _ROWID_ + 0";
      query = scans || storedTable().isEmpty() ? plain : queries.prepare(sql + order);
    }
    return query;
  }

  /**
   * Prepares the query anew if it reads a view or subquery. H2 would reuse their last results, and
   * just after another session's commit it can take one for current when it is not.
   */
  void forgetResults() {
    if (Dependencies.of(List.of(described)).size() > 1 || storedTable().isEmpty()) {
      query = null;
    }
    query();
  }

  boolean readsView() {
    return SharedViews.areReadBy(query());
  }

  DoubleSupplier estimate() {
    return estimate;
  }

  double estimatedRows() {
    return estimate.getAsDouble();
  }

  /** About how many rows there are. H2's costs are ten for each row. */
  private double costedRows() {
    TableFilter top = described.getTopTableFilter();
    Table table = top.getTable();
    // H2 gives an infinite cost, or NaN, to some plans that it runs nevertheless.
    double cost = described.getCost();
    double costed = Double.isFinite(cost) ? Math.min(cost / 10, MOST_ESTIMATED) : MOST_ESTIMATED;
    if (top.getJoin() != null || !table.canGetRowCount(session)) {
      return costed;
    }
    double rows = (double) table.getRowCountApproximation(session);
    return isFiltered() ? Math.min(rows, costed) : rows;
  }

  /** Sets the cells of a row from the values of the {@link #selectList}. */
  void fill(Value[] values, @Nullable Object[] row) {
    for (int c = 0; c < row.length; c++) {
      Value value = values[c];
      Cell cell = cells.get(c);
      if (value instanceof ValueNull) {
        row[c] = null;
      } else {
        row[c] = cell.key == null ? value : key(value, cell.key, cell.nullsDistinct);
      }
    }
  }

  private @Nullable Value key(Value value, TypeInfo type, boolean nullsDistinct) {
    if (type.getValueType() == Value.ARRAY || type.getValueType() == Value.ROW) {
      return nullsDistinct && value.containsNull() ? null : value;
    }
    try {
      return value.convertTo(type, session);
    } catch (DbException e) {
      throw INVALID_VALUE
          .error(
              "The key %s in %s cannot be compared with the other side's, which is of another type."
                  + " CAST one of the keys.",
              value.getTraceSQL(), input.name())
          .causedBy(e);
    }
  }

  /** The cells straight from their table, if they are whole columns of one that offers that. */
  private Optional<RowSource.Columns> wholeColumns() {
    Table top = described.getTopTableFilter().getTable();
    if (!filters.isEmpty()
        || WholeFrom.filters(described).isEmpty()
        || !(top instanceof ColumnarTable table)) {
      return Optional.empty();
    }
    List<Optional<WholeColumn>> found =
        cells.stream()
            .map(cell -> WholeColumn.of(session, expressions.get(cell.column), cell.key))
            .toList();
    if (found.stream().anyMatch(Optional::isEmpty)
        || (top instanceof MatchOutput earlier && !earlier.hasColumns())) {
      return Optional.empty();
    }
    List<ColumnSource> sources =
        found.stream().flatMap(column -> column.orElseThrow().open(table.rows()).stream()).toList();
    return sources.size() == cells.size()
        ? Optional.of(new RowSource.Columns(table.rows(), sources))
        : Optional.empty();
  }

  /** The rows. The query starts when the first is asked for, and ends by {@link #close}. */
  RowSource rows() {
    return new RowSource() {
      @Override
      public boolean next(@Nullable Object[] row) {
        if (open == null) {
          open = QueryRunner.of(session).start(query());
        }
        if (!open.rows().next()) {
          return false;
        }
        fill(open.rows().currentRow(), row);
        return true;
      }

      @Override
      public Optional<Columns> columns() {
        return wholeColumns();
      }

      @Override
      public long expectedRows() {
        return filters.isEmpty() && estimatedRows() < MOST_ESTIMATED ? (long) estimatedRows() : 0;
      }
    };
  }

  @Override
  public void close() {
    if (open != null) {
      open.close();
      open = null;
    }
  }
}
