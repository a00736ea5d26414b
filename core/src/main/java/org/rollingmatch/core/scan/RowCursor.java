package org.rollingmatch.core.scan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rollingmatch.core.MatchOptions;
import org.rollingmatch.core.MatchStatus;
import org.rollingmatch.core.memory.MatchContext;
import org.rollingmatch.core.plan.MatchPlan;
import org.rollingmatch.core.row.Row;
import org.rollingmatch.core.row.RowLayout;
import org.rollingmatch.core.row.RowStream;
import org.rollingmatch.core.rule.Reports;
import org.rollingmatch.core.rule.Ties;

/**
 * The output rows of a {@link RowScan}: those of each left row that the join keeps, and then any
 * unused master rows.
 */
public final class RowCursor extends MatchCursor {
  private final MatchOptions options;
  private final Reports reports;
  private final RowScan scan;
  private final @Nullable UnusedRows unused;
  private long rowNumber = -1;
  private long rank;
  private boolean leftEnded;
  private @Nullable Row master;

  /**
   * Takes rows as a {@link RowScan} does. Under RIGHT and FULL, the master's include those that can
   * match nothing.
   */
  public RowCursor(
      MatchPlan plan,
      MatchContext context,
      RowStream leftRows,
      RowStream masterRows,
      Reports reports,
      Ties ties) {
    super(plan);
    this.options = plan.options();
    this.reports = reports;
    this.unused = options.join().addsUnusedRows() ? new UnusedRows(plan, context) : null;
    RowScan.Keys keys = RowScan.Keys.of(RowLayout.left(plan), RowLayout.master(plan));
    this.scan =
        new RowScan(
            plan,
            context,
            leftRows,
            unused == null ? masterRows : unused.watch(masterRows),
            keys,
            reports,
            ties);
  }

  @Override
  public boolean next() {
    rowNumber++;
    leftEnded = leftEnded || !nextOfLeft();
    if (leftEnded) {
      master = unused == null ? null : unused.next();
      return master != null;
    }
    master = scan.winner();
    if (unused != null && master != null) {
      unused.markUsed(master);
    }
    return true;
  }

  private boolean nextOfLeft() {
    if (options.form() == MatchOptions.Form.TAKEN_ROWS && scan.nextTaken()) {
      rank++;
      return true;
    }
    rank = 1;
    while (scan.nextLeftRow()) {
      reports.statuses().add(scan.status());
      if (options.join().keeps(scan.matched())) {
        return true;
      }
      reports.dropped().add(() -> 1);
    }
    return false;
  }

  @Override
  public long rowNumber() {
    return rowNumber;
  }

  @Override
  public long leftPosition() {
    return leftEnded ? NO_LEFT_ROW : scan.left().position();
  }

  @Override
  public @Nullable Object left(int cell) {
    return leftEnded ? null : scan.left().cell(cell);
  }

  @Override
  public @Nullable Object master(int cell) {
    return master == null ? null : master.cell(cell);
  }

  @Override
  public boolean matched() {
    return !leftEnded && master != null;
  }

  @Override
  public MatchStatus status() {
    return leftEnded ? MatchStatus.UNUSED : scan.status();
  }

  @Override
  public long duplicates() {
    return scan.duplicates();
  }

  @Override
  public long rank() {
    return rank;
  }

  @Override
  public @Nullable Object measure(int measure) {
    return scan.measure(measure);
  }

  @Override
  public List<String> warnings() {
    return reports.warnings();
  }

  @Override
  protected Map<MatchStatus, Long> statuses() {
    return reports.statuses().toMap();
  }

  @Override
  public void close() {
    try (unused) {
      scan.close();
    }
  }
}
