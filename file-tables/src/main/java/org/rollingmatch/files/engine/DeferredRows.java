package org.rollingmatch.files.engine;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.h2.command.query.Select;
import org.h2.expression.Expression;
import org.h2.expression.ExpressionColumn;
import org.h2.result.SortOrder;
import org.h2.table.Column;
import org.h2.table.TableFilter;
import org.h2.value.TypeInfo;
import org.h2.value.Value;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.h2.internal.PlanParts;

/**
 * Rows of a query's FROM that are put aside, to be played back in the order of some keys. A row is
 * the columns that the query's result reads; playing it back puts H2's filters on it again.
 */
final class DeferredRows implements AutoCloseable {
  /** A column that is read through a filter. */
  private record Read(TableFilter filter, Column column) {}

  private final Select select;
  private final List<Expression> keys;
  private final List<Read> reads;
  private final RowSorter rows;

  DeferredRows(Select select, List<Expression> keys) {
    this.select = select;
    this.keys = keys;
    reads =
        partsOfResult(select, ExpressionColumn.class).stream()
            .filter(
                column ->
                    column.getTableFilter() != null
                        && select.equals(column.getTableFilter().getSelect()))
            .map(column -> new Read(column.getTableFilter(), column.getColumn()))
            .distinct()
            .toList();
    List<TypeInfo> types =
        Stream.concat(
                keys.stream().map(Expression::getType),
                reads.stream().map(read -> read.column.getType()))
            .toList();
    List<RowSorter.By> order =
        IntStream.range(0, keys.size())
            .mapToObj(key -> new RowSorter.By(key, SortOrder.ASCENDING))
            .toList();
    rows = new RowSorter(select.getSession(), types, order, select::checkCanceled);
  }

  /** The parts of one class in a query's select list, HAVING, QUALIFY, GROUP BY and ORDER BY. */
  static <T> List<T> partsOfResult(Select select, Class<T> wanted) {
    return PlanParts.find(
        select.getExpressions(),
        wanted,
        part ->
            !select.equals(part)
                && !(part instanceof TableFilter filter && select.equals(filter.getSelect())));
  }

  /** The keys of the row that the filters are on. */
  Value[] key() {
    Value[] key = new Value[keys.size()];
    Arrays.setAll(key, i -> keys.get(i).getValue(select.getSession()));
    return key;
  }

  /** Puts aside the row that the filters are on. */
  void add(Value[] key) {
    Value[] values = Arrays.copyOf(key, key.length + reads.size());
    for (int i = 0; i < reads.size(); i++) {
      values[key.length + i] = reads.get(i).filter.getValue(reads.get(i).column);
    }
    rows.add(select.getCurrentRowNumber(), values);
  }

  /**
   * Plays the rows back, in batches of at least {@code batchRows} that each hold all rows of their
   * keys.
   *
   * @param eachRow is given the row's number among all that passed WHERE
   */
  void play(int batchRows, LongConsumer eachRow, Runnable afterBatch) {
    Map<TableFilter, org.h2.result.Row> current = new HashMap<>();
    for (Read read : reads) {
      current.computeIfAbsent(read.filter, filter -> filter.getTable().getTemplateRow());
    }
    current.forEach(TableFilter::set);
    RowStream sorted = rows.sorted();
    int inBatch = 0;
    for (Row row = sorted.next(); row != null; ) {
      Value[] values = rows.values(row);
      for (int i = 0; i < reads.size(); i++) {
        set(
            requireNonNull(current.get(reads.get(i).filter)),
            reads.get(i).column,
            values[keys.size() + i]);
      }
      select.setCurrentRowNumber(row.position());
      eachRow.accept(row.position());
      Row next = sorted.next();
      if (++inBatch >= batchRows && next != null && !rows.sortAlike(row, next)) {
        afterBatch.run();
        inBatch = 0;
      }
      row = next;
    }
    if (inBatch > 0) {
      afterBatch.run();
    }
  }

  private static void set(org.h2.result.Row row, Column column, Value value) {
    if (column.getColumnId() < 0) {
      row.setKey(value.getLong());
    } else {
      row.setValue(column.getColumnId(), value);
    }
  }

  @Override
  public void close() {
    rows.close();
  }
}
