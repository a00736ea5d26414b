package org.rollingmatch.h2.match;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.command.query.Query;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.expression.Parameter;
import org.h2.index.Index;
import org.h2.result.ResultInterface;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.IndexColumn;
import org.h2.table.TableFilter;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchWatch;
import org.rollingmatch.core.plan.AccessPath;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.plan.RollDomain;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.core.sql.SqlMatch;
import org.rollingmatch.h2.internal.Internals;
import org.rollingmatch.h2.type.H2Cell;

/**
 * Reads only the master rows that can win: for each left row, all rows at the closest value on each
 * side that matters, through an index on the keys and the roll column.
 *
 * <p>It decides nothing. What it finds goes to the operator as the master, in stored order. If the
 * probes turn out to cost more than a scan, it gives up and scans.
 */
final class IndexProbes {
  /** The rows found are held outside the memory budget, so there may not be many. */
  private static final int MOST_ROWS = 100_000;

  private final MatchPlan plan;
  private final InputQuery left;
  private final InputQuery master;
  private final List<Parameter> parameters;
  private final List<Query> probes;

  /** Whether the probes find enough to tell each left row's status to a {@link MatchWatch}. */
  private final boolean suitWatch = MatchWatch.isOpen();

  private IndexProbes(
      MatchPlan plan,
      InputQuery left,
      InputQuery master,
      List<Parameter> parameters,
      List<Query> probes) {
    this.plan = plan;
    this.left = left;
    this.master = master;
    this.parameters = parameters;
    this.probes = probes;
  }

  /** The probes for a match, if its master is a table that has an index for each of them. */
  static Optional<IndexProbes> of(
      H2Queries queries, SqlMatch match, MatchPlan plan, InputQuery left, InputQuery master) {
    Optional<TableFilter> table = master.storedTable();
    List<String> comparisons = AccessPath.probes(match.options(), match.pairTest().isPresent());
    // With a filter, the closest row may not be eligible.
    // Under a list of column aliases, the index's names may mean other columns.
    if (table.isEmpty()
        || table.get().hasDerivedColumnList()
        || master.isFiltered()
        || plan.domain() == RollDomain.ORDER
        || comparisons.isEmpty()) {
      return Optional.empty();
    }
    List<Column> columns = new ArrayList<>();
    for (SqlMatch.Key key : match.keys()) {
      columns.add(plainColumn(left.expression(key.left()), master.expression(key.master())));
    }
    columns.add(
        plainColumn(
            left.expression(match.leftRoll().sql()), master.expression(match.masterRoll().sql())));
    if (columns.contains(null)) {
      return Optional.empty();
    }
    List<Parameter> parameters =
        IntStream.range(0, columns.size())
            .mapToObj(i -> new Parameter(queries.parameterCount() + i))
            .toList();
    List<Query> probes = new ArrayList<>();
    for (String comparison : comparisons) {
      Optional<Query> probe =
          Internals.indexes(table.get().getTable()).stream()
              .filter(index -> fits(index, columns))
              .map(index -> probeSql(master, index, columns, parameters, comparison))
              .map(sql -> queries.prepare(sql, parameters))
              .filter(query -> query.getPlanSQL(HasSQL.ADD_PLAN_INFORMATION).contains("sorted */"))
              .findFirst();
      if (probe.isEmpty()) {
        return Optional.empty();
      }
      probes.add(probe.get());
    }
    return Optional.of(new IndexProbes(plan, left, master, parameters, probes));
  }

  /** The master's column, if H2's index orders left values against it as the operator does. */
  private static @Nullable Column plainColumn(Expression leftValue, Expression masterValue) {
    int a = leftValue.getType().getValueType();
    int b = masterValue.getType().getValueType();
    boolean integers = Math.min(a, b) >= Value.TINYINT && Math.max(a, b) <= Value.BIGINT;
    boolean alike = integers || (a == b && masterValue.getType().getExtTypeInfo() == null);
    return alike && masterValue instanceof ExpressionColumn column ? column.getColumn() : null;
  }

  /** Whether an index starts with the keys, in any order, and then the roll column. */
  private static boolean fits(Index index, List<Column> columns) {
    int keys = columns.size() - 1;
    List<Column> indexed = index.getColumns() == null ? List.of() : List.of(index.getColumns());
    return !index.getIndexType().isScan()
        && indexed.size() > keys
        && indexed.get(keys).equals(columns.get(keys))
        && columns.subList(0, keys).containsAll(indexed.subList(0, keys));
  }

  private static String probeSql(
      InputQuery master,
      Index index,
      List<Column> columns,
      List<Parameter> parameters,
      String comparison) {
    int keys = columns.size() - 1;
    List<String> conditions = new ArrayList<>();
    for (int i = 0; i <= keys; i++) {
      conditions.add(
          columns.get(i).getSQL(0) + (i < keys ? "=" : comparison) + parameters.get(i).getSQL(0));
    }
    IndexColumn[] indexed = index.getIndexColumns();
    boolean reverse = descends(indexed[keys]) != comparison.startsWith("<");
    String order =
        Stream.of(indexed)
            .limit(keys + 1L)
            .map(c -> c.column.getSQL(0) + (descends(c) != reverse ? " DESC" : ""))
            .collect(Collectors.joining(", "));
    List<String> items = new ArrayList<>(master.selectList());
    items.add("_ROWID_");
    return master.select(items, conditions) + " ORDER BY " + order + " FETCH FIRST ROW WITH TIES";
  }

  private static boolean descends(IndexColumn column) {
    return (column.sortType & SortOrder.DESCENDING) != 0;
  }

  Pass start() {
    return new Pass();
  }

  /** One reading of the inputs. The probes run as the left rows go by. */
  final class Pass {
    private final NavigableMap<Long, Value[]> found = new TreeMap<>();
    private final double masterRows = master.estimatedRows();
    private long leftRows;
    private long rowsRead;
    private boolean abandoned = MatchWatch.isOpen() && !suitWatch;

    RowSource left() {
      RowSource rows = left.rows();
      return row -> {
        boolean more = rows.next(row);
        if (more && !abandoned) {
          probe(row);
        }
        return more;
      };
    }

    RowSource master() {
      RowSource scan = master.rows();
      return row -> {
        if (abandoned) {
          return scan.next(row);
        }
        Map.Entry<Long, Value[]> first = found.pollFirstEntry();
        if (first != null) {
          master.fill(first.getValue(), row);
        }
        return first != null;
      };
    }

    private void probe(@Nullable Object[] row) {
      for (int k = 0; k < plan.keys().size(); k++) {
        MatchPlan.Key key = plan.keys().get(k);
        parameters.get(k).setValue(H2Cell.value(row[key.left()]));
        // The probes compare with =, which finds no NULL key.
        abandoned |=
            row[key.left()] == null
                && (key.nulls().nullsMatch() || key.nulls() == MatchPlan.NullKeys.UNDECIDED);
      }
      parameters.get(plan.keys().size()).setValue(H2Cell.value(row[plan.left().roll().index()]));
      for (Query probe : probes) {
        ResultInterface rows = probe.query(0);
        while (rows.next()) {
          Value[] values = rows.currentRow();
          found.put(values[probe.getColumnCount() - 1].getLong(), values);
          rowsRead++;
        }
      }
      abandoned |=
          AccessPath.cheapest((double) ++leftRows, masterRows, true) == AccessPath.SCAN
              || rowsRead > masterRows
              || found.size() > MOST_ROWS;
      if (abandoned) {
        found.clear();
      }
    }
  }
}
