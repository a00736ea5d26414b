package org.rollingmatch.files.engine;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import org.h2.command.query.Select;
import org.h2.command.query.SelectGroups;
import org.h2.command.query.SelectSteps;
import org.h2.expression.Expression;
import org.h2.expression.analysis.DataAnalysisOperation;
import org.h2.util.HasSQL;
import org.h2.value.Value;
import org.rollingmatch.h2.internal.QueryFields;

/**
 * Computes window functions with H2's own code, a few partitions at a time. The rows are sorted by
 * the expressions that every window of the query is partitioned by.
 */
final class Windowing {
  private static final int BATCH_ROWS = 256;

  private final Select select;
  private final SelectSteps steps;
  private final RowSorter out;

  /** The numbers of the rows of the batch, in the order in which H2 gives them back. */
  private final Queue<Long> positions = new ArrayDeque<>();

  private SelectGroups batch;

  /** Each row of the result goes to {@code out}, under the number that it had in FROM. */
  Windowing(Select select, RowSorter out) {
    this.select = select;
    this.steps = new SelectSteps(select);
    this.out = out;
    batch = steps.startGroups();
  }

  /** The expressions that every window is partitioned by. */
  static List<Expression> keys(Select select) {
    List<List<Expression>> partitions =
        DeferredRows.partsOfResult(select, DataAnalysisOperation.class).stream()
            .filter(operation -> QueryFields.belongsTo(operation, select))
            .map(
                operation ->
                    operation.getOverCondition() == null
                        ? List.<Expression>of()
                        : QueryFields.partitionBy(operation.getOverCondition()))
            .toList();
    return partitions.stream()
        .limit(1)
        .flatMap(List::stream)
        .filter(
            key ->
                partitions.stream()
                    .allMatch(keys -> keys.stream().anyMatch(other -> isSame(key, other))))
        .toList();
  }

  private static boolean isSame(Expression one, Expression other) {
    return one.getSQL(HasSQL.DEFAULT_SQL_FLAGS).equals(other.getSQL(HasSQL.DEFAULT_SQL_FLAGS));
  }

  void run() {
    try (DeferredRows rows = new DeferredRows(select, keys(select))) {
      for (FromRows from = new FromRows(select); from.next(); ) {
        rows.add(rows.key());
      }
      rows.play(BATCH_ROWS, this::gather, this::finishBatch);
    } finally {
      batch.reset();
    }
  }

  private void gather(long position) {
    positions.add(position);
    steps.gather();
  }

  private void finishBatch() {
    List<Expression> columns = select.getExpressions();
    int width = steps.resultColumns();
    batch.done();
    while (batch.next() != null) {
      long position = positions.remove();
      Value[] row = new Value[columns.size()];
      Arrays.setAll(row, i -> columns.get(i).getValue(select.getSession()));
      // A further column is the condition of QUALIFY.
      if (row.length == width || row[width].isTrue()) {
        out.add(position, Arrays.copyOf(row, width));
      }
    }
    batch = steps.startGroups();
  }
}
