package org.rollingmatch.core.operator;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowCodec;
import org.rollingmatch.core.scan.MatchCursor;
import org.rollingmatch.core.type.CellType;
import org.rollingmatch.core.type.JavaCell;

/**
 * An output row without its left row, as a {@link SpilledMatch} stores it. Its position is that of
 * its left row. Its cells are the master's, then the status, the duplicates and the rank, and then
 * those of the measures.
 */
final class OutputCodec {
  private static final List<MatchStatus> STATUSES = List.of(MatchStatus.values());

  /** The position of an unused master row, which sorts after all others. */
  private static final long UNUSED = Long.MAX_VALUE;

  private final boolean storesMaster;
  private final MeasureCells measures;
  private final List<CellType> types;
  private final int statusCell;

  OutputCodec(MatchPlan plan) {
    storesMaster = plan.options().givesMasterColumns();
    measures = new MeasureCells(plan);
    types = new ArrayList<>(plan.master().types());
    statusCell = types.size();
    types.addAll(List.of(JavaCell.LONG, JavaCell.LONG, JavaCell.LONG));
    types.addAll(measures.types());
  }

  RowCodec rowCodec() {
    return RowCodec.plain(types);
  }

  Row store(MatchCursor output) {
    @Nullable Object[] cells = new Object[types.size()];
    for (int cell = 0; storesMaster && cell < statusCell; cell++) {
      cells[cell] = output.master(cell);
    }
    cells[statusCell] = (long) STATUSES.indexOf(output.status());
    cells[statusCell + 1] = output.duplicates();
    cells[statusCell + 2] = output.rank();
    if (output.matched()) {
      measures.put(output::measure, cells, statusCell + 3);
    }
    return new Row(
        output.leftPosition() == MatchCursor.NO_LEFT_ROW ? UNUSED : output.leftPosition(),
        cells,
        null);
  }

  long leftPosition(Row row) {
    return row.position() == UNUSED ? MatchCursor.NO_LEFT_ROW : row.position();
  }

  MatchStatus status(Row row) {
    return STATUSES.get((int) count(row, statusCell));
  }

  long duplicates(Row row) {
    return count(row, statusCell + 1);
  }

  long rank(Row row) {
    return count(row, statusCell + 2);
  }

  @Nullable Object measure(Row row, int measure) {
    return measures.get(measure, cell -> row.cell(statusCell + 3 + cell));
  }

  private static long count(Row row, int cell) {
    return (Long) requireNonNull(row.cell(cell));
  }
}
