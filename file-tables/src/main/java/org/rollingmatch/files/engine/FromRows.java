package org.rollingmatch.files.engine;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.h2.command.query.Select;
import org.h2.command.query.SelectSteps;
import org.h2.expression.Expression;
import org.rollingmatch.core.row.RowSource;
import org.rollingmatch.h2.match.WholeFrom;

/**
 * Puts a query's filters on each row of FROM that passes WHERE: straight from columns where it can,
 * and else by H2's own scan.
 */
final class FromRows {
  /** H2 looks for a cancel by the count of rows that have passed, which may never rise. */
  private static final int ROWS_BETWEEN_CHECKS = 1 << 12;

  private final Select select;
  private final SelectSteps steps;
  private final Optional<WholeFrom> whole;
  private final BooleanSupplier nextRow;
  private long visited;
  private long passed;

  /** Starts the scan, which may run a match. */
  FromRows(Select select) {
    this.select = select;
    this.steps = new SelectSteps(select);
    BooleanSupplier own = steps.startScan();
    this.whole = WholeFrom.of(select).filter(WholeFrom::start);
    this.nextRow = whole.isPresent() ? whole.get()::next : own;
  }

  boolean next() {
    while (nextRow.getAsBoolean()) {
      if (++visited % ROWS_BETWEEN_CHECKS == 0) {
        select.checkCanceled();
      }
      if (steps.passes(passed + 1)) {
        passed++;
        return true;
      }
    }
    return false;
  }

  /** See {@link WholeFrom#columns}. */
  Optional<RowSource.Columns> columns() {
    return whole.flatMap(WholeFrom::columns);
  }

  /** See {@link WholeFrom#wholeNumbers}. */
  Optional<WholeFrom.Longs> wholeNumbers(Expression expression) {
    return whole.flatMap(from -> from.wholeNumbers(expression));
  }
}
